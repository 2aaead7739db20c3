// What strategies use to describe a launch of one of cuload's kernels.
#pragma once

#include "../kernels/sizes.cuh"
#include "program.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool has_mma(const Target& target, Type type) {
  return is_16_bit(type) && target.capability >= (type == Type::f16 ? 75 : 80);
}

/// The most elements, a power of two up to `limit`, that divides each of `counts`.
inline std::int64_t common_width(std::int64_t limit, std::initializer_list<std::int64_t> counts) {
  std::int64_t bits = limit;
  for (const std::int64_t count : counts) bits |= count;
  return bits & -bits;
}

/// How many elements a vector at `ref` can hold, as far as its address goes.
inline std::int64_t address_width(const Ref& ref, Type type, const Target& target) {
  return std::min<std::int64_t>(ref ? ref.alignment(target.alignment, type) : 16, 16) / width_of(type);
}

/// The same for the tensors of an epilogue that are laid out like the output.
inline std::int64_t address_width(const Epilogue& e, Type type, const Target& target) {
  return std::min(address_width(e.addend, type, target), address_width(e.residual, type, target));
}

/// The channels that one access of a tensor may take, at most `limit`.
inline std::int64_t channel_width(const Tensor& t, Type type, const Target& target, std::int64_t limit) {
  std::int64_t strides = 0;
  for (const std::size_t i : {0U, 2U, 3U, 4U}) strides |= t.shape[i] > 1 ? t.strides[i] : 0;
  return t.strides[1] == 1 ? common_width(address_width(t.at, type, target), {limit, t.shape[1], strides}) : 1;
}

/// The same for the pixels of a row.
inline std::int64_t pixel_width(const Tensor& t, Type type, const Target& target, std::int64_t limit) {
  const std::int64_t strides = t.strides[0] | t.strides[1] | t.strides[3];
  return t.strides[4] == 1 ? common_width(address_width(t.at, type, target), {limit, t.shape[4], strides}) : 1;
}

constexpr std::int64_t floor_power_of_two(std::int64_t value) {
  std::int64_t power = 1;
  while (2 * power <= value) power *= 2;
  return power;
}

/// For a dividend below 2^31, (n * multiplier / 2^32 + n) >> shift is n / value. 64-bit kernels just divide.
inline sizes::Divisor<std::int64_t> divisor(std::int64_t value) {
  std::int64_t shift = 0;
  while (shift < 62 && std::int64_t{1} << shift < value) ++shift;
  const std::int64_t excess = (std::int64_t{1} << shift) - value;
  return {value, excess <= 0 || value < 1 || shift > 31 ? 0 : (excess << 32) / value + 1, shift};
}

/// What kernels call a type.
inline const char* kernel_type(Type type) {
  constexpr const char* names[] = {"half", "bfloat16", "float", "double", "e4m3", "e5m2", "i8", "int"};
  return names[static_cast<std::size_t>(type)];
}

/// Spells `name<arguments...>`. A bool is spelt as 0 or 1.
template <class... Arguments>
std::string instance(const char* name, const Arguments&... arguments) {
  return cat(name, "<", join({cat(arguments)...}, ", "), ">");
}

inline std::string epilogue_type(const char* out, const Epilogue& e) {
  return instance("Epilogue", out, e.alpha != 1, static_cast<bool>(e.addend), static_cast<bool>(e.bias),
                  cat("Activation(", static_cast<int>(e.activation), ")"), static_cast<bool>(e.first_scale),
                  static_cast<bool>(e.residual), e.residual_is_late);
}

/// `kernel` is an `instance` without the last two arguments, which are the epilogue and the shape. `span` bounds
/// every offset that it forms. Those that fit are kept in 32 bits, which is much faster.
template <class Sizes>
KernelCall call_of(const char* file, std::string kernel, const char* out_type, const Epilogue& epilogue,
                   const Sizes& sizes, std::int64_t span) {
  kernel.back() = ',';
  KernelCall call = {file, cat(kernel, " ", epilogue_type(out_type, epilogue)), {}, {}, {}, epilogue};
  call.sizes.resize(sizeof sizes / sizeof(std::int64_t));
  std::memcpy(call.sizes.data(), &sizes, sizeof sizes);
  call.wide = span >> 30 != 0;
  return call;
}

inline sizes::MatrixStrides<std::int64_t> strides_of(const Matrix& x) { return {x.row, x.column, x.batch}; }

inline sizes::ImageStrides<std::int64_t> strides_of(const Tensor& t) {
  return {t.strides[0], t.strides[1], t.strides[3], t.strides[4]};
}

inline sizes::BatchSizes<std::int64_t> batch_sizes_of(const Gemm& g) {
  sizes::BatchSizes<std::int64_t> all = {};
  if (g.has_one_batch_stride()) return all;
  for (const BatchAxis& axis : g.batch_axes())
    all.axes[all.axis_count++] = {divisor(axis.size), {axis.a, axis.b, axis.c}};
  return all;
}

}}}  // namespace cuload::v1::detail

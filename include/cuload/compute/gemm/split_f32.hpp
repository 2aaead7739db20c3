// The opt-in f32 product on f16 tensor cores. Each number becomes a high and a low f16, and the three products that
// matter are one GEMM with a k three times as long. Rows of a and columns of b are scaled into f16's range first.
#pragma once

#include "dot.hpp"
#include "restate.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The scales of an operand's rows are followed by their addresses, for the sums that are done again. Both count
/// floats.
inline std::int64_t addresses_offset(std::int64_t rows) { return round_up(rows, 4); }
inline std::int64_t scales_and_addresses(std::int64_t rows) { return addresses_offset(rows) + 2 * rows; }

inline KernelCall halves_kernel(const Halves& h, const Target& target) {
  const bool along_k = h.from.column == 1;
  const std::int64_t width =
      common_width(std::min<std::int64_t>(16, h.from.alignment(target.alignment)) / 4, {along_k ? h.k : h.rows});
  const std::int64_t span = 3 * (h.batch * (h.from.batch + h.to.batch) + h.rows * (h.from.row + h.to.row) +
                                 h.k * (h.from.column + h.to.column));
  const sizes::HalvesSizes<std::int64_t> all = {
      h.rows, h.k, h.low_part, strides_of(h.from), strides_of(h.to), addresses_offset(h.batch * h.rows)};
  KernelCall call = call_of("split_f32.cuh", instance("split_into_halves", along_k, width), "float", {}, all, span);
  call.out = h.to.at, call.first = h.from.at, call.second = h.scales;
  call.grid = {ceil_div(h.rows, along_k ? 1 : 16), 1, h.batch};
  call.threads = along_k ? 256 : 512;
  return call;
}

inline KernelCall unscale_kernel(const Unscale& u, const Target& target) {
  const Gemm& g = u.gemm;
  const std::int64_t width = common_width(std::min<std::int64_t>(16, g.c.alignment(target.alignment)) / 4, {g.n});
  const std::int64_t columns_at = (u.column_scales.offset - u.row_scales.offset) / 4;
  const sizes::UnscaleSizes<std::int64_t> all = {g.m,
                                                 divisor(g.n / width),
                                                 strides_of(u.product),
                                                 strides_of(g.c),
                                                 g.a.batch ? g.m : 0,
                                                 g.b.batch ? g.n : 0,
                                                 columns_at,
                                                 g.bias_per_row,
                                                 addresses_offset((g.a.batch ? g.batch : 1) * g.m),
                                                 columns_at + addresses_offset((g.b.batch ? g.batch : 1) * g.n),
                                                 g.k,
                                                 g.a.column,
                                                 g.b.row};
  KernelCall call =
      call_of("split_f32.cuh", instance("unscale", width), "float", g.epilogue, all,
              2 * span_of(g) + g.batch * u.product.batch + g.m * u.product.row + columns_at + g.batch * g.n);
  call.out = g.c.at, call.first = u.product.at, call.second = u.row_scales;
  call.grid = {ceil_div(g.m * g.n / width, 256), 1, g.batch};
  return call;
}

inline void offer_split_f32(const Gemm& given, const Target& target, Programs& programs) {
  if (given.compute != Compute::split_f32 || !target.has_nvrtc || target.capability < 70 || given.min_m ||
      given.batch >> 16 || given.k >> 28)
    return;
  const Gemm g = given.with_rows_contiguous();
  Program program = {"split-f32"};
  // Both sets of scales come first, where the last step finds them from one pointer.
  const Ref row_scales = program.reserve(scales_and_addresses(g.batch * g.m), Type::f32),
            column_scales = program.reserve(scales_and_addresses(g.batch * g.n), Type::f32);
  const auto split = [&](const Matrix& from, std::int64_t rows, const Ref& scales, int low_part) {
    const std::int64_t batch = from.batch ? g.batch : 1;
    const Halves halves = {from,    reserve_matrix(program, Type::f16, rows, 3 * g.k, batch, from.column == 1),
                           scales,  rows,
                           g.k,     batch,
                           low_part};
    program.steps.push_back({halves, halves_kernel(halves, target)});
    return halves.to;
  };
  // The small products come first, so that the sum is still small while they are added.
  Gemm inner = {g.m,
                g.n,
                3 * g.k,
                g.batch,
                split(g.a, g.m, row_scales, 0),
                split(g.b.transposed(), g.n, column_scales, 1).transposed(),
                g.c,
                Compute::f32,
                {}};
  if (g.epilogue.has_tensors() || g.c.alignment(target.alignment) < 16)
    inner.c = reserve_matrix(program, Type::f32, g.m, g.n, g.batch, true);
  program.add(inner);
  const Unscale unscale = {g, inner.c, row_scales, column_scales};
  program.steps.push_back({unscale, unscale_kernel(unscale, target)});
  program.choices = 3;
  programs.push_back(std::move(program));
}

}}}  // namespace cuload::v1::detail

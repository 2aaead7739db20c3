// One row of a workload, and the work that it stands for. Shared by cuload's side and the baseline.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuload/compute/problem/activations.hpp>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// `tf32` has f32 tensors, and lets every contender round them to TF32. `f32` lets none.
enum class Dtype { f16, bf16, tf32, f32, f64 };
using cuload::Activation;

/// Of `leaky_relu`, in every row.
inline constexpr double leaky_slope = 0.01;

inline std::string name_of(Activation activation) {
  for (const auto& known : cuload::detail::activation_rows)
    if (known.activation == activation) return std::string(known.name);
  throw std::logic_error("an activation is missing from cuload's table");
}

inline std::string name_of(Dtype dtype) {
  constexpr const char* names[] = {"f16", "bf16", "tf32", "f32", "f64"};
  return names[static_cast<std::size_t>(dtype)];
}

constexpr std::size_t size_of(Dtype dtype) {
  return dtype == Dtype::f64 ? 8 : dtype == Dtype::f32 || dtype == Dtype::tf32 ? 4 : 2;
}

/// The output is activation(product + bias + residual).
struct Row {
  std::string name;
  Dtype dtype = Dtype::f32;
  bool bias = false;
  Activation activation = Activation::none;
  bool residual = false;
  /// Empty unless the row is derived from a built-in model. It has no bearing on how the row is measured.
  std::string group = {};

  [[nodiscard]] bool has_epilogue() const { return bias || residual || activation != Activation::none; }
};

/// Row-major c[m, n] = a[m, k] b, with b stored as [n, k] if `trans_b`.
struct GemmRow : Row {
  std::int64_t m = 0, n = 0, k = 0;
  bool trans_b = false;
};

/// k filters of r by r, over x[n, c, h, w].
struct ConvRow : Row {
  bool nhwc = false;
  std::int64_t n = 0, c = 0, h = 0, w = 0, k = 0, r = 0, stride = 1, pad = 0, groups = 1;

  [[nodiscard]] std::int64_t output_size(std::int64_t input) const { return (input + 2 * pad - r) / stride + 1; }
};

struct Workload {
  std::vector<GemmRow> gemm;
  std::vector<ConvRow> conv;

  [[nodiscard]] std::size_t size() const { return gemm.size() + conv.size(); }
  /// The products count first.
  template <class Visit>
  void with_row(std::size_t index, const Visit& visit) const {
    if (index < gemm.size())
      visit(gemm[index]);
    else
      visit(conv[index - gemm.size()]);
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < size(); ++i) with_row(i, visit);
  }
};

/// Device pointers for one call.
struct Operands {
  const void* input = nullptr;
  const void* weights = nullptr;
  void* output = nullptr;
  const void* bias = nullptr;
  const void* residual = nullptr;
};

/// A prepared way to compute a row. `call` only enqueues, and throws if that fails.
struct Runner {
  std::function<void(const Operands&)> call;
  /// The first line names what was chosen.
  std::string description;
};

/// Counts of elements. `reduction` is the number of products in one output.
struct Extents {
  double input = 0, input_read = 0, weights = 0, output = 0, bias = 0, residual = 0, reduction = 0;

  [[nodiscard]] double flops() const { return 2 * output * reduction; }
  [[nodiscard]] double moved() const { return input_read + weights + output + bias + residual; }
};

template <class... Factors>
double product(Factors... factors) {
  return (static_cast<double>(factors) * ...);
}

inline Extents extents(const GemmRow& row) {
  const double a = product(row.m, row.k);
  return {a,
          a,
          product(row.k, row.n),
          product(row.m, row.n),
          product(row.bias, row.n),
          product(row.residual, row.m, row.n),
          product(row.k)};
}

inline Extents extents(const ConvRow& row) {
  const std::int64_t p = row.output_size(row.h), q = row.output_size(row.w), group = row.c / row.groups;
  // A stride above the filter's size skips pixels.
  const double read = product(row.n, row.c, std::min(row.h, p * row.r), std::min(row.w, q * row.r));
  return {product(row.n, row.c, row.h, row.w),
          read,
          product(row.k, group, row.r, row.r),
          product(row.n, row.k, p, q),
          product(row.bias, row.k),
          product(row.residual, row.n, row.k, p, q),
          product(group, row.r, row.r)};
}

}  // namespace bench

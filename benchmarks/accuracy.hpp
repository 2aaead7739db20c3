// How far an f32 GEMM's output is from the same product in f64.
#pragma once

#include <cmath>
#include <cstring>

#include "rows.hpp"

namespace bench {

/// The root mean square of the error over that of the exact values, in at most `samples` scattered elements.
/// Everything is on the host.
inline double relative_error(const GemmRow& row, const Operands& host, const void* output, std::int64_t samples) {
  const auto at = [](const void* data, std::int64_t i) {
    float value = 0;
    std::memcpy(&value, static_cast<const char*>(data) + sizeof value * static_cast<std::size_t>(i), sizeof value);
    return static_cast<double>(value);
  };
  constexpr std::int64_t prime = 2147483647;
  const std::int64_t count = row.m * row.n;
  double errors = 0, values = 0;
  for (std::int64_t sample = 0; sample < std::min(samples, count); ++sample) {
    const std::int64_t index = sample * prime % count, i = index / row.n, j = index % row.n;
    double exact = row.bias ? at(host.bias, j) : 0;
    for (std::int64_t l = 0; l < row.k; ++l)
      exact += at(host.input, i * row.k + l) * at(host.weights, row.trans_b ? j * row.k + l : l * row.n + j);
    if (row.activation == Activation::relu) exact = std::max(exact, 0.0);
    if (row.activation == Activation::gelu)
      exact *= 0.5 + 0.5 * std::tanh(0.7978845608028654 * (exact + 0.044715 * exact * exact * exact));
    errors += std::pow(at(output, index) - exact, 2);
    values += exact * exact;
  }
  return std::sqrt(errors / values);
}

}  // namespace bench

// How far the outputs of two contenders may differ, if both are right.
#pragma once

#include <cmath>

#include "rows.hpp"

namespace bench {

/// For inputs in [-1, 1): `absolute` plus `relative` times the larger result.
struct Slack {
  double absolute, relative;
};

inline Slack slack_of(const Row& row, double reduction) {
  constexpr double spacings[] = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-23, 0x1p-52};
  const double spacing = spacings[static_cast<std::size_t>(row.dtype)];
  // Each addition may round a partial sum, which grows as the root of the length.
  const double summing = (row.dtype == Dtype::f64 ? 0x1p-53 : 0x1p-24) * std::pow(reduction + 16, 1.5);
  // In TF32 each of the two may lose 2^-9 of every product, and a product's mean size is a quarter.
  const double products = row.dtype == Dtype::tf32 ? 0x1p-10 * (reduction + 16) : 0;
  // A separate epilogue rounds the sum before a bias and a residual, each of up to 1, cancel it.
  const double addends = (row.bias ? 2 * spacing : 0) + (row.residual ? 2 * spacing : 0);
  // Smooth activations may come from the hardware's tanh, which has 11 bits.
  const std::string name = name_of(row.activation);
  const bool is_exact = name == "none" || name == "relu" || name == "relu6" || name == "leaky_relu";
  return {summing + products + addends + (is_exact ? 0 : 0x1p-8), 2 * spacing};
}

}  // namespace bench

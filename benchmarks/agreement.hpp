// Compares every element of two outputs, which the host reference is too slow to do.
#pragma once

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "plans.hpp"

namespace bench {

/// How far two right results of inputs in [-1, 1) may differ: `absolute` plus `relative` times the larger.
struct Slack {
  double absolute, relative;
};

inline Slack slack_of(const Row& row, double reduction) {
  constexpr double spacings[] = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-52};
  const double spacing = spacings[static_cast<std::size_t>(row.dtype)];
  // Each addition may round a partial sum, which grows as the root of the length.
  const double summing = (row.dtype == Dtype::f64 ? 0x1p-53 : 0x1p-24) * std::pow(reduction + 16, 1.5);
  // A separate epilogue rounds the sum before a bias of up to 1 cancels it. The hardware's tanh has 11 bits.
  const double epilogue = (row.bias ? 2 * spacing : 0) + (row.activation == Activation::gelu ? 0x1p-8 : 0);
  return {summing + epilogue, 2 * spacing};
}

/// Throws at the first element that is not finite or is too far from `other`'s. An output may be its own `other`.
inline void require_agreement(const Row& row, const Extents& sizes, const void* output, const void* other) {
  const Slack slack = slack_of(row, sizes.reduction);
  const auto count = static_cast<std::size_t>(sizes.output);
  const auto scan = [&](auto element, const auto& value_of) {
    const auto at = [&](const void* data, std::size_t i) -> double {
      std::memcpy(&element, static_cast<const char*>(data) + i * sizeof element, sizeof element);
      return value_of(element);
    };
    for (std::size_t i = 0; i < count; ++i) {
      const double a = at(output, i), b = at(other, i);
      const double allowed = slack.absolute + slack.relative * std::max(std::abs(a), std::abs(b));
      if (std::isfinite(allowed) && std::abs(a - b) <= allowed) continue;
      throw std::runtime_error("element " + std::to_string(i) + " is " + std::to_string(a) +
                               (other == output ? "" : ", but the baseline's is " + std::to_string(b)));
    }
  };
  if (row.dtype == Dtype::f64) return scan(0.0, [](double value) { return value; });
  if (row.dtype == Dtype::f32) return scan(0.0F, [](float value) { return static_cast<double>(value); });
  std::vector<double> values(65536);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto bits = static_cast<std::uint16_t>(i);
    values[i] = cuload::reference::read(type_of(row.dtype), &bits, 0);
  }
  scan(std::uint16_t{}, [&](std::uint16_t bits) { return values[bits]; });
}

}  // namespace bench

// What was measured for one row.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rows.hpp"

namespace bench {

struct Entry {
  std::optional<double> us = {};
  std::optional<double> prepare_seconds = {};
  std::string description = {};
  /// Against f64, where the precision is what a variant changes.
  std::optional<double> relative_error = {};

  [[nodiscard]] std::string plan() const { return description.substr(0, description.find('\n')); }
};

struct RowResult {
  std::string op, name;
  /// By contender: "vendor", "vendor_again", "vendor_best", "cuload", and any others.
  std::map<std::string, Entry> entries = {};
  /// Empty if every contender ran, and each of cuload's was right.
  std::string error = {};
  double flops = 0, bytes = 0;
  std::optional<double> floor_us = {};
  std::size_t weight_copies = 0;
  /// Empty for the headline. Otherwise "cuload" is this variant's plan, and "default" is the headline's.
  std::string variant = {};
  /// Where the vendor's first choice is outside the tolerance.
  std::string vendor_error = {};

  [[nodiscard]] Entry entry(const std::string& contender) const {
    const auto found = entries.find(contender);
    return found == entries.end() ? Entry{} : found->second;
  }
  /// Above 1 where the contender is faster than the baseline.
  [[nodiscard]] std::optional<double> ratio(const std::string& contender = "cuload") const {
    const auto vendor = entry("vendor").us, other = entry(contender).us;
    return vendor && other ? std::optional(*vendor / *other) : std::nullopt;
  }
  /// How far the baseline is from itself, as a fraction: the noise in `ratio`.
  [[nodiscard]] std::optional<double> spread() const {
    const auto self = ratio("vendor_again");
    return self ? std::optional(std::max(*self, 1 / *self) - 1) : std::nullopt;
  }
  void fail(const std::string& cause) { error += (error.empty() ? "" : "; ") + cause; }
};

/// The most that the card did in this run. A rate that no row needs is not measured.
struct Ceilings {
  std::optional<double> bytes_per_second;
  /// By the size of an element.
  std::map<std::size_t, double> flops_per_second;
};

}  // namespace bench

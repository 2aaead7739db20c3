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
  /// Of the sample that was checked, against f64.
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
  std::string group = {}, dtype = {};
  /// The rows of a product, and otherwise 0.
  std::int64_t m = 0;
  /// All that the row took of the run.
  std::optional<double> seconds = {};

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

/// Says which row it is, and nothing more.
template <class R>
RowResult result_for(const R& row) {
  constexpr bool is_gemm = std::is_same_v<R, GemmRow>;
  RowResult result{is_gemm ? "gemm" : "conv", row.name};
  result.group = row.group;
  result.dtype = name_of(row.dtype);
  if constexpr (is_gemm) result.m = row.m;
  return result;
}

/// The name of the ceiling that bounds a type's arithmetic. f16 and bf16 share one.
inline std::string ceiling_name(Dtype dtype) {
  return dtype == Dtype::tf32 ? "tf32" : std::to_string(8 * size_of(dtype));
}

/// The most that the card did in this run. A rate that no row needs is not measured.
struct Ceilings {
  std::optional<double> bytes_per_second;
  /// By `ceiling_name`.
  std::map<std::string, double> flops_per_second;
};

}  // namespace bench

// The benchmark's measurements.
#pragma once

#include "baseline/baseline.hpp"
#include "results.hpp"

namespace bench {

/// Who is timed beside cuload's measured plan, and for how long.
struct Contest {
  int rounds = 0;
  /// Unset leaves the vendor out.
  std::optional<baseline::Search> vendor = {};
  /// Of the measured plans. They bind no weights, so any repacking is part of every run.
  cuload::PlanOptions options = {};
  /// Contexts of their own, since a Context remembers what it has measured.
  std::optional<cuload::Context> measured = {}, by_rule = {}, without_cudnn = {};
};

/// Time on the device. A failure is recorded in the result, not thrown.
RowResult measure(Gpu& gpu, const GemmRow& row, Contest& contest);
RowResult measure(Gpu& gpu, const ConvRow& row, Contest& contest);

/// The variants that apply to a row, whose `headline` was measured by a Context with the tuning store `store`:
/// "stored", of which only the creation is timed, "constant_weights" and "split_f32".
std::vector<RowResult> measure_variants(Gpu& gpu, const GemmRow& row, const RowResult& headline,
                                        const std::string& store, const Contest& contest);
std::vector<RowResult> measure_variants(Gpu& gpu, const ConvRow& row, const RowResult& headline,
                                        const std::string& store, const Contest& contest);

/// The time that the slower of a row's arithmetic and its memory traffic takes at the card's ceilings, which are
/// measured when first needed, and at least the time of one launch. A row whose operands stay in the L2 cache can
/// beat it.
double floor_us(Gpu& gpu, Ceilings& ceilings, Dtype dtype, const RowResult& row);

/// Time on the host, of planned runs and table calls against linked ones.
std::vector<RowResult> measure_host(Gpu& gpu, int rounds);

}  // namespace bench

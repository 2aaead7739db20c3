// The benchmark's measurements.
#pragma once

#include "gpu.hpp"
#include "results.hpp"

namespace bench {

/// Time on the device. A failure is recorded in the result, not thrown.
RowResult measure(Gpu& gpu, const GemmRow& row, int rounds);
RowResult measure(Gpu& gpu, const ConvRow& row, int rounds);

/// The variants that apply to a row, whose `headline` was measured by a Context with the tuning store `store`:
/// "stored", of which only the creation is timed, "constant_weights" and "split_f32".
std::vector<RowResult> measure_variants(Gpu& gpu, const GemmRow& row, const RowResult& headline,
                                        const std::string& store, int rounds);
std::vector<RowResult> measure_variants(Gpu& gpu, const ConvRow& row, const RowResult& headline,
                                        const std::string& store, int rounds);

/// The time that the slower of a row's arithmetic and its memory traffic takes at the card's ceilings, which are
/// measured when first needed. A row whose operands stay in the L2 cache can beat it.
double floor_us(Gpu& gpu, Ceilings& ceilings, Dtype dtype, const RowResult& row);

/// Time on the host, of planned runs and table calls against linked ones.
std::vector<RowResult> measure_host(Gpu& gpu, int rounds);

}  // namespace bench

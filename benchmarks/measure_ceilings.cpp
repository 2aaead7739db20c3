// The card's ceilings: a large copy, and a large GEMM for each kind of arithmetic.
#include "baseline/baseline.hpp"
#include "measure.hpp"
#include "plans.hpp"
#include "tensors.hpp"

namespace bench {
namespace {

constexpr int ceiling_rounds = 7;
/// About what one kernel of a graph takes, however little it does.
constexpr double launch_seconds = 1.2e-6;

double copy_rate(Gpu& gpu) {
  const auto bytes =
      static_cast<std::size_t>(std::min<std::uint64_t>(1U << 30, gpu.context.device().memory_bytes / 8));
  const cuload::Buffer from = gpu.context.allocate(bytes).value(), to = gpu.context.allocate(bytes).value();
  // Not captured: a graph hands copies to the copy engines, which are slower than the memory.
  const auto copy = [&](std::size_t) { gpu.copy(to.data(), from.data(), bytes); };
  const std::vector<double> laps = gpu.lap_times(std::size_t{2} * ceiling_rounds, copy);
  return 2 * static_cast<double>(bytes) / (*std::min_element(laps.begin(), laps.end()) * 1e-6);
}

double gemm_rate(Gpu& gpu, Dtype dtype) {
  GemmRow row;
  row.dtype = dtype;
  row.m = row.n = row.k = 4096;
  row.trans_b = size_of(dtype) == 2 || dtype == Dtype::tf32;
  const Tensors tensors(gpu, dtype, extents(row), false);
  const Runner runner = baseline::available() ? baseline::candidates(gpu, row, tensors.on_device(0)).front()
                                              : planned(gpu.context, problem_of(row), unmeasured());
  return extents(row).flops() / (gpu.time({tensors.capture(runner)}, ceiling_rounds)[0] * 1e-6);
}

}  // namespace

double floor_us(Gpu& gpu, Ceilings& ceilings, Dtype dtype, const RowResult& row) {
  if (!ceilings.bytes_per_second) ceilings.bytes_per_second = copy_rate(gpu);
  const std::string name = ceiling_name(dtype);
  if (!ceilings.flops_per_second.count(name)) ceilings.flops_per_second.emplace(name, gemm_rate(gpu, dtype));
  return 1e6 * std::max({row.bytes / *ceilings.bytes_per_second, row.flops / ceilings.flops_per_second[name],
                         launch_seconds});
}

}  // namespace bench

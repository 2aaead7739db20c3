// Compiles a workload's kernels on many cores, before anything is timed.
#pragma once

#include <atomic>
#include <cuload/runtime/jit/memory_cache.hpp>
#include <thread>

#include "measure.hpp"
#include "plans.hpp"

namespace bench {

/// Each thread plans rows in a Context of its own. The threads disturb each other's timings, so the plans are
/// thrown away, and only the process's cache of compiled kernels is kept.
inline void precompile(const Gpu& gpu, const Workload& workload, int jobs, const Contest& contest) {
  // Were it to fill up halfway, it would drop this workload's kernels along with the older ones.
  cuload::detail::MemoryCache::of_process().clear();
  cuload::ContextOptions on_device;
  on_device.device = gpu.context.device().index;
  cuload::PlanOptions patient;
  // The cores are shared, and a compilation that is cut off is lost. From 2 s on, plans would compile more tiles
  // than they do by default.
  patient.budget_seconds = std::max(1.9, contest.options.budget_seconds);
  std::vector<cuload::PlanOptions> ways = {patient};
  if (contest.by_rule) ways.push_back(unmeasured());
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    auto context = cuload::Context::create(gpu.libraries, on_device);
    // A failure comes again, and is reported, when the row is timed.
    for (std::size_t i = next++; context && i < workload.size(); i = next++)
      workload.with_row(i, [&](const auto& row) {
        auto problem = problem_of(row);
        for (const cuload::PlanOptions& options : ways)
          static_cast<void>(PlanOf<decltype(problem)>::create(*context, problem, options));
        if (contest.vendor) baseline::precompile(*context, row);
      });
  };
  std::vector<std::thread> threads(
      std::min(static_cast<unsigned>(jobs), std::max(std::thread::hardware_concurrency(), 1U)));
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace bench

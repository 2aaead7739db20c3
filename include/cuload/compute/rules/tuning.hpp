// The order in which candidates are tried, and what is worth a measured plan's time.
#pragma once

#include "../program/program.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Every choice of every program, in the order to try them in: the vendor's default, the preferred, the first
/// choices of the others, then the later choices, and last those that are slow to build or to run.
inline Programs list_candidates(const Programs& programs) {
  Programs candidates;
  for (const Program& program : programs)
    for (int choice = 0; choice < program.choices; ++choice) {
      candidates.push_back(program);
      candidates.back().choice = choice;
      if (program.choices > 1) candidates.back().name += cat("#", choice);
    }
  const auto turn = [](const Program& p) {
    return p.last_resort ? 2000 : p.slow_to_build ? 1000 + p.choice : 2 * p.choice + (p.preferred ? 0 : 1);
  };
  if (!candidates.empty())
    std::stable_sort(candidates.begin() + (candidates[0].slow_to_build ? 0 : 1), candidates.end(),
                     [&](const Program& a, const Program& b) { return turn(a) < turn(b); });
  return candidates;
}

/// The order in which a plan by rule takes the first that can be built.
inline void put_preferred_first(Programs& candidates) {
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const Program& program) { return program.preferred; });
}

/// A compilation takes as long as a hundred timings, so a short budget allows few for tiles that have an estimate.
inline constexpr int most_new_tiles = 4;

/// Whether a tile promises enough over the best that has been compiled before. Both are estimates in cycles.
inline bool is_worth_compiling(double estimate, double best_familiar) {
  return std::max(1.04 * estimate, estimate + 600) <= best_familiar;
}

/// Whether compiling its sizes in could put a candidate in the lead.
inline bool is_worth_fixing(const Program& program, double time, double fastest) {
  return program.gains_by_fixing && time < 1.25 * fastest;
}

/// How many of its steps go to cuBLASLt or cuDNN.
inline int vendor_calls_in(const Program& program) {
  return static_cast<int>(std::count_if(program.steps.begin(), program.steps.end(), [](const Step& step) {
    return !step.kernel && !std::holds_alternative<Loop>(step.work);
  }));
}

/// What a time in a stream is taken to be in a CUDA graph, since there is no telling whether the caller will use
/// one. Our kernels overlap their start with the kernel before, and so have less to gain: on an H100 0.3 to 0.8 us,
/// and the vendor's 1.3.
inline double as_in_a_graph(double time_us, int vendor_calls) {
  for (int call = 0; call < vendor_calls; ++call) time_us = std::max(time_us - 0.6, 0.9 * time_us);
  return time_us;
}

}}}  // namespace cuload::v1::detail

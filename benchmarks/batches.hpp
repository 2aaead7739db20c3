// Cuts a workload into batches, each of which is compiled and then timed before the next begins.
#pragma once

#include "rows.hpp"

namespace bench {

/// cuload's cache of compiled kernels empties itself when it is full, so it cannot hold those of a long run.
inline constexpr std::size_t most_batch_rows = 200;

/// No batch mixes groups, so a group's plans come out the same whichever others run. Groups keep the order of
/// their first rows, and in each the products come first.
inline std::vector<Workload> batches_of(const Workload& workload, std::size_t most_rows = most_batch_rows) {
  std::vector<std::string> groups;
  workload.for_each([&](const Row& row) {
    if (std::find(groups.begin(), groups.end(), row.group) == groups.end()) groups.push_back(row.group);
  });
  std::vector<Workload> batches;
  for (const std::string& group : groups) {
    batches.emplace_back();
    const auto with_room = [&]() -> Workload& {
      return batches.back().size() < most_rows ? batches.back() : batches.emplace_back();
    };
    for (const GemmRow& row : workload.gemm)
      if (row.group == group) with_room().gemm.push_back(row);
    for (const ConvRow& row : workload.conv)
      if (row.group == group) with_room().conv.push_back(row);
  }
  return batches;
}

}  // namespace bench

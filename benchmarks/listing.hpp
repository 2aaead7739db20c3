// Prints a workload as it was read. Its JSON is how other programs get their rows.
#pragma once

#include "input/selection.hpp"
#include "json.hpp"

namespace bench {

inline std::string listed(const char* op, const Row& row, json::Members members,
                          std::initializer_list<std::pair<const char*, std::int64_t>> sizes) {
  members.insert(members.begin(), {{"op", json::string(op)},
                                   {"name", json::string(row.name)},
                                   {"dtype", json::string(name_of(row.dtype))},
                                   {"bias", json::boolean(row.bias)},
                                   {"residual", json::boolean(row.residual)},
                                   {"activation", json::string(name_of(row.activation))},
                                   {"slope", json::number(leaky_slope)}});
  for (const auto& [name, size] : sizes) members.emplace_back(name, std::to_string(size));
  return json::object(members);
}

inline std::string listed(const GemmRow& row) {
  return listed("gemm", row, {{"trans_b", json::boolean(row.trans_b)}}, {{"m", row.m}, {"n", row.n}, {"k", row.k}});
}

inline std::string listed(const ConvRow& row) {
  return listed("conv", row, {{"layout", json::string(row.nhwc ? "nhwc" : "nchw")}},
                {{"n", row.n},
                 {"c", row.c},
                 {"h", row.h},
                 {"w", row.w},
                 {"k", row.k},
                 {"r", row.r},
                 {"stride", row.stride},
                 {"pad", row.pad},
                 {"groups", row.groups}});
}

inline void print_listing(const Workload& workload, bool as_json) {
  std::vector<std::string> lines;
  lines.reserve(workload.gemm.size() + workload.conv.size());
  for (const GemmRow& row : workload.gemm) lines.push_back(as_json ? listed(row) : "gemm " + line_of(row));
  for (const ConvRow& row : workload.conv) lines.push_back(as_json ? listed(row) : "conv " + line_of(row));
  std::puts((as_json ? json::array(lines) : cuload::detail::join(lines, "\n")).c_str());
}

}  // namespace bench

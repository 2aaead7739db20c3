// The state behind a Context: what its plans share, and what one-call `gemm` and `conv` keep between calls.
#pragma once

#include "context.hpp"
#include "plan.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct ContextState {
  struct Entry {
    std::shared_ptr<Plan> plan;
    /// A graph may hold its kernels, so it must stay.
    bool captured = false;
    /// It was made despite a failure that may have passed since, so it is made again now and then.
    bool provisional = false;
    std::uint64_t calls = 0, next_attempt = 1;
  };

  std::shared_ptr<Device> device;
  ResourcesPtr resources;
  bool measures_calls = false;
  std::map<std::string, Entry> plans = {};
  /// Shared by all one-call plans, which run in order on one stream.
  Buffer workspace = {};
  bool workspace_captured = false;
  /// Outgrown workspaces that a graph may still use.
  std::vector<Buffer> retired = {};
};

}}}  // namespace cuload::v1::detail

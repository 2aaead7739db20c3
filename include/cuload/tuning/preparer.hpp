// Makes a program ready to run: asks the vendor's libraries for their steps, and loads the kernels of the others.
#pragma once

#include "task.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class Preparer {
 public:
  Preparer(Device& device, const Task& task, const Target& target, std::int64_t workspace_limit)
      : device_(device), workspace_limit_(workspace_limit), vendor_(task.vendor(device, target, workspace_limit)) {}

  void warm_up() { vendor_->warm_up(); }

  /// Nothing if the vendor's library has no such choice.
  Result<std::optional<Executable>> prepare(const Program& program) {
    Executable executable = {program.name};
    executable.scratch_offset = executable.workspace_bytes = program.workspace;
    executable.packed_bytes = program.packed;
    for (const Step& step : program.steps) {
      if (executable.workspace_bytes > workspace_limit_) break;
      auto launch = prepare(step, program.choice);
      if (!launch) return launch.error();
      if (!*launch) return std::optional<Executable>();
      executable.workspace_bytes =
          std::max(executable.workspace_bytes, program.workspace + (*launch)->scratch_bytes);
      (step.once ? executable.packers : executable.launches).push_back(std::move(*launch));
    }
    if (executable.workspace_bytes > workspace_limit_)
      return Error(ErrorCode::out_of_memory, cat("cuload: it needs ", executable.workspace_bytes,
                                                 " bytes of workspace, and ", workspace_limit_, " are allowed."));
    return std::optional(std::move(executable));
  }

 private:
  Result<LaunchPtr> prepare(const Step& step, int choice) {
    const Loop* loop = std::get_if<Loop>(&step.work);
    if (!loop) return vendor_->prepare(step, choice);
    const Kernel kernel = loop_ptx(*loop);
    return KernelLaunch::create(device_, kernel, kernel.source);
  }

  Device& device_;
  std::int64_t workspace_limit_;
  std::unique_ptr<Vendor> vendor_;
};

}}}  // namespace cuload::v1::detail

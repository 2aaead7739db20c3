// Makes a program ready to run: asks the vendor's libraries for their steps, and loads the kernels of the others.
#pragma once

#include "loop_kernel.hpp"
#include "packing.hpp"
#include "task.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Ends the name of a candidate whose kernels take their sizes as arguments.
inline constexpr std::string_view any_size_suffix = "/any";

inline Program with_fixed_sizes(Program program) {
  program.fixes_sizes = true;
  return program;
}

/// `name` is as ProgramBuilder::name_of gives it.
inline std::optional<Program> candidate_named(const Programs& candidates, std::string_view name) {
  const bool any_size = ends_with(name, any_size_suffix);
  if (any_size) name.remove_suffix(any_size_suffix.size());
  for (const Program& program : candidates)
    if (program.name == name) return any_size ? program : with_fixed_sizes(program);
  return std::nullopt;
}

/// Gives a program its launches and its sizes, but no name. `load` turns a KernelSource into a Result<ModulePtr>.
/// Nothing if the vendor's library has no such choice.
template <class Load>
Result<std::optional<Executable>> assemble(const Program& program, const Target& target, Device& device,
                                           Vendor& vendor, std::int64_t workspace_limit, Load load) {
  const auto launch_of = [&](const KernelCall& call) -> Result<LaunchPtr> {
    const Result<ModulePtr> module = load(source_of(call, program.fixes_sizes));
    if (!module) return module.error();
    return KernelLaunch::create(call, *module, device.gpu);
  };
  Executable executable;
  executable.scratch_offset = executable.workspace_bytes = program.workspace;
  executable.packed_bytes = program.packed;
  int choice = program.choice;
  for (const Step& step : program.steps) {
    if (executable.workspace_bytes > workspace_limit) break;
    const auto call = kernel_of(step, target);
    auto launch = call ? launch_of(*call) : vendor.prepare(step, std::exchange(choice, 0));
    if (!launch) return launch.error();
    if (!*launch) return std::optional<Executable>();
    executable.workspace_bytes = std::max(executable.workspace_bytes, program.workspace + (*launch)->scratch_bytes);
    (step.once ? executable.packers : executable.launches).push_back(std::move(*launch));
  }
  if (executable.workspace_bytes > workspace_limit)
    return Error(ErrorCode::out_of_memory, cat("cuload: it needs ", executable.workspace_bytes,
                                               " bytes of workspace, and ", workspace_limit, " are allowed."));
  return std::optional(std::move(executable));
}

class ProgramBuilder {
 public:
  ProgramBuilder(Jit& jit, CompileQueue& queue, const Task& task, const Target& target,
                 std::int64_t workspace_limit)
      : jit_(jit),
        queue_(queue),
        target_(target),
        workspace_limit_(workspace_limit),
        vendor_(task.vendor(*jit.device, target, workspace_limit)) {}

  void warm_up() { vendor_->warm_up(); }

  /// Whether NVRTC makes any of its kernels, so that it matters whether they fix their sizes.
  bool needs_compiler(const Program& program) { return !sources_of(program).empty(); }

  std::string name_of(const Program& program) {
    return cat(program.name, !program.fixes_sizes && needs_compiler(program) ? any_size_suffix : "");
  }

  bool is_familiar(const Program& program) {
    return all_kernels(program, [&](const KernelSource& source) { return queue_.is_familiar(source); });
  }
  bool is_at_hand(const Program& program) {
    return all_kernels(program, [&](const KernelSource& source) { return queue_.is_at_hand(source); });
  }

  /// Whether its own tensors keep to the workspace limit.
  [[nodiscard]] bool fits(const Program& program) const { return program.workspace <= workspace_limit_; }

  /// Has a program's kernels compiled in the background. Returns whether all are done by `deadline`.
  bool compile(const Program& program, std::chrono::steady_clock::time_point deadline = {}) {
    for (const KernelSource& source : sources_of(program)) queue_.start(source);
    const TimeSheet::Entry entry(jit_.time_sheet, Activity::waiting_for_nvrtc);
    return all_kernels(program, [&](const KernelSource& source) { return queue_.ready(source, deadline); });
  }

  /// Nothing if the vendor's library has no such choice.
  Result<std::optional<Executable>> prepare(const Program& program) {
    if (fits(program)) compile(program);
    const TimeSheet::Entry entry(jit_.time_sheet, Activity::building_vendor_plans);
    auto made = assemble(program, target_, *jit_.device, *vendor_, workspace_limit_,
                         [&](const KernelSource& source) { return jit_.load(source, &queue_); });
    if (!made || !*made) return made;
    Executable& executable = **made;
    executable.name = name_of(program);
    executable.packing = packing_of(program);
    executable.sources = sources_of(program);
    return made;
  }

 private:
  template <class Test>
  bool all_kernels(const Program& program, Test test) {
    const std::vector<KernelSource>& sources = sources_of(program);
    return std::all_of(sources.begin(), sources.end(), test);
  }

  const std::vector<KernelSource>& sources_of(const Program& program) {
    const std::string key = cat(program.name.substr(0, program.name.find('#')), program.fixes_sizes);
    if (const auto known = sources_.find(key); known != sources_.end()) return known->second;
    std::vector<KernelSource> sources;
    for (const Step& step : program.steps)
      if (const auto call = kernel_of(step, target_); call && call->ptx.empty())
        sources.push_back(source_of(*call, program.fixes_sizes));
    return sources_.emplace(key, std::move(sources)).first->second;
  }

  Jit& jit_;
  CompileQueue& queue_;
  Target target_;
  std::int64_t workspace_limit_;
  std::unique_ptr<Vendor> vendor_;
  /// What each program needs compiled. The tuner asks after them again and again.
  std::map<std::string, std::vector<KernelSource>> sources_;
};

}}}  // namespace cuload::v1::detail

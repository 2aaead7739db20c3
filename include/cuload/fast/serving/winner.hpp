// Makes the candidate that a verdict names ready to run. A call waits for this, so it does nothing else.
#pragma once

#include "../../compute/tune/tuner.hpp"
#include "../tuning/station.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

struct Winner {
  /// Empty if it cannot run.
  std::optional<Executable> executable;
  /// Whether that is because no cache holds one of its kernels.
  bool lacks_kernels = false;
};

/// Compiles what it needs, while the program waits. Needs a SetupScope.
inline Winner winner_by_rule(Tools& tools, const Task& task) {
  CompileQueue queue(tools.jit.compiler_or_null());
  auto choice = Tuner(tools.jit, queue, task, tools.target, tools.workspace_limit).by_rule("by rule");
  if (!choice) return {};
  choice->executable.sources = {};
  return {std::move(choice->executable)};
}

/// Compiles nothing. Needs a SetupScope.
inline Winner winner_named(Tools& tools, const Task& task, const std::string& name) {
  Target target = tools.target;
  target.sought = name;
  Programs programs = task.offer(target);
  const std::string_view stem = std::string_view(name).substr(0, name.find_first_of("#/"));
  const auto is_other = [&](const Program& program) { return program.name != stem; };
  programs.erase(std::remove_if(programs.begin(), programs.end(), is_other), programs.end());
  const std::optional<Program> program = candidate_named(list_candidates(programs), name);
  if (!program) return {};

  Winner winner;
  const auto load = [&](const KernelSource& source) -> Result<ModulePtr> {
    auto module = tools.jit.load_if_compiled(source);
    winner.lacks_kernels = module && !*module;
    return winner.lacks_kernels ? unsupported("its kernels have left the cache") : module;
  };
  const auto vendor = task.vendor(tools.device(), target, tools.workspace_limit);
  if (auto made = assemble(*program, target, tools.device(), *vendor, tools.workspace_limit, load); made && *made) {
    winner.executable = std::move(*made);
    winner.executable->name = name;
  }
  return winner;
}

/// Without a name, the rules choose.
inline Winner make_winner(Tools& tools, const Task& task, const std::string& name) {
  const Device::SetupScope scope(tools.device());
  if (!scope) return {};
  return name.empty() ? winner_by_rule(tools, task) : winner_named(tools, task, name);
}

}}}}  // namespace cuload::v1::detail::fast

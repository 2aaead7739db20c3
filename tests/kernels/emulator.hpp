// Builds instances of the kernels with the host's compiler, and runs candidates with them.
#pragma once

#include <cuload/compute/program/launch.hpp>
#include <cuload/compute/program/loop_kernel.hpp>
#include <set>

#include "programs/fibers.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/skip.hpp"
#include "support/spawn.hpp"

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace test {

/// A candidate, and the form that its kernels are compiled in.
struct HostCandidate {
  cuload::detail::Program program;
  cuload::detail::Target target;
  /// Whether indices have 64 bits, though 32 would do.
  bool wide = false;

  /// Nothing for a step that goes to a vendor's library, or is written as PTX.
  [[nodiscard]] std::optional<cuload::detail::KernelCall> call_of(const cuload::detail::Step& step) const {
    auto call = kernel_of(step, target);
    if (!call || !call->ptx.empty()) return std::nullopt;
    call->wide |= wide;
    return call;
  }

  [[nodiscard]] std::vector<cuload::detail::KernelCall> calls() const {
    std::vector<cuload::detail::KernelCall> all;
    for (const auto& step : program.steps)
      if (auto call = call_of(step)) all.push_back(std::move(*call));
    return all;
  }
};

/// The wgmma kernel rests on hardware that has no stand-in here.
inline bool can_emulate(const std::string& file) { return file != "hopper_conv.cuh"; }

class Emulator {
 public:
  /// Empty if kernels can be run here.
  std::string why_not() {
#ifdef __linux__
    if (in_sources("include/cuload").empty()) return "the source tree is not here";
    if (own_environment().count("TEST_EMULATOR")) return "the host's compiler builds for another processor";
    if (compiler_.empty()) return "TEST_KERNEL_COMPILER is empty";
    try {
      compile({"--version"});
    } catch (const std::system_error&) {
      return "there is no compiler named " + compiler_;
    }
    return "";
#else
    return "kernels run on the host only on Linux";
#endif
  }

  /// Has `build` include the candidate's kernels.
  void add(const HostCandidate& candidate) {
    for (const auto& call : candidate.calls()) {
      const auto source = source_of(call, candidate.program.fixes_sizes);
      preambles_.insert(source.text);
      entries_.emplace(source.entry, nullptr);
    }
  }

  [[nodiscard]] bool has_kernels_of(const HostCandidate& candidate) const {
    const auto calls = candidate.calls();
    return std::all_of(calls.begin(), calls.end(), [&](const auto& call) {
      return entries_.count(source_of(call, candidate.program.fixes_sizes).entry) > 0;
    });
  }

  [[nodiscard]] std::size_t instances() const { return entries_.size(); }

  /// Throws the compiler's words if it fails.
  void build() {
    std::string text = "#include \"cuda_on_host.hpp\"\n";
    for (const std::string& preamble : preambles_) text += preamble;
    text += "extern \"C\" __attribute__((visibility(\"default\"))) const fibers::Entry entries[] = {\n";
    for (const auto& entry : entries_) text += "[](void** all) { fibers::call(" + entry.first + ", all); },\n";
    // To NVRTC, all folders of kernels are this one.
    make_link(folder_ / "cuload", in_sources("include/cuload/compute/kernels"));
    make_link(folder_ / "sm90/cuload", in_sources("include/cuload/compute/sm90"));
    const std::string programs = in_sources("tests/kernels/programs"), library = folder_ / "kernels.so";
    // Optimising the kernels would take far longer than running them does.
    compile({"-std=c++17", "-fPIC", "-fvisibility=hidden", "-O0", "-w", "-fno-exceptions", "-fsanitize=alignment",
             "-I" + programs, "-I" + (folder_ / "sm90"), "-c", write_file(folder_ / "kernels.cpp", text + "};\n"),
             "-o", folder_ / "kernels.o"});
    // A fortified _longjmp refuses to change stacks.
    compile({"-std=c++17", "-fPIC", "-fvisibility=hidden", "-O2", "-U_FORTIFY_SOURCE", "-shared", "-Wl,-z,defs",
             "-I" + in_sources("include"), programs + "/fibers.cpp", folder_ / "kernels.o", "-o", library});
#ifdef __linux__
    void* const handle = dlopen(library.c_str(), RTLD_NOW);
    if (!handle) throw std::runtime_error(dlerror());
    exports_ = static_cast<const fibers::Exports*>(dlsym(handle, "fibers_exports"));
    const auto* next = static_cast<const fibers::Entry*>(dlsym(handle, "entries"));
    for (auto& entry : entries_) entry.second = *next++;
#endif
  }

  /// Empty if the candidate computes the problem and breaks no rule. The caller's operands have `alignment` and no
  /// more. A kernel that strays far from them ends the process.
  std::string fault(const HostCandidate& candidate, const Case& problem, std::int64_t alignment) {
    // By turns, operands lie against the fence before them and the one behind, so that stray reads are seen too.
    at_end_ = !at_end_;
    std::string broken;
    const Bytes out = replay(candidate.program, problem, [&](const cuload::detail::Step& step, Memory& memory) {
      const auto call = candidate.call_of(step);
      if (call && broken.empty()) broken = launch(*call, candidate, problem, alignment, memory);
      return call.has_value();
    });
    return broken.empty() ? problem.fault(out) : broken;
  }

  /// Runs one of a candidate's kernels on `memory`. Empty if it breaks no rule.
  std::string launch(const cuload::detail::KernelCall& call, const HostCandidate& candidate, const Case& problem,
                     std::int64_t alignment, Memory& memory) {
    using namespace cuload::detail;
    if (call.shared_bytes > candidate.target.shared_bytes) return "it takes too much shared memory";
    Pointers pointers;
    pointers.rows = problem.rows;
    std::vector<std::pair<unsigned char*, unsigned char*>> guards;
    for (std::size_t role = 0; role < memory.size(); ++role) {
      const std::size_t size = memory[role].size();
      if (size == 0) continue;
      if (size > fibers::region_bytes / 2) return "an operand is too large for the emulator";
      const auto unit = static_cast<std::size_t>(
          role < caller_roles ? std::max(alignment, width_of(problem.task.operands[role].type))
                              : workspace_alignment);
      std::size_t start = at_end_ ? (fibers::region_bytes - size) / unit * unit : 0;
      if (unit < 16 && start / unit % 2 == 0) start = at_end_ ? start - unit : unit;
      unsigned char* const region = exports_->region(role);
      guards.emplace_back(region + start - std::min(start, guard_bytes), region + start);
      guards.emplace_back(region + start + size,
                          region + std::min(start + size + guard_bytes, fibers::region_bytes));
      pointers.of[role] = std::memcpy(region + start, memory[role].data(), size);
    }
    if (problem.is_in_place) pointers[Role::residual] = pointers[Role::out];
    for (const auto& [from, to] : guards) std::fill(from, to, poison);

    const auto narrow = [](std::int64_t value) { return static_cast<unsigned>(value); };
    std::string broken;
    const auto run = [&](void** arguments) {
      broken = exports_->run({entries_.at(source_of(call, candidate.program.fixes_sizes).entry),
                              arguments,
                              {narrow(call.grid[0]), narrow(call.grid[1]), narrow(call.grid[2])},
                              narrow(call.threads),
                              narrow(call.shared_bytes)});
      return cuload::Result<void>();
    };
    KernelArguments(call).with({}, pointers, run).value();
    if (!broken.empty()) return broken;
    for (const auto& [from, to] : guards)
      if (std::count(from, to, poison) != to - from) return "it wrote outside an operand";
    for (std::size_t role = 0; role < memory.size(); ++role) {
      Bytes& bytes = memory[role];
      if (problem.is_in_place && static_cast<Role>(role) == Role::residual) continue;
      if (bytes.empty() || std::memcmp(bytes.data(), pointers.of[role], bytes.size()) == 0) continue;
      if (role < caller_roles && static_cast<Role>(role) != Role::out) return "it wrote to an input";
      std::memcpy(bytes.data(), pointers.of[role], bytes.size());
    }
    return "";
  }

 private:
  static constexpr std::size_t guard_bytes = 1024;

  void compile(Strings command) const {
    command.insert(command.begin(), compiler_);
    Strings environment;
    for (const auto& [name, value] : own_environment()) environment.push_back(name + "=" + value);
    const TempDir streams;
    if (spawn_and_wait(command, environment, streams / "out", streams / "err") != 0)
      throw std::runtime_error(read_file(streams / "err").substr(0, 6000));
  }

  std::string compiler_ = own_environment().emplace("TEST_KERNEL_COMPILER", "c++").first->second;
  TempDir folder_;
  std::set<std::string> preambles_;
  std::map<std::string, fibers::Entry> entries_;
  const fibers::Exports* exports_ = nullptr;
  bool at_end_ = false;
};

}  // namespace test

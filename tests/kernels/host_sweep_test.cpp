// The kernels' own source, run on the host for the candidates of seeded random problems.
//
// Compiling is the cost. So beyond the first TEST_SWEEP_PROBLEMS problems, a candidate runs only if it shows
// something new, or needs no new instance. TEST_KERNEL=dot keeps to the candidates that use that kernel.
#include "emulator.hpp"
#include "support/sweep.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

constexpr unsigned seeds = 2000;
constexpr std::int64_t budget = 60000;

std::string kernel_name(const KernelCall& call) { return call.name.substr(0, call.name.find('<')); }

std::string form_text(bool fixed, bool wide) { return cat(fixed ? "fixed " : "open ", wide ? 64 : 32); }

/// What sets one launch of a kernel apart from another. Each of these is run at least once.
Strings traits_of(const KernelCall& call, const test::HostCandidate& candidate) {
  const Target& target = candidate.target;
  Strings traits = {form_text(candidate.program.fixes_sizes, call.wide), target.any_size ? "any size" : "one size",
                    cat("alignment ", target.alignment), test::strategy_of(candidate.program),
                    cat("grid ", call.grid[0] > 1, call.grid[1] > 1, call.grid[2] > 1)};
  // Each template argument counts with its word, or as 0, 1 or more. That needs no knowledge of the kernel.
  const std::string arguments = call.name.substr(0, call.name.find("Activation"));
  int position = 0;
  for (const std::string& word : split(replace_all(replace_all(arguments, "<", ","), ">", ""), ", ")) {
    const std::string last = word.substr(word.find_last_of(',') + 1);
    const bool is_many = last.find_first_not_of("0123456789") == std::string::npos && last != "0" && last != "1";
    traits.push_back(cat(position++, ": ", word.substr(0, word.size() - last.size()), is_many ? "many" : last));
  }
  for (std::string& trait : traits) trait = cat(call.file, " ", kernel_name(call), " ", trait);
  return traits;
}

struct Pick {
  test::SweepProblem problem;
  std::vector<test::HostCandidate> candidates;
};

/// Each seed's candidates that have kernels of ours, and only such as can be emulated.
std::vector<Pick> all_candidates(const std::string& only_kernel) {
  std::vector<Pick> picks;
  int left_out = 0;
  const unsigned first = test::sweep_size("TEST_SWEEP_FIRST", 0);
  for (unsigned seed = first; seed < first + seeds; ++seed) {
    Target machine = test::typical_target(seed % 7 == 6 ? 75 : 90);
    // On a small GPU, blocks that stay resident take several tiles each.
    if (seed % 3 == 0) machine.multiprocessors = 2;
    Pick pick = {{seed, budget, machine}, {}};
    for (const Program& program : pick.problem.programs) {
      const test::HostCandidate candidate = {program, pick.problem.target};
      bool is_wanted = false, is_possible = true;
      for (const KernelCall& call : candidate.calls()) {
        is_wanted |= only_kernel.empty() || kernel_name(call) == only_kernel;
        is_possible &= test::can_emulate(call.file);
      }
      if (is_wanted && is_possible) pick.candidates.push_back(candidate);
      left_out += is_wanted && !is_possible;
    }
    if (!pick.candidates.empty()) picks.push_back(std::move(pick));
  }
  std::printf("left out, as only a GPU can run wgmma: %d candidates\n", left_out);
  return picks;
}

/// Gives the candidates their forms, and has the emulator build those that are worth it.
void choose_instances(std::vector<Pick>& picks, test::Emulator& emulator) {
  const std::size_t whole = test::sweep_size("TEST_SWEEP_PROBLEMS", 40);
  std::set<std::string> seen;
  std::map<std::string, unsigned> turns;
  for (std::size_t i = 0; i < picks.size(); ++i)
    for (test::HostCandidate& candidate : picks[i].candidates) {
      test::HostCandidate formed = candidate;
      // Each kernel goes through the four forms first. After that it mostly keeps the open 32-bit one, in which
      // other problems can use its instances.
      unsigned turn = std::numeric_limits<unsigned>::max();
      for (const KernelCall& call : formed.calls())
        if (!formed.target.any_size) turn = std::min(turn, turns[kernel_name(call)]++);
      const unsigned form = formed.target.any_size ? 0 : turn % 7;
      formed.program.fixes_sizes = form == 1 || form == 3;
      formed.wide = form == 2 || form == 3;
      const std::size_t before = seen.size();
      for (const KernelCall& call : formed.calls())
        for (const std::string& trait : traits_of(call, formed)) seen.insert(trait);
      if (i >= whole && seen.size() == before) continue;
      candidate = formed;
      emulator.add(candidate);
    }
}

void check_every_kernel_ran(const std::map<std::string, std::set<std::string>>& kernels_by_file,
                            const std::set<std::string>& traits) {
  const std::string folder = test::in_sources("include/cuload/compute/kernels");
  for (const std::string& file : test::files_below(folder)) {
    if (!contains(file, ".cuh") || !test::can_emulate(file)) continue;
    INFO(file);
    const std::string text = test::read_file(cat(folder, "/", file));
    std::size_t defined = 0;
    for (auto at = text.find("\n__global__"); at != std::string::npos; at = text.find("\n__global__", at + 1))
      ++defined;
    CHECK((defined > 0) == contains(text, "__global__"));
    const auto ran = kernels_by_file.find(file);
    CHECK((ran == kernels_by_file.end() ? 0 : ran->second.size()) == defined);
  }
  for (const auto& [file, kernels] : kernels_by_file)
    for (const std::string& kernel : kernels)
      for (const std::string& form : {form_text(false, false), form_text(false, true), form_text(true, false),
                                      form_text(true, true), std::string("any size")}) {
        const std::string trait = cat(file, " ", kernel, " ", form);
        CHECK_MESSAGE(traits.count(trait) == 1, trait);
      }
}

}  // namespace

TEST_CASE("kernels: every kernel computes its problems on the host, and stays inside its memory") {
  LONG_SWEEP();
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  const std::string only_kernel = test::own_environment()["TEST_KERNEL"];
  std::vector<Pick> picks = all_candidates(only_kernel);
  REQUIRE(!picks.empty());
  choose_instances(picks, emulator);
  emulator.build();

  std::map<std::string, std::set<std::string>> kernels_by_file;
  std::set<std::string> traits;
  std::map<std::string, int> launches;
  for (const Pick& pick : picks) {
    INFO(pick.problem.description);
    std::optional<test::Case> problem;
    for (const test::HostCandidate& candidate : pick.candidates) {
      if (!emulator.has_kernels_of(candidate)) continue;
      if (!problem) problem = pick.problem.with_operands();
      std::string instances;
      for (const KernelCall& call : candidate.calls()) {
        instances += cat("\n", source_of(call, candidate.program.fixes_sizes).entry);
        kernels_by_file[call.file].insert(kernel_name(call));
        ++launches[kernel_name(call)];
        for (const std::string& trait : traits_of(call, candidate)) traits.insert(trait);
      }
      INFO(candidate.program.name, instances);
      CHECK(emulator.fault(candidate, *problem, candidate.target.alignment) == "");
    }
  }
  std::string counts;
  for (const auto& [kernel, count] : launches) counts += cat(" ", kernel, "=", count);
  std::printf("launches of %zu instances on the host:%s\n", emulator.instances(), counts.c_str());
  if (only_kernel.empty()) check_every_kernel_ran(kernels_by_file, traits);
}

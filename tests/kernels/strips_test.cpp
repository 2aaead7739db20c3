// The banded and the stem kernels on the host, and the rules that choose them.
#include "emulator.hpp"
#include "support/strip_cases.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

std::vector<test::HostCandidate> candidates_of(const test::StripCase& strip) {
  // On so small a GPU, a stem's strips take several turns.
  Target target = test::typical_target();
  target.multiprocessors = 1;
  std::vector<test::HostCandidate> candidates;
  for (const Program& program : strip.problem.task.offer(target))
    if (starts_with(program.name, strip.strategy)) candidates.push_back({program, target});
  return candidates;
}

}  // namespace

TEST_CASE("kernels: strips are right at their edges, and around an infinite input") {
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  const std::vector<test::StripCase> cases = test::strip_cases();
  for (const test::StripCase& strip : cases)
    for (const test::HostCandidate& candidate : candidates_of(strip)) emulator.add(candidate);
  emulator.build();
  for (const test::StripCase& strip : cases) {
    INFO(strip.problem.task.key);
    CHECK(!candidates_of(strip).empty());
    for (const test::HostCandidate& candidate : candidates_of(strip)) {
      INFO(candidate.program.name);
      CHECK(emulator.fault(candidate, strip.problem, 16) == "");
    }
  }
}

TEST_CASE("the rules take the banded and the stem kernels only where tensor cores are fast") {
  const std::vector<test::StripCase> cases = test::strip_cases();
  for (const int capability : {75, 80, 86, 89, 90, 100, 120})
    for (const test::StripCase* strip : {&cases.front(), &cases.back()}) {
      INFO("compute ", capability, ": ", strip->problem.task.key);
      const Programs programs = strip->problem.task.offer(test::typical_target(capability));
      const auto ours = std::find_if(programs.begin(), programs.end(), [&](const Program& program) {
        return starts_with(program.name, strip->strategy);
      });
      REQUIRE(ours != programs.end());
      CHECK(ours->preferred == (capability == 80 || capability == 90 || capability == 100));
      CHECK(!ours->gains_by_fixing);
    }
}

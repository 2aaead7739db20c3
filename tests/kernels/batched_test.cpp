// The batched kernel on the host, with each operand in vectors and not, and with tiles that hang over every edge.
#include "emulator.hpp"

using namespace cuload;
using namespace cuload::detail;

TEST_CASE("kernels: the batched kernel takes either order of b, and any size") {
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  std::vector<std::pair<test::Case, test::HostCandidate>> runs;
  for (const auto& [n, k] : {std::pair(40, 72), std::pair(37, 24), std::pair(36, 37)})
    for (const bool b_along_k : {true, false}) {
      const Type out = b_along_k ? Type::f32 : Type::f16;
      const Layout b = b_along_k ? Layout::packed(Type::f16, {2, 2, n, k}).transposed()
                                 : Layout::packed(Type::f16, {2, 2, k, n});
      GemmProblem problem = {Layout::packed(Type::f16, {4, 35, k}), b,
                             Layout::strided(out, {2, 4, 35, n}, {35LL * 160, 40, 160, 1})};
      problem.bias = problem.residual = true;
      test::Case data(problem);
      data.use_output_as_residual();
      for (const Program& program : data.task.offer(test::typical_target()))
        if (starts_with(program.name, "batched:")) runs.push_back({data, {program, test::typical_target()}});
    }
  REQUIRE(runs.size() == 12);
  for (const auto& run : runs) emulator.add(run.second);
  emulator.build();
  for (const auto& run : runs) {
    INFO(run.first.task.key, ": ", run.second.program.name);
    CHECK(emulator.fault(run.second, run.first, 16) == "");
  }
}

// Every activation in every type, and every mix of an epilogue's other parts, in real kernels on the host.
#include "emulator.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// `parts` has a bit each for a scale, an addend, a bias, a residual, and its place after the activation.
GemmProblem product(Type in, Activation activation, unsigned parts) {
  GemmProblem problem = {Layout::packed(in, {4, 16}), Layout::strided(in, {16, 48}, {1, 16}),
                         Layout::packed(in == Type::i8 ? Type::i32 : in, {4, 48})};
  // The scale takes the sums out to where the activations level off.
  problem.alpha = parts & 1 ? 4 : 1;
  problem.beta = parts & 2 ? 2 : 0;
  problem.bias = parts & 4;
  problem.residual = parts & 8;
  problem.residual_after_activation = parts & 16;
  problem.activation = activation;
  return problem;
}

/// The first candidate that ends in a kernel of ours, which is where its epilogue is.
test::HostCandidate finished_by_kernel(const test::Case& problem) {
  for (const Program& program : problem.task.offer(test::typical_target())) {
    test::HostCandidate candidate = {program, test::typical_target()};
    if (const auto call = candidate.call_of(program.steps.back()); call && test::can_emulate(call->file))
      if (program.steps.size() == 1 || problem.task.operand(Role::first).type == Type::i8) return candidate;
  }
  throw std::logic_error("no kernel of ours finishes " + problem.task.key);
}

}  // namespace

TEST_CASE("kernels: every epilogue matches the reference on the host") {
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  std::vector<test::Case> problems;
  for (const ActivationRow& row : activation_rows)
    for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64, Type::i8}) {
      const GemmProblem problem = product(type, row.activation, 7);
      // Integers take only some of the activations.
      if (type != Type::i8 || validate(problem)) problems.emplace_back(problem);
    }
  for (const unsigned parts : {8U, 10U, 24U, 31U, 0U, 1U, 2U, 3U, 4U, 5U, 6U})
    problems.emplace_back(product(Type::f32, Activation::relu, parts));
  for (const test::Case& problem : problems) emulator.add(finished_by_kernel(problem));
  emulator.build();
  for (const test::Case& problem : problems) {
    INFO(problem.task.key);
    CHECK(emulator.fault(finished_by_kernel(problem), problem, 16) == "");
  }
  // The host would not mind a misaligned vector, so this shows that the emulator does.
  CHECK(contains(emulator.fault(finished_by_kernel(problems.back()), problems.back(), 1), "misaligned"));
}

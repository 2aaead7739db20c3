// Sizes of one, whose strides mean nothing and so pass any check for contiguity.
#include "emulator.hpp"
#include "support/sweep.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// Each bit of `choices` decides one size or one tensor's order.
ConvProblem conv_with_unit_sizes(Type type, unsigned choices) {
  const auto pick = [&](auto first, auto second) {
    return std::exchange(choices, choices / 2) % 2 ? second : first;
  };
  const std::int64_t groups = pick(1, 8), in = pick(1, 8), out = pick(1, 8), taps = pick(1, 3), height = pick(1, 2),
                     width = pick(1, 4);
  ConvProblem problem = {pick(Layout::packed, Layout::channels_last)(type, {2, groups * in, height, width}),
                         pick(Layout::packed, Layout::channels_last)(type, {groups * out, in, taps, taps}),
                         pick(Layout::packed, Layout::channels_last)(type, {2, groups * out, height, width})};
  problem.padding = taps / 2, problem.groups = groups, problem.bias = true;
  return problem;
}

}  // namespace

TEST_CASE("kernels: convolutions with sizes of one are right in every order of their tensors") {
  LONG_SWEEP();
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  Target target = test::typical_target();
  target.any_size = target.few_kernels = true, target.has_wgmma = false;
  std::vector<std::pair<test::Case, Programs>> all;
  for (const Type type : {Type::f16, Type::f32})
    for (unsigned choices = 0; choices < 512; ++choices) {
      const test::Case problem(conv_with_unit_sizes(type, choices));
      std::set<std::string> strategies;
      Programs firsts;
      for (const Program& program : problem.task.offer(target))
        if (strategies.insert(test::strategy_of(program)).second)
          emulator.add({firsts.emplace_back(program), target});
      all.emplace_back(problem, firsts);
    }
  emulator.build();
  for (const auto& [problem, programs] : all)
    for (const Program& program : programs) {
      const std::string what = cat(program.name, " for ", problem.task.key);
      CHECK_MESSAGE(emulator.fault({program, target}, problem, 16) == "", what);
    }
}

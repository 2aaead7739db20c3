// Inputs at the edges of what the types and the vendor's libraries can take still give the right values.
#include <cuload/compute/rules/conv.hpp>
#include <cuload/compute/rules/gemm.hpp>

#include "candidates.hpp"
#include "support/products.hpp"
#include "support/strip_cases.hpp"
#include "support/sweep.hpp"

using namespace cuload;
using namespace cuload::detail;
using test::check_candidates;

namespace {

/// One input is infinite. Outputs whose filter does not cover it must stay as they are.
test::Case with_infinity(const ConvProblem& problem, std::size_t at) {
  test::Case made(problem);
  write_number(problem.x.type, made.operand(Role::first).data(), at, HUGE_VAL);
  made.expect();
  return made;
}

}  // namespace

TEST_CASE("gpu: split_f32 keeps the small numbers of a row that holds a huge one") {
  NEEDS_GPU();
  for (const double huge : {1e6, 1e9, 1e12, 1e30})
    for (const bool in_a : {true, false}) {
      INFO(huge, in_a ? " in a" : " in b");
      GemmProblem problem = {Layout::packed(Type::f32, {2, 37, 72}), Layout::packed(Type::f32, {72, 44}),
                             Layout::packed(Type::f32, {2, 37, 44})};
      problem.compute = Compute::split_f32;
      test::Case wide(problem);
      for (std::size_t row = 0; row < 2ULL * 37; ++row)
        write_number(Type::f32, wide.operand(Role::first).data(), row * 72, in_a ? huge : 0);
      for (std::size_t column = 0; column < 44; ++column)
        write_number(Type::f32, wide.operand(Role::second).data(), column, in_a ? 0 : huge);
      wide.expect();
      check_candidates(wide, in_a ? "split-f32#0" : "fold+split-f32#0");
    }
}

TEST_CASE("gpu: cuload's kernels do not multiply an infinite input by padding") {
  NEEDS_GPU();
  ConvProblem problem = {Layout::packed(Type::bf16, {1, 2, 890}), Layout::packed(Type::bf16, {64, 2, 3}),
                         Layout::packed(Type::bf16, {1, 64, 888})};
  problem.activation = Activation::relu;
  for (const char* strategy : {"window", "tiled"}) check_candidates(with_infinity(problem, 890 + 400), strategy);
  if (test::make_context().device().compute_capability.major < 8) return;
  // TF32 pads a third channel with a fourth, and the last step of the sum with a further tap.
  problem = {Layout::packed(Type::f32, {1, 3, 890}), Layout::packed(Type::f32, {64, 3, 3}),
             Layout::packed(Type::f32, {1, 64, 888})};
  problem.compute = Compute::tf32;
  for (const char* strategy : {"window", "short-sum"})
    check_candidates(with_infinity(problem, 890 + 400), strategy);
}

TEST_CASE("gpu: no group sees an infinite input of the next") {
  NEEDS_GPU();
  Context context = test::make_context();
  for (const auto& [type, compute] : {std::pair(Type::bf16, Compute::f32), std::pair(Type::f32, Compute::tf32),
                                      std::pair(Type::f32, Compute::f32)}) {
    // A step of wgmma takes more channels than these groups have.
    const Layout images = Layout::packed(type, {2, 72, 9, 9});
    ConvProblem problem = {images, Layout::packed(type, {72, 24, 3, 3}), images, 1, 1, 1, 3, true};
    problem.compute = compute;
    const test::Case spoilt = with_infinity(problem, (72 + 24) * 81 + 40);
    std::set<std::string> strategies;
    for (const Program& program : spoilt.task.offer(Access::state(context)->resources->jit.target()))
      if (program.steps.back().kernel) strategies.insert(test::strategy_of(program));
    for (const std::string& strategy : strategies) check_candidates(spoilt, strategy);
  }
}

TEST_CASE("gpu: strips are right at their edges, and around an infinite input") {
  NEEDS_GPU();
  for (const test::StripCase& strip : test::strip_cases()) {
    INFO(strip.problem.task.key);
    check_candidates(strip.problem, strip.strategy);
  }
}

TEST_CASE("no restatement multiplies an infinite input by padding") {
  for (const std::int64_t taps : {3, 4, 7})
    for (const auto order : {Layout::packed, Layout::channels_last}) {
      ConvProblem problem = {order(Type::f16, {1, 3, 14, 14}), order(Type::f16, {5, 3, taps, taps}), {}, 2, 1};
      problem.y = conv_output(problem).value();
      // The middle of the image in either order, at even and odd places.
      for (const std::size_t at : {314U, 315U, 328U, 329U, 360U}) {
        const test::Case infinite = with_infinity(problem, at);
        Target target = test::typical_target();
        target.has_cudnn = false;
        Strings names;
        for (const Program& program : infinite.task.offer(target)) {
          // Only a restatement can be replayed. The test above runs the kernels.
          if (std::any_of(program.steps.begin(), program.steps.end(),
                          [](const Step& step) { return step.kernel.has_value(); }))
            continue;
          INFO(program.name, ", ", taps, " taps, at ", at);
          CHECK(infinite.fault(test::replay(program, infinite)) == "");
          names.push_back(program.name);
        }
        CHECK(has_item(names, "space-to-depth+cudnn"));
      }
    }
}

TEST_CASE("gpu: a filter's gradient by rule is summed in f32") {
  NEEDS_GPU();
  ConvProblem problem = {Layout::packed(Type::bf16, {2, 64, 59, 24}),
                         Layout::strided(Type::bf16, {10, 64, 1, 1}, {576, 9, 9, 9}),
                         Layout::packed(Type::bf16, {2, 10, 59, 24})};
  problem.direction = Direction::backward_filter;
  Context context = test::make_context();
  const test::Case expected(problem);
  test::OnDevice memory(context, expected);
  PlanOptions options;
  options.measure = false;
  ConvPlan plan = ConvPlan::create(context, problem, options).value();
  plan.run(memory.conv_args(problem.direction)).value();
  CHECK_MESSAGE(memory.fault() == "", plan.describe());
  check_candidates(expected, "widen+cudnn", true);
}

TEST_CASE("an erratum bars its engine where it applies, and nowhere else") {
  ConvProblem problem = {Layout::packed(Type::f16, {1, 8, 4, 4}), Layout::packed(Type::f16, {8, 8, 1, 1}),
                         Layout::packed(Type::f16, {1, 8, 4, 4})};
  const Conv plain = validate(problem).value();
  problem.bias = problem.residual = true;
  const Conv fused = validate(problem).value();
  const auto barred = [](int engine, const Conv& conv, int capability, Version cudnn, Version cublas = {13, 0, 0}) {
    return has_erratum(engine, {conv, test::typical_target(capability), cudnn, cublas});
  };
  for (const int engine : {58, 63}) {
    CHECK(barred(engine, plain, 120, {9, 20, 0}, {13, 6, 0}));
    CHECK_FALSE(barred(engine, plain, 120, {9, 20, 0}, {13, 6, 1}));
    CHECK_FALSE(barred(engine, plain, 90, {9, 20, 0}));
  }
  CHECK(barred(5, plain, 86, {9, 23, 1}));
  CHECK_FALSE(barred(5, plain, 86, {9, 23, 0}));
  CHECK(barred(34, fused, 80, {8, 9, 7}));
  CHECK_FALSE(barred(34, plain, 80, {8, 9, 7}));
  CHECK(barred(15, fused, 80, {8, 9, 2}));
  CHECK_FALSE(barred(15, fused, 80, {8, 9, 3}));
  CHECK(barred(47, plain, 90, {9, 19, 0}));
  CHECK(barred(32, fused, 90, {9, 19, 0}));
  CHECK_FALSE(barred(32, plain, 90, {9, 19, 0}));
  problem.residual = false;
  CHECK(barred(15, validate(problem).value(), 61, {8, 9, 7}));
  CHECK_FALSE(barred(15, validate(problem).value(), 70, {8, 9, 7}));
  CHECK_FALSE(barred(15, plain, 61, {8, 9, 7}));
  Target by_rule = test::typical_target();
  by_rule.any_size = true;
  CHECK(has_erratum(39, {plain, by_rule, {9, 12, 0}, {13, 0, 0}}));
  CHECK_FALSE(barred(39, plain, 90, {9, 12, 0}));
}

TEST_CASE("gpu: NaN passes through a fused ReLU") {
  NEEDS_GPU();
  ConvProblem problem = {Layout::channels_last(Type::f16, {2, 32, 8, 8}),
                         Layout::channels_last(Type::f16, {32, 32, 3, 3}),
                         Layout::channels_last(Type::f16, {2, 32, 8, 8}), 1, 1};
  problem.bias = true;
  problem.activation = Activation::relu;
  test::Case spoilt(problem);
  write_number(Type::f16, spoilt.operand(Role::first).data(), 0, std::nan(""));
  spoilt.may_be_nan = true;
  spoilt.expect();
  check_candidates(spoilt, "", true);
}

TEST_CASE("cuBLASLt 11 is not given the bias of a vector") {
  const auto loses = [](std::int64_t m, std::int64_t n, bool bias, int major) {
    GemmProblem problem = test::linear_layer(Type::f32, m, n, 16);
    problem.bias = bias;
    return may_lose_bias(validate(problem).value(), {major, 8});
  };
  CHECK(loses(9, 1, true, 11));
  CHECK(loses(1, 9, true, 11));
  CHECK_FALSE(loses(2, 9, true, 11));
  CHECK_FALSE(loses(9, 1, false, 11));
  CHECK_FALSE(loses(9, 1, true, 12));
}

TEST_CASE("cuBLASLt is spared strides that overflow within a tile") {
  const auto risky = [](std::int64_t rows, std::int64_t stride) {
    const Gemm gemm =
        validate(GemmProblem{Layout::strided(Type::f16, {rows, 256}, {stride, 1}),
                             Layout::packed(Type::f16, {256, 64}), Layout::packed(Type::f16, {rows, 64})})
            .value();
    CHECK(has_risky_strides(gemm) == has_risky_strides(gemm.transposed()));
    return has_risky_strides(gemm);
  };
  CHECK(risky(3, (1 << 30) + 8));
  CHECK(risky(300, 1 << 22));
  CHECK_FALSE(risky(3, 1 << 22));
  CHECK_FALSE(risky(1 << 20, 8192));
}

TEST_CASE("gpu: rows that are 2^30 elements apart") {
  NEEDS_GPU();
  Context context = test::make_context();
  if (context.device().memory_bytes >> 30 < 8) SKIP("needs 8 GiB of GPU memory");
  GemmProblem problem = {Layout::packed(Type::f16, {3, 256}), Layout::packed(Type::f16, {256, 64}),
                         Layout::packed(Type::f16, {3, 64})};
  const test::Case expected(problem);
  test::OnDevice memory(context, expected);
  constexpr std::size_t stride = (1 << 30) + 8;
  problem.a.strides[0] = stride;
  Buffer a = context.allocate(problem.a.bytes()).value();
  for (std::size_t row = 0; row < 3; ++row)
    a.upload(&expected.operand(Role::first)[512 * row], 512, 2 * stride * row).value();
  GemmArgs args = memory.gemm_args();
  args.a = a.data();
  PlanOptions options;
  options.measure = false;
  GemmPlan plan = GemmPlan::create(context, problem, options).value();
  plan.run(args).value();
  CHECK(memory.fault() == "");
  CHECK_MESSAGE(plan.describe().rfind("cublaslt", 0) != 0, plan.describe());
}

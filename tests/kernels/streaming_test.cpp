// The dot kernel's tiles for a few rows and a large b, which the sweeps' problems are too small to be offered.
#include <cuload/compute/rules/conv.hpp>
#include <set>

#include "cases/candidates.hpp"
#include "emulator.hpp"
#include "support/products.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

GemmProblem thin_product(std::int64_t m, std::int64_t n, std::int64_t k) {
  GemmProblem problem = test::linear_layer(m % 2 ? Type::f16 : Type::bf16, m, n, k);
  problem.bias = problem.residual = true;
  return problem;
}

constexpr std::pair<std::int64_t, const char*> tiles_by_rows[] = {
    {3, "dot:8x8w16"}, {8, "dot:8x8w16"}, {9, "dot:16x16w8"}, {16, "dot:16x16w8"}, {29, "dot:32x16w8"}};

}  // namespace

TEST_CASE("kernels: the tiles that stream b are right where they hang over m, n and k") {
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  const Target target = test::typical_target();
  std::vector<std::pair<test::Case, test::HostCandidate>> runs;
  for (const auto& [m, name] : tiles_by_rows) {
    const GemmProblem problem = thin_product(m, 37, 4136);
    const Gemm g = validate(problem).value();
    const Program program = dot_program("dot", g, {g, 8, span_of(g)}, streaming_tile(g), target);
    CHECK(program.name == name);
    runs.push_back({test::Case(problem), {program, target}});
    emulator.add(runs.back().second);
  }
  emulator.build();
  for (const auto& run : runs) {
    INFO(run.first.task.key);
    CHECK(emulator.fault(run.second, run.first, 16) == "");
  }
}

TEST_CASE("a large b is streamed by rule for up to 16 rows, and only on Hopper") {
  for (const int capability : {80, 89, 90, 100})
    for (const auto& tile : tiles_by_rows) {
      INFO("compute ", capability, ", ", tile.first, " rows");
      const Programs programs =
          offer(validate(thin_product(tile.first, 4096, 4096)).value(), test::typical_target(capability));
      const auto is_streaming = [&](const Program& program) { return program.name == tile.second; };
      REQUIRE(std::count_if(programs.begin(), programs.end(), is_streaming) == 1);
      CHECK(std::find_if(programs.begin(), programs.end(), is_streaming)->preferred ==
            (capability == 90 && tile.first <= 16));
    }
}

TEST_CASE("a plan by rule fixes the sizes of a thin f32 product only where b is large") {
  const auto fixes_sizes = [](Type type, std::int64_t n, bool Target::*further = &Target::any_size) {
    Target target = test::typical_target();
    target.any_size = target.*further = true;
    const Programs programs = offer(validate(test::linear_layer(type, 8, n, 1536)).value(), target);
    return std::any_of(programs.begin(), programs.end(), [](const Program& one) { return one.fixes_sizes; });
  };
  CHECK(fixes_sizes(Type::f32, 16384));
  CHECK(!fixes_sizes(Type::f32, 1024));
  CHECK(!fixes_sizes(Type::f16, 16384));
  // The one-call functions and the fast path share a kernel among many sizes.
  CHECK(!fixes_sizes(Type::f32, 16384, &Target::few_kernels));
  CHECK(!fixes_sizes(Type::f32, 16384, &Target::times_tiles));
}

TEST_CASE("a convolution with few pixels and large filters is offered no tile that streams b") {
  for (const auto& tile :
       {std::pair(2, "implicit:8x8w16"), std::pair(3, "implicit:16x16w8"), std::pair(5, "implicit:32x16w8")}) {
    ConvProblem problem = {Layout::channels_last(Type::f16, {1, 920, tile.first, tile.first}),
                           Layout::channels_last(Type::f16, {509, 920, 3, 3}),
                           {},
                           1,
                           1};
    problem.y = conv_output(problem).value();
    std::set<std::string> names;
    for (const Program& program : offer(validate(problem).value(), test::typical_target()))
      if (starts_with(program.name, "implicit:")) names.insert(program.name);
    INFO(tile.second);
    CHECK(!names.empty());
    CHECK(names.count(tile.second) == 0);
  }
}

TEST_CASE("gpu: the tiles that stream b compute large products") {
  NEEDS_GPU();
  for (const auto& [m, name] : tiles_by_rows) {
    const test::Case problem(thin_product(m, 1021, 4136));
    INFO(problem.task.key);
    test::check_candidates(problem, name);
  }
}

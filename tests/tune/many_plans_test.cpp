// Plans that are made at once compute what their requests ask for.
#include <cuload/runtime/jit/memory_cache.hpp>
#include <list>

#include "support/gpu.hpp"

using namespace cuload;

namespace {

/// Checks every plan's output against the host's.
void check_runs(Context& context, const PlanRequests& requests, Plans& plans) {
  REQUIRE(plans.gemms.size() == requests.gemms.size());
  REQUIRE(plans.convs.size() == requests.convs.size());
  for (std::size_t i = 0; i < plans.gemms.size(); ++i) {
    INFO("gemms[", i, "]: ", plans.gemms[i].describe());
    const test::Case problem(requests.gemms[i].problem);
    test::OnDevice memory(context, problem);
    plans.gemms[i].run(memory.gemm_args()).value();
    CHECK(memory.fault() == "");
  }
  for (std::size_t i = 0; i < plans.convs.size(); ++i) {
    INFO("convs[", i, "]: ", plans.convs[i].describe());
    const test::Case problem(requests.convs[i].problem);
    test::OnDevice memory(context, problem);
    plans.convs[i].run(memory.conv_args(requests.convs[i].problem.direction)).value();
    CHECK(memory.fault() == "");
  }
}

}  // namespace

TEST_CASE("gpu: many plans of random problems are right, measured or by rule") {
  NEEDS_GPU();
  Context context = test::make_context();
  test::Problems problems(22, 1 << 20);
  PlanRequests requests;
  for (int i = 0; i < 12; ++i) {
    requests.gemms.push_back({problems.gemm(), {i % 3 != 0}});
    requests.gemms.back().problem.min_m = 0;
    requests.convs.push_back({problems.conv(), {i % 3 != 1}});
  }
  Plans plans = create_plans(context, requests).value();
  check_runs(context, requests, plans);
}

TEST_CASE("gpu: many plans time their twins with fixed sizes, and measure equal problems once") {
  NEEDS_GPU();
  if (!test::gpu_libraries()->info(Library::nvrtc)) SKIP("no NVRTC");
  detail::MemoryCache::of_process().clear();
  Context context = test::make_context();
  PlanRequests requests;
  for (const std::int64_t n : {200, 328, 200})
    requests.gemms.push_back({{Layout::packed(Type::f16, {2, 512}),
                               Layout::packed(Type::f16, {n, 512}).transposed(), Layout::packed(Type::f16, {2, n})},
                              {true, 60}});
  Plans plans = create_plans(context, requests).value();
  check_runs(context, requests, plans);
  for (const std::size_t i : {0U, 1U}) {
    INFO(plans.gemms[i].describe());
    const detail::Strings lines = detail::split(plans.gemms[i].describe(), "\n");
    CHECK(std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
      return detail::contains(line, "dot:") && !detail::contains(line, "/any") && detail::ends_with(line, " us");
    }));
  }
  CHECK(detail::contains(plans.gemms[2].describe(), "as measured for an earlier plan"));
}

TEST_CASE("gpu: many plans pack their own weights") {
  NEEDS_GPU();
  Context context = test::make_context();
  const Layout images = Layout::channels_last(Type::f16, {2, 16, 9, 9});
  const ConvProblem problem = {images, Layout::packed(Type::f16, {16, 16, 3, 3}), images, 1, 1};
  std::list<test::Case> cases;
  std::list<test::OnDevice> memories;
  PlanRequests requests;
  for (const unsigned seed : {1U, 2U}) {
    const test::OnDevice& memory = memories.emplace_back(context, cases.emplace_back(problem, seed));
    requests.convs.push_back({problem});
    requests.convs.back().options.weights = memory[test::Role::second];
  }
  Plans plans = create_plans(context, requests).value();
  auto plan = plans.convs.begin();
  for (test::OnDevice& memory : memories) {
    (plan++)->run(memory.conv_args()).value();
    CHECK(memory.fault() == "");
  }
}

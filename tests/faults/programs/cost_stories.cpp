// Stories of what planning costs, counted in compilations and timings on the fake GPU.
#include <cuload/compute/tune/one_call.hpp>
#include <cuload/runtime/jit/memory_cache.hpp>
#include <cuload/runtime/kernel_state.hpp>
#include <filesystem>

#include "cast.hpp"

namespace faults {
namespace {

struct Cost {
  int compilations, timings;

  [[nodiscard]] std::string text() const {
    return detail::cat(compilations, " compilations, ", timings, " timings");
  }
};

Cost cost_of(const std::function<void()>& action) {
  world().counts.clear();
  world().armed = true;
  action();
  world().armed = false;
  return {world().counts["nvrtcCompileProgram"], world().counts["cuEventElapsedTime"]};
}

template <class Op>
Cost cost_of_plan(Context& context, std::string& choice) {
  expect_trials<Op>();
  return cost_of([&] { choice = choices_in(Op::Plan::create(context, Op::problem()).value().describe()); });
}

template <class Op>
void plan_twice(Trial& trial) {
  Context context = Context::create(trial.cuda).value();
  std::string first_choice, second_choice;
  const Cost first = cost_of_plan<Op>(context, first_choice), second = cost_of_plan<Op>(context, second_choice);
  trial.require(first.compilations && first.timings, "the first plan took " + first.text());
  trial.require(!second.compilations && !second.timings, "the second plan took " + second.text());
  trial.require(first_choice == second_choice, first_choice + " became " + second_choice);
}

void plan_with_store(Trial& trial, bool is_first) {
  ContextOptions options;
  options.store = trial.store + "-of-two";
  Context context = Context::create(trial.cuda, options).value();
  std::string choice;
  for (const Cost& cost : {cost_of_plan<OddGemm>(context, choice), cost_of_plan<MixedConv>(context, choice)})
    trial.require(is_first ? cost.compilations && cost.timings : !cost.compilations && !cost.timings,
                  "a plan took " + cost.text());
  trial.require(std::filesystem::exists(options.store + ".kernels"), "no plan chose a compiled kernel");
  const Cost own = cost_of([&] { Kernel::compile(context, "source", "name").value(); });
  trial.require(own.compilations == is_first, "a user's kernel took " + own.text());
}

/// The fake GPU does not touch operands, so addresses that lie far apart serve for any size.
void* far_away(Id index) { return as<void>(index << 40); }

Result<void> multiply(Context& context, const Layout& a, const Layout& b, const Layout& c) {
  return gemm(context, {far_away(1), a}, {far_away(2), b}, {far_away(3), c});
}

Result<void> stem(Context& context, std::int64_t width) {
  return conv(context, {far_away(1), Layout::channels_last(Type::f16, {1, 3, 224, width})},
              {far_away(2), Layout::channels_last(Type::f16, {64, 3, 7, 7})},
              {far_away(3), Layout::channels_last(Type::f16, {1, 64, 112, (width + 1) / 2})}, {2, 3});
}

Result<void> attention(Context& context, std::int64_t length, std::int64_t width) {
  return multiply(context, Layout::packed(Type::f16, {12, length, length}),
                  Layout::packed(Type::f16, {12, length, width}), Layout::packed(Type::f16, {12, length, width}));
}

Result<void> linear(Context& context, std::int64_t m, std::int64_t n, std::int64_t k) {
  return multiply(context, Layout::packed(Type::f16, {m, k}), Layout::packed(Type::f16, {n, k}).transposed(),
                  Layout::packed(Type::f16, {m, n}));
}

/// The first 16 sizes have every remainder that alignment can turn on, so they meet each kind.
void grow(Trial& trial, const char* name, std::int64_t first, std::int64_t step, bool has_own_kernels,
          Result<void> (*call)(Context&, std::int64_t)) {
  Context context = Context::create(trial.cuda).value();
  detail::MemoryCache::of_process().clear();
  int at_first = 0;
  for (std::int64_t i = 0; i < 120; ++i) {
    const Cost cost = cost_of([&] { call(context, first + i * step).value(); });
    if (i < 16) at_first += cost.compilations;
    trial.require(!cost.timings && (i < 16 || !cost.compilations),
                  detail::cat(name, " at ", first + i * step, " took ", cost.text()));
  }
  trial.require(at_first >= has_own_kernels && at_first <= 8, detail::cat(name, " met ", at_first, " kinds"));
}

void growing_shapes(Trial& trial) {
  grow(trial, "a stem", 200, 7, true, stem);
  grow(trial, "a batched product", 5, 9, false,
       [](Context& in, std::int64_t length) { return attention(in, length, 64); });
  grow(trial, "a wide batched product", 256, 9, true,
       [](Context& in, std::int64_t length) { return attention(in, length, 256); });
  grow(trial, "one row", 1024, 101, true, [](Context& in, std::int64_t n) { return linear(in, 1, n, 4096); });
  grow(trial, "a vocabulary", 256, 7, true, [](Context& in, std::int64_t m) { return linear(in, m, 50257, 768); });
}

void compile_side_by_side(Trial& trial) {
  const std::atomic<bool>& met = await_second_compilation();
  Context context = Context::create(trial.cuda).value();
  std::string choice;
  cost_of_plan<Conv>(context, choice);
  trial.require(met, "no two compilations overlapped");
}

std::int64_t device_bytes() {
  std::int64_t bytes = 0;
  for (const auto& entry : world().live) bytes += entry.second.kind == "memory" ? entry.second.number : 0;
  return bytes;
}

void pack_for_a_range(Trial& trial) {
  Context context = Context::create(trial.cuda).value();
  GemmProblem problem = Gemm::sized(2048, 1024, 1024);
  problem.b = Layout::packed(Type::f16, {1024, 1024});
  problem.min_m = 1;
  PlanOptions options = {false};
  options.weights = far_away(2);
  options.own_workspace = false;
  const std::int64_t before = device_bytes();
  const GemmPlan plan = GemmPlan::create(context, problem, options).value();
  const std::int64_t held = device_bytes() - before;
  trial.require(held == 2 << 20 && contains(plan.describe(), "packed once, in 2097152 bytes"),
                detail::cat("the plan holds ", held, " bytes: ", plan.describe()));
}

void plans_beside_captured_ones(Trial& trial) {
  const Caller caller;
  auto context = context_for(trial, captured, caller);
  const auto call = [&](int number) {
    const Layout square = Layout::packed(Type::f32, {64, 64});
    gemm(*context, {far_away(1), square}, {far_away(2), square}, {far_away(3), square}, {2.0 + number}).value();
  };
  const auto plans = [&] { return detail::Access::state(*context)->one_call->plans.size(); };
  constexpr int most = detail::max_cached_plans, held = most + 6;
  caller.capture(true);
  for (int i = 0; i < held + 3; ++i) call(i % held);
  caller.capture(false);
  for (int i = 0; i < 6; ++i) call(held + i % 2);
  trial.require(plans() == held + 2, detail::cat("two problems in turn left ", plans(), " plans"));
  for (int i = 0; i <= most; ++i) call(held + i);
  trial.require(plans() == held + 1, detail::cat("one problem too many left ", plans(), " plans"));
}

void load_together(Trial& trial) {
  Context context = Context::create(trial.cuda).value();
  const auto compile = [&] { return Kernel::compile_together(context, "source", {"a", "b", "c"}).value(); };
  std::optional<Kernel> last;
  const Cost first = cost_of([&] { last = compile().at(2); });
  trial.require(first.compilations == 1 && world().counts["cuModuleLoadData"] == 1, "three kernels came apart");
  const Cost later = cost_of([&] {
    for (int i = 0; i < 300; ++i) compile();
  });
  trial.require(!later.compilations && world().counts["cuModuleLoadData"] == 300, "calls shared their variables");
  trial.require(world().counts["cuModuleUnload"] > 0, "unused code was never unloaded");
  const auto& state = *detail::Access::state(*last);
  trial.require(world().live.count(reinterpret_cast<Id>(state.module->function()) - 1) == 1,
                "used code was unloaded");
  const auto none = Kernel::compile_together(context, "source", {});
  trial.require(!none && contains(none.error().what(), "names is empty"), "no names were accepted");
}

/// A long k under few tiles is split over a cluster.
void small_clusters(Trial& trial) {
  const GemmProblem problem = {Layout::packed(Type::f16, {128, 6144}),
                               Layout::packed(Type::f16, {256, 6144}).transposed(),
                               Layout::packed(Type::f16, {128, 256})};
  detail::Strings choices;
  for (const int blocks : {8, 2, 1}) {
    world().cluster_blocks = blocks;
    Context context = Context::create(trial.cuda).value();
    GemmPlan plan = GemmPlan::create(context, problem, {false}).value();
    plan.run({far_away(1), far_away(2), far_away(3)}).value();
    trial.require(detail::starts_with(plan.describe(), "wgmma"), plan.describe());
    choices.push_back(plan.describe());
  }
  trial.require(choices[0] != choices[1], "a whole GPU has no larger clusters: " + choices[0]);
}

}  // namespace

bool tell_cost_story(const std::string& name, Trial& trial) {
  if (name == "second-plan") return plan_twice<Gemm>(trial), plan_twice<Conv>(trial), true;
  if (name == "first-process") return plan_with_store(trial, true), true;
  if (name == "second-process") return plan_with_store(trial, false), true;
  if (name == "series") return growing_shapes(trial), true;
  if (name == "packing") return pack_for_a_range(trial), true;
  if (name == "captured-plans") return plans_beside_captured_ones(trial), true;
  if (name == "together") return load_together(trial), true;
  if (name == "clusters") return small_clusters(trial), true;
  if (name == "parallel") return compile_side_by_side(trial), true;
  return tell_story_of_many_plans(name, trial);
}

}  // namespace faults

// Stories of `create_plans` on the fake GPU, where each plan must come out as it does alone.
#include <atomic>
#include <cuload/runtime/jit/memory_cache.hpp>
#include <thread>

#include "cast.hpp"

namespace faults {
namespace {

using detail::cat;
using detail::Strings;

constexpr PlanOptions patient = {true, 1e5};

ConvProblem pointwise(std::int64_t channels, std::int64_t filters, std::int64_t size) {
  return {Layout::channels_last(Type::f16, {1, channels, size, size}),
          Layout::channels_last(Type::f16, {filters, channels, 1, 1}),
          Layout::channels_last(Type::f16, {1, filters, size, size})};
}

/// Its kernels gain by fixed sizes.
GemmProblem skinny(std::int64_t n) { return Gemm::sized(2, n, 64); }

PlanRequests small_model(const PlanOptions& options) {
  PlanRequests requests = {{{skinny(24), options}, {Gemm::problem(), options}, {OddGemm::problem(), options}},
                           {{Conv::problem(), options}}};
  for (const std::int64_t size : {20, 22, 28}) requests.convs.push_back({pointwise(48, 40, size), options});
  return requests;
}

/// Lets candidates pass the tuner's check. The problems' outputs all differ in size.
void expect_trials_of(const PlanRequests& requests) {
  world().solve = [requests](const void* a, const void* b, void* out, const void* bias) {
    static std::map<std::size_t, std::vector<char>> known;
    const std::size_t bytes = world().poisoned_bytes;
    std::vector<char>& result = known[bytes];
    if (result.empty()) {
      result.resize(bytes);
      for (const auto& gemm : requests.gemms)
        if (gemm.problem.c.bytes() == bytes) reference::gemm(gemm.problem, {a, b, result.data(), bias}).value();
      for (const auto& conv : requests.convs)
        if (conv.problem.y.bytes() == bytes) reference::conv(conv.problem, {a, b, result.data(), bias}).value();
    }
    std::memcpy(out, result.data(), bytes);
  };
}

struct Planning {
  Strings descriptions;
  int compilations = 0, timings = 0;

  /// Each plan's winner, and then all the candidates that it timed.
  [[nodiscard]] std::string choices() const {
    std::string all;
    for (const std::string& description : descriptions) {
      for (const std::string& line : detail::split(description, "\n")) all += line.substr(0, line.find(", "));
      all += "; ";
    }
    return all;
  }
};

Plans one_by_one(Context& context, const PlanRequests& requests) {
  Plans plans;
  for (const auto& gemm : requests.gemms)
    plans.gemms.push_back(GemmPlan::create(context, gemm.problem, gemm.options).value());
  for (const auto& conv : requests.convs)
    plans.convs.push_back(ConvPlan::create(context, conv.problem, conv.options).value());
  return plans;
}

Plans at_once(Context& context, const PlanRequests& requests) { return create_plans(context, requests).value(); }

/// As a new process would.
Planning plan(Trial& trial, Plans (*make)(Context&, const PlanRequests&), const PlanRequests& requests,
              const ContextOptions& options = {}) {
  detail::MemoryCache::of_process().clear();
  expect_trials_of(requests);
  Context context = Context::create(trial.cuda, options).value();
  world().counts.clear();
  world().armed = true;
  const Plans plans = make(context, requests);
  world().armed = false;
  Planning planning = {{}, world().counts["nvrtcCompileProgram"], world().counts["cuEventElapsedTime"]};
  for (const GemmPlan& made : plans.gemms) planning.descriptions.push_back(made.describe());
  for (const ConvPlan& made : plans.convs) planning.descriptions.push_back(made.describe());
  return planning;
}

void alike(Trial& trial) {
  // Only a budget below 2 seconds skips tiles. This plan works out the trials' results, so that they take none of
  // it.
  plan(trial, at_once, small_model(patient));
  for (const PlanOptions& options : {PlanOptions{true, 1.99}, PlanOptions{false}}) {
    const Planning alone = plan(trial, one_by_one, small_model(options));
    const Planning together = plan(trial, at_once, small_model(options));
    const bool compiles = options.measure || world().is_hopper;
    trial.require(together.descriptions.size() == 7, "a plan is missing");
    trial.require(alone.choices() == together.choices(), alone.choices() + " became " + together.choices());
    trial.require((alone.compilations > 0) == compiles && alone.compilations == together.compilations,
                  cat(alone.compilations, " compilations became ", together.compilations));
    trial.require((together.timings > 0) == options.measure, cat("there were ", together.timings, " timings"));
  }
}

void again(Trial& trial) {
  const PlanRequests once = {{}, {{Conv::problem(), patient}}};
  PlanRequests thrice = once;
  thrice.convs.resize(3, once.convs[0]);
  thrice.convs[2].options.budget_seconds = 1e6;
  const Planning some = plan(trial, at_once, thrice);
  trial.require(contains(some.descriptions[1], "as measured for an earlier plan"), some.descriptions[1]);
  trial.require(contains(some.descriptions[2], " us"), "more time was not used: " + some.descriptions[2]);

  ContextOptions with_store;
  with_store.store = trial.store;
  PlanRequests model = small_model(patient);
  model.convs.push_back({Conv::problem(), {false}});
  const Planning first = plan(trial, at_once, model, with_store), second = plan(trial, at_once, model, with_store);
  trial.require(contains(first.descriptions.back(), "from the store"), first.descriptions.back());
  trial.require(!second.compilations && !second.timings, "the store was not enough");
  for (std::size_t i = 0; i < first.descriptions.size(); ++i)
    trial.require(choices_in(first.descriptions[i]) == choices_in(second.descriptions[i]) &&
                      contains(second.descriptions[i], "from the store"),
                  first.descriptions[i] + " became " + second.descriptions[i]);
}

/// Holds each compilation that begins after the first timing, which is a twin's, until the second problem's
/// operands have come and gone.
void twins(Trial& trial) {
  static std::atomic<int> outputs_released{0};
  static std::atomic<bool> waited_in_vain{false};
  const PlanRequests requests = {{{skinny(24), patient}, {skinny(40), patient}}};
  const Planning alone = plan(trial, one_by_one, requests);
  const Strings lines = detail::split(alone.descriptions[0], "\n");
  const auto is_twin = [](const std::string& line) { return contains(line, "dot:") && !contains(line, "/any"); };
  trial.require(std::any_of(lines.begin(), lines.end(), is_twin), "no twin was timed: " + alone.descriptions[0]);

  ContextOptions options;
  const Allocator plain = callers_allocator();
  int outputs_held = 0;
  const auto is_output = [&](std::size_t bytes) {
    return bytes == skinny(24).c.bytes() || bytes == skinny(40).c.bytes();
  };
  options.allocator = {[&](std::size_t bytes) {
                         if (is_output(bytes)) trial.require(++outputs_held == 1, "two problems hold memory");
                         return plain.allocate(bytes);
                       },
                       [&](void* pointer, std::size_t bytes) {
                         if (is_output(bytes)) --outputs_held, ++outputs_released;
                         plain.release(pointer, bytes);
                       }};
  world().while_compiling = [] {
    if ((std::lock_guard(world().mutex), world().counts["cuEventElapsedTime"] == 0)) return;
    for (int turn = 0; outputs_released < 2 && !waited_in_vain; ++turn) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (turn == 60000) waited_in_vain = true;
    }
  };
  const Planning together = plan(trial, at_once, requests, options);
  trial.require(!waited_in_vain && outputs_released >= 3, "the first plan did not stand aside");
  trial.require(alone.choices() == together.choices(), alone.choices() + " became " + together.choices());
}

/// A plan by rule has one kernel, so two compilations at a time are of two plans.
void parallel(Trial& trial) {
  const std::atomic<bool>& met = await_second_compilation();
  const Planning both = plan(trial, at_once, {{{skinny(24), {false}}}, {{Conv::problem(), {false}}}});
  trial.require(met && both.compilations == 2, cat(both.compilations, " compilations did not overlap"));
}

void errors(Trial& trial) {
  Context context = Context::create(trial.cuda).value();
  const auto fails = [&](const PlanRequests& requests, ErrorCode code, const std::string& start) {
    world().counts.clear();
    world().armed = true;
    const Result<Plans> plans = create_plans(context, requests);
    world().armed = false;
    trial.require(!plans && plans.error().code() == code && detail::starts_with(plans.error().what(), start),
                  plans ? "there was no error" : plans.error().what());
  };
  PlanRequests requests = small_model({false});
  requests.convs[2].name = "block 2";
  requests.convs[2].problem.groups = 5;
  const std::string alone = ConvPlan::create(context, requests.convs[2].problem).error().what();
  fails(requests, ErrorCode::invalid_argument, "cuload: convs[2] (block 2): " + alone.substr(8));
  requests.gemms[1].options.alignment = 3;
  fails(requests, ErrorCode::invalid_argument, "cuload: gemms[1]: alignment is 3");
  trial.require(world().counts.empty(), "work began before the requests were checked");

  // By rule, only a plan that packs its weights waits for the stream.
  requests = small_model({false});
  requests.convs[1].options.weights = as<void>(Id{1} << 40);
  requests.convs[1].problem = MixedConv::problem();
  world().fault = {"cuStreamSynchronize", 0, fake::Fault::that_call_onwards};
  fails(requests, ErrorCode::vendor_call, "cuload: convs[1]: cuStreamSynchronize");
  world().fault = {};

  const Plans none = at_once(context, {}), empty = at_once(context, {{{Gemm::sized(0, 8, 8)}}});
  trial.require(none.gemms.empty() && none.convs.empty(), "plans came from no requests");
  trial.require(empty.gemms.at(0).describe() == "nothing to compute", empty.gemms.at(0).describe());
}

}  // namespace

bool tell_story_of_many_plans(const std::string& name, Trial& trial) {
  if (name == "many-alike") return alike(trial), true;
  if (name == "many-again") return again(trial), true;
  if (name == "many-twins") return twins(trial), true;
  if (name == "many-parallel") return parallel(trial), true;
  if (name == "many-errors") return errors(trial), true;
  return false;
}

}  // namespace faults

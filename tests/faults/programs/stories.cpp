// What programs do with cuload, step by step, on the fake GPU. Each is told again for every fault.
#include <cuload/load/loader/loaded_set.hpp>

#include "cast.hpp"

namespace faults {
namespace {

template <class Op, unsigned Twists>
void plan_story(Trial& trial) {
  expect_trials<Op>();
  const Caller caller;
  auto context = context_for(trial, Twists, caller);
  std::optional<typename Op::Plan> plan;
  PlanOptions options = {(Twists & measured) != 0, 1e6};
  if (Twists & weights) options.weights = caller.at(1);
  if (Twists & captured) caller.capture(true);
  make_plan<Op>(trial, *context, plan, options, Twists & weights ? "packed once" : "");
  const bool times = Twists & measured && !(Twists & captured);
  // Refusals are no reason not to store.
  trial.require(contains(trial.records.back().store, "|") == times, "the store: " + trial.records.back().store);
  trial.step("run", [&] { return enqueued(plan->run(args_of<Op>(caller))); });
  trial.step(
      "misaligned run",
      [&]() -> Result<Outcome> {
        if (const auto ok = plan->run(args_of<Op>(caller, 2)); !ok) return ok.error();
        return Outcome{world().work, plan->describe()};
      },
      Leeway::keeps_detour);
  if (Twists & captured) caller.capture(false);
  {
    const Caller other;
    trial.step("run elsewhere", [&] {
      return enqueued(plan->run(args_of<Op>(caller), {other.queue(), other.at(4), 1 << 16}));
    });
    // cuload waits for another stream only before the caller's allocator gets packed weights back.
    if (!(Twists & allocator && Twists & weights)) world().wait(other.stream);
    drop(trial, "drop the plan", plan);
  }
  if (Twists == by_rule) make_plan<Op>(trial, *context, plan, options);  // with the other stream gone
  drop(trial, "drop the Context", context);
  drop(trial, "drop all", plan);
}

/// One plan is measured, so that the store has it or not, and the others are made beside it by rule.
void many_plans_story(Trial& trial) {
  expect_trials<OddGemm>();
  const Caller caller;
  auto context = context_for(trial, allocator, caller);
  const PlanRequests requests = {{{OddGemm::problem(), {true, 1e6}}, {Gemm::problem(), {false}}},
                                 {{Conv::problem(), {false}}}};
  std::optional<Plans> plans;
  trial.step("create", [&]() -> Result<Outcome> {
    if (auto made = keep(plans, create_plans(*context, requests)); !made) return made;
    const std::string description =
        detail::join({plans->gemms[0].describe(), plans->gemms[1].describe(), plans->convs[0].describe()}, "\n");
    return Outcome{choices_in(description), description};
  });
  trial.step("run", [&] { return enqueued(plans->convs[0].run(args_of<Conv>(caller))); });
  drop(trial, "drop the Context", context);
  drop(trial, "drop the plans", plans);
}

template <class Op, unsigned Twists>
void call_story(Trial& trial) {
  expect_trials<Op>();
  const Caller caller;
  auto context = context_for(trial, Twists, caller);
  const auto call = [&] { return enqueued(Op::call(*context, Op::problem(), args_of<Op>(caller))); };
  trial.step("first call", call, Leeway::silence);
  trial.step("second call", call);
  if (Twists & captured) {
    caller.capture(true);
    trial.step("captured call", call);
    caller.capture(false);
  }
  drop(trial, "drop the Context", context);
}

template <unsigned Twists>
void buffer_story(Trial& trial) {
  std::optional<Context> context;
  std::optional<Buffer> buffer, second;
  ContextOptions options;
  if (Twists & allocator) options.allocator = callers_allocator();
  char text[4] = {};
  trial.step("probe", [&]() -> Result<Outcome> {
    const auto devices = probe(trial.cuda);
    if (!devices) return devices.error();
    return Outcome{devices->at(0).name};
  });
  trial.step("create", [&] { return keep(context, Context::create(trial.cuda, options)); });
  trial.step("allocate", [&] { return keep(buffer, context->allocate(8)); });
  trial.step("allocate again", [&] { return keep(second, context->allocate(8)); });
  trial.step("upload", [&] { return enqueued(buffer->upload("abc", 4, 4)); });
  trial.step("download", [&] { return enqueued(buffer->download(text, 4, 4)); });
  trial.require(text == std::string("abc"), "the copy differs");
  drop(trial, "drop a buffer", second);
  trial.step("synchronize", [&] { return enqueued(context->synchronize()); });
  drop(trial, "drop the Context", context);
  drop(trial, "drop the last buffer", buffer);
}

template <unsigned Twists>
void kernel_story(Trial& trial) {
  const Caller caller;
  auto context = context_for(trial, Twists, caller);
  std::optional<Kernel> kernel;
  KernelOptions options;
  options.starts_early = Twists & captured;
  if (Twists & captured) caller.capture(true);
  trial.step("compile", [&] { return keep(kernel, Kernel::compile(*context, "source", "name", options)); });
  const auto launch = [&](const char* name, const LaunchOptions& how) {
    trial.step(name, [&] { return enqueued(kernel->launch(how, caller.at(0), 1)); });
    trial.require(trial.records.back().result == "kernel ", "it enqueued: " + trial.records.back().result);
  };
  launch("launch", {{2}, {32}});
  launch("launch with shared memory", {{2}, {32}, 100 << 10});
  if (world().is_hopper) {
    launch("launch in clusters", {{2}, {32}, 0, {}, Extent{2}});
    trial.require(!kernel->launch({{2}, {32}}, caller.at(0)), "an argument too few was taken");
    trial.require(!kernel->launch({{16, 16}, {32}, 0, {}, Extent{4, 4}}, caller.at(0), 1),
                  "a cluster of 16 was taken");
  }
  if (Twists & captured) caller.capture(false);
  drop(trial, "drop the Context", context);
  launch("launch without the Context", {{2}, {32}});
  drop(trial, "drop the kernel", kernel);
}

void load_story(Trial& trial) {
  // Equal loads share one set, whose libraries are asked only once.
  static int serial = 100000;
  Options options;
  options.paths = {detail::cat(trial.store, ++serial)};
  trial.step(
      "load",
      [&]() -> Result<Outcome> {
        // Out of sight of this machine's driver, which would take the place of a fake one that fails.
        detail::Process process = detail::current_process(true);
        process.system_root = trial.store;
        const auto cuda = detail::LoadedSet::load(options, process);
        if (!cuda) return cuda.error();
        if (const auto devices = probe(*cuda); !devices) return devices.error();
        Outcome outcome;
        for (const Library library : {Library::cudart, Library::cublaslt, Library::cudnn, Library::nvrtc}) {
          const auto info = cuda->info(library);
          if (!info) return info.error();
          outcome.result += info->version.text() + " ";
        }
        return outcome;
      },
      Leeway::message_only);
}

}  // namespace

const std::vector<Story>& stories() {
  static const std::vector<Story> all = {
      {"load", load_story},
      {"buffers", buffer_story<by_rule>},
      {"buffers-allocator", buffer_story<allocator>},
      {"kernel", kernel_story<by_rule>},
      {"kernel-captured", kernel_story<captured>},
      {"gemm-rule", plan_story<Gemm, by_rule>},
      {"gemm-measured", plan_story<Gemm, measured>},
      {"gemm-range", plan_story<GemmRange, measured | allocator>},
      {"gemm-weights", plan_story<OddGemm, measured | weights | allocator>},
      {"gemm-captured", plan_story<Gemm, measured | captured | allocator>},
      {"gemm-call", call_story<Gemm, captured | allocator>},
      {"gemm-call-measured", call_story<Gemm, measured>},
      {"conv-rule", plan_story<Conv, by_rule>},
      {"conv-measured", plan_story<Conv, measured>},
      {"conv-weights", plan_story<MixedConv, measured | weights | allocator>},
      {"conv-captured", plan_story<Conv, captured>},
      {"conv-call", call_story<Conv, captured>},
      {"many-plans", many_plans_story},
  };
  return all;
}

}  // namespace faults

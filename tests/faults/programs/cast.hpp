// What the stories share: a caller with a stream and memory of its own, small problems, and their common steps.
#pragma once

#include <atomic>
#include <cstring>
#include <cuload/base/text.hpp>
#include <thread>

#include "trial.hpp"

namespace faults {

using namespace cuload;
using detail::contains;
using fake::Id;
using fake::world;

template <class T>
T* as(Id id) {
  return reinterpret_cast<T*>(id);  // NOLINT(performance-no-int-to-ptr)
}

/// The caller's own stream and device memory.
struct Caller {
  Id stream = world().create("stream"), memory = world().allocate(5 << 16);

  Caller() = default;
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() {
    world().destroy(stream, "stream");
    world().release(memory);
  }

  [[nodiscard]] Stream queue() const { return as<CUstream_st>(stream); }
  [[nodiscard]] void* at(Id index, Id shift = 0) const { return as<void>(memory + (index << 16) + shift); }
  void capture(bool on) const {
    Id& graph = world().live[stream].capture;
    if (!on) world().destroy(graph, "graph");
    graph = on ? world().create("graph") : 0;
  }
};

inline Allocator callers_allocator() {
  return {[](std::size_t bytes) {
            const fake::Call call("allocator", Library::none, fake::bound);
            return call.status ? nullptr : as<void>(world().allocate(bytes));
          },
          [](void* pointer, std::size_t bytes) {
            const fake::Call call("release", Library::none, fake::bound | fake::undoing);
            const auto address = reinterpret_cast<Id>(pointer);
            if (world().find(address, "memory").number != static_cast<std::int64_t>(bytes))
              world().complain("not the size that was allocated");
            for (const auto& [id, object] : world().live)
              if (object.kind == "stream" && object.awaited < object.time && !world().struck)
                world().complain("work may still be using it");
            world().release(address);
          }};
}

struct Gemm {
  using Plan = GemmPlan;
  static GemmProblem sized(std::int64_t m, std::int64_t n, std::int64_t k) {
    return {Layout::packed(Type::f16, {m, k}),
            Layout::packed(Type::f16, {n, k}).transposed(),
            Layout::packed(Type::f16, {m, n}),
            1,
            0,
            true,
            Activation::gelu};
  }
  static GemmProblem problem() { return sized(72, 64, 64); }
  static GemmArgs args(const void* a, const void* b, void* c, const void* bias) { return {a, b, c, bias}; }
  static Result<void> solve(const GemmProblem& p, const GemmArgs& at) { return reference::gemm(p, at); }
  static std::size_t output_bytes(const GemmProblem& p) { return p.c.bytes(); }
  static Result<void> call(Context& context, const GemmProblem& p, const GemmArgs& at) {
    return gemm(context, {at.a, p.a}, {at.b, p.b}, {at.c, p.c},
                {1, 0, {at.bias, Layout::packed(Type::f16, {64})}, p.activation});
  }
};
struct OddGemm : Gemm {
  static GemmProblem problem() {
    GemmProblem odd = sized(72, 67, 64);
    odd.b = Layout::packed(Type::f16, {64, 67});
    return odd;
  }
};
struct GemmRange : Gemm {
  static GemmProblem problem() {
    GemmProblem range = sized(4, 64, 64);
    range.min_m = 2;
    return range;
  }
};

struct Conv {
  using Plan = ConvPlan;
  static ConvProblem problem() {
    return {Layout::channels_last(Type::f16, {1, 16, 6, 6}),
            Layout::channels_last(Type::f16, {16, 16, 3, 3}),
            Layout::channels_last(Type::f16, {1, 16, 6, 6}),
            1,
            1,
            1,
            1,
            true,
            Activation::relu};
  }
  static ConvArgs args(const void* x, const void* w, void* y, const void* bias) { return {x, w, y, bias}; }
  static Result<void> solve(const ConvProblem& p, const ConvArgs& at) { return reference::conv(p, at); }
  static std::size_t output_bytes(const ConvProblem& p) { return p.y.bytes(); }
  static Result<void> call(Context& context, const ConvProblem& p, const ConvArgs& at) {
    return conv(context, {at.x, p.x}, {at.w, p.w}, {at.y, p.y},
                {1, 1, 1, 1, {at.bias, Layout::packed(Type::f16, {16})}, p.activation});
  }
};
struct MixedConv : Conv {
  static ConvProblem problem() {
    ConvProblem mixed = Conv::problem();
    mixed.w = Layout::packed(Type::f16, {16, 16, 3, 3});
    return mixed;
  }
};

template <class Op>
auto args_of(const Caller& caller, Id shift = 0) {
  return Op::args(caller.at(0, shift), caller.at(1), caller.at(2), caller.at(3));
}

/// Lets candidates pass the tuner's check. Its operands are always the same, so the output is worked out once.
template <class Op>
void expect_trials() {
  world().solve = [](const void* first, const void* second, void* out, const void* bias) {
    static std::vector<char> known;
    if (known.empty()) {
      known.resize(Op::output_bytes(Op::problem()));
      Op::solve(Op::problem(), Op::args(first, second, known.data(), bias)).value();
    }
    std::memcpy(out, known.data(), known.size());
  };
}

/// Has the first compilation go on only when a second has begun, or when it is clear that none will. Returns what
/// then tells whether two have met.
inline const std::atomic<bool>& await_second_compilation() {
  static std::atomic<int> inside{0};
  static std::atomic<bool> met{false}, given_up{false};
  world().while_compiling = [] {
    if (++inside > 1) met = true;
    for (int turn = 0; !met && !given_up; ++turn) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (turn == 60000) given_up = true;
    }
    --inside;
  };
  return met;
}

/// The names of a plan's choices.
inline std::string choices_in(const std::string& description) {
  std::string names;
  for (const std::string& line : detail::split(description, "\n"))
    if (line[0] != ' ') names += line.substr(0, line.find(", ")) + ";";
  return names;
}

inline Result<Outcome> enqueued(const Result<void>& ok) {
  if (!ok) return ok.error();
  return Outcome{world().work};
}

template <class T>
Result<Outcome> keep(std::optional<T>& kept, Result<T> made) {
  if (!made) return made.error();
  kept.emplace(std::move(*made));
  return Outcome();
}

template <class T>
void drop(Trial& trial, const char* name, std::optional<T>& held) {
  trial.step(
      name, [&] { return held.reset(), Outcome(); }, Leeway::silence);
}

enum Twist : unsigned { by_rule = 0, measured = 1, allocator = 2, weights = 4, captured = 8 };

/// Makes the Context before any fault: the first story has those that can strike there.
inline std::optional<Context> context_for(Trial& trial, unsigned twists, const Caller& caller) {
  ContextOptions options;
  if (twists & captured) options.stream = caller.queue();
  if (twists & allocator) options.allocator = callers_allocator();
  options.measure_calls = twists & measured;
  options.store = trial.store;
  return Context::create(trial.cuda, options).value();
}

template <class Op>
void make_plan(Trial& trial, Context& context, std::optional<typename Op::Plan>& plan, const PlanOptions& options,
               const char* must_say = "") {
  std::string description;
  trial.step("create", [&]() -> Result<Outcome> {
    if (auto made = keep(plan, Op::Plan::create(context, Op::problem(), options)); !made) return made;
    description = plan->describe();
    return Outcome{choices_in(description), description};
  });
  trial.require(contains(description, must_say), detail::cat("no '", must_say, "' in: ", description));
}

}  // namespace faults

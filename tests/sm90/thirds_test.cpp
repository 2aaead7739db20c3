// f32 from bf16 products may stand in for plain f32 only while it is as accurate, and treats the ends of the range
// alike.
#include <cuload/compute/program/builder.hpp>
#include <cuload/runtime/context_state.hpp>

#include "drawn.hpp"
#include "support/gpu.hpp"
#include "support/products.hpp"
#include "support/sweep.hpp"

using namespace hopper_test;

namespace {

using Floats = std::vector<float>;
using Limits = std::numeric_limits<float>;

Floats floats_of(const test::Bytes& bytes) {
  Floats values(bytes.size() / 4);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// Runs the first of each strategy's candidates for a problem without an epilogue.
class ThirdsBench {
 public:
  ThirdsBench()
      : context_(test::make_context()),
        jit_(Access::state(context_)->resources->jit),
        scope_(*jit_.device),
        queue_(jit_.compiler_or_null()) {}

  [[nodiscard]] bool has_wgmma() const { return jit_.target().has_wgmma; }

  /// By strategy.
  std::map<std::string, Floats> results(const Task& task, const Floats& first, const Floats& second) {
    const Target target = jit_.target();
    ProgramBuilder builder(jit_, queue_, task, target, std::int64_t{1} << 30);
    test::Guarded x = upload(first), w = upload(second), out(context_, task.operand(Role::out).bytes);
    std::map<std::string, Floats> all;
    for (const Program& program : task.offer(target)) {
      const std::string strategy = test::strategy_of(program);
      if (all.count(strategy) || !(is_wgmma(program) || strategy == "cublaslt" || strategy == "cudnn")) continue;
      const Executable executable = std::move(builder.prepare(program).value().value());
      const test::Guarded workspace(context_, static_cast<std::size_t>(executable.workspace_bytes));
      Pointers pointers = pointers_in_role_order(x.data(), w.data(), out.data());
      pointers[Role::workspace] = workspace.data();
      out.write(test::Bytes(task.operand(Role::out).bytes));
      executable.enqueue(pointers, context_.stream()).value();
      all[strategy] = floats_of(out.read());
    }
    return all;
  }

 private:
  test::Guarded upload(const Floats& values) {
    test::Bytes bytes(4 * values.size());
    std::memcpy(bytes.data(), values.data(), bytes.size());
    test::Guarded memory(context_, bytes.size());
    memory.write(bytes);
    return memory;
  }

  Context context_;
  Jit& jit_;
  Device::SetupScope scope_;
  CompileQueue queue_;
};

template <class Problem>
Task task_for(const Problem& problem) {
  const auto work = validate(problem).value();
  return tasks_of(work, operands_of(problem, work))[0];
}

Task planar_task(std::int64_t images, std::int64_t channels, std::int64_t side, std::int64_t filters,
                 std::int64_t taps, std::int64_t groups = 1) {
  ConvProblem problem = {Layout::packed(Type::f32, {images, channels, side, side}),
                         Layout::packed(Type::f32, {filters, channels / groups, taps, taps}),
                         {},
                         1,
                         taps / 2,
                         1,
                         groups};
  problem.y = conv_output(problem).value();
  return task_for(problem);
}

/// With "cancelling", all numbers are near 1, and those of the second operand take turns in their sign.
Floats drawn_numbers(std::string_view kind, const Task& task, Role role) {
  std::mt19937 random(static_cast<unsigned>(role) + 1);
  Floats values(task.operand(role).bytes / 4);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double even = static_cast<double>(random()) * 0x1p-32, sign = role == Role::second && i % 2 ? -1 : 1;
    const int scale = kind == "widely scaled" ? static_cast<int>(random() % 41) - 20 : 0;
    values[i] = static_cast<float>(kind == "same sign"    ? even
                                   : kind == "cancelling" ? sign * (1 + even / 64)
                                                          : std::ldexp(2 * even - 1, scale));
  }
  return values;
}

}  // namespace

TEST_CASE("gpu: f32 from thirds errs no more against f64 than the vendor's f32") {
  NEEDS_GPU();
  ThirdsBench bench;
  if (!bench.has_wgmma()) SKIP("needs a GPU of compute 9.0 and NVRTC 12.1 or later");
  for (const Task& task :
       {task_for(test::linear_layer(Type::f32, 4096, 384, 64)),
        task_for(test::linear_layer(Type::f32, 2048, 512, 128)),
        task_for(test::linear_layer(Type::f32, 384, 768, 768)),
        task_for(test::linear_layer(Type::f32, 384, 768, 3072)),
        task_for(test::linear_layer(Type::f32, 512, 4096, 14336)),
        task_for(test::linear_layer(Type::f32, 64, 64, 4096)), planar_task(8, 64, 56, 256, 1),
        planar_task(8, 64, 56, 64, 3), planar_task(8, 512, 7, 512, 3), planar_task(1, 2048, 7, 512, 1),
        planar_task(2, 8, 64, 64, 3), planar_task(8, 408, 14, 408, 3, 17)})
    for (const char* kind : {"random", "same sign", "cancelling", "widely scaled"}) {
      Floats first = drawn_numbers(kind, task, Role::first), second = drawn_numbers(kind, task, Role::second);
      const HostOperands host = {pointers_in_role_order(first.data(), second.data())};
      std::vector<Expected> exact;
      for (std::int64_t i = 0; i < 1024; ++i)
        exact.push_back(task.oracle.expect(host, task.oracle.sample(i, 1024)));
      std::map<std::string, double> errors;
      for (const auto& [strategy, result] : bench.results(task, first, second)) {
        double norm = 0, &error = errors[strategy];
        for (const Expected& one : exact) {
          error = std::hypot(error, result[static_cast<std::size_t>(one.offset)] - one.value);
          norm = std::hypot(norm, one.value);
        }
        error /= norm;
      }
      const double vendor = errors.extract(task.uses_cudnn ? "cudnn" : "cublaslt").mapped();
      REQUIRE(!errors.empty());
      for (const auto& [strategy, error] : errors) {
        std::printf("%.2e against the vendor's %.2e: %s, %s, %.60s\n", error, vendor, strategy.c_str(), kind,
                    task.key.c_str());
        CHECK(error <= vendor);
      }
    }
}

TEST_CASE("gpu: f32 from thirds gives infinities, NaN, subnormals and the largest numbers as plain f32 does") {
  NEEDS_GPU();
  ThirdsBench bench;
  if (!bench.has_wgmma()) SKIP("needs a GPU of compute 9.0 and NVRTC 12.1 or later");
  const float most = Limits::max(), infinity = Limits::infinity(), least = Limits::denorm_min();
  const Floats ends = {0,
                       1,
                       -1,
                       0.3F,
                       most,
                       -most,
                       most / 3,
                       0x1.234568p100F,
                       1e20F,
                       -3e12F,
                       infinity,
                       -infinity,
                       least,
                       -77 * least,
                       Limits::min(),
                       Limits::min() / 3,
                       3e-33F,
                       1e-20F,
                       Limits::quiet_NaN()};
  // Pixel p and filter f meet in channel 5 with each pair of these, and in channel 40 the pixel adds its first
  // again or takes it away.
  constexpr std::size_t side = 8, pixels = side * side, channels = 64, filters = 64;
  Floats x(channels * pixels), w(filters * channels);
  for (std::size_t i = 0; i < 3 * ends.size(); ++i) {
    const float value = ends[i % ends.size()];
    x[5 * pixels + i] = w[i * channels + 5] = w[i * channels + 40] = value;
    x[40 * pixels + i] = i < ends.size() ? 0 : i < 2 * ends.size() ? value : -value;
  }
  for (const auto& found : bench.results(planar_task(1, channels, side, filters, 1), x, w)) {
    const auto& [strategy, result] = found;
    if (strategy == "cudnn") continue;
    Strings wrong;
    for (std::size_t f = 0; f < filters; ++f)
      for (std::size_t p = 0; p < pixels; ++p) {
        float plain = 0;
        for (std::size_t c = 0; c < channels; ++c) plain = std::fma(x[c * pixels + p], w[f * channels + c], plain);
        const float actual = result[f * pixels + p], product = std::fabs(x[5 * pixels + p] * w[f * channels + 5]);
        const bool is_close = std::isfinite(plain) && std::fabs(actual - plain) <= 0x1p-21F * product + 2 * least;
        if (!is_close && actual != plain && !(std::isnan(actual) && std::isnan(plain)) && wrong.size() < 8)
          wrong.push_back(cat("pixel ", p, ", filter ", f, ": ", actual, " for ", plain));
      }
    INFO(found.first);
    CHECK(join(wrong, "\n") == "");
  }
}

TEST_CASE("gpu: f32 from thirds sums again what an infinity or a large number reaches, at every tap") {
  NEEDS_GPU();
  ThirdsBench bench;
  if (!bench.has_wgmma()) SKIP("needs a GPU of compute 9.0 and NVRTC 12.1 or later");
  for (const Task& task : {planar_task(3, 40, 13, 72, 3), planar_task(5, 96, 6, 40, 1),
                           task_for(test::linear_layer(Type::f32, 300, 200, 100))}) {
    Floats x = drawn_numbers("random", task, Role::first), w = drawn_numbers("random", task, Role::second);
    for (std::size_t i = 0; i < x.size(); i += 997) x[i] = i % 3 ? 1e35F : Limits::infinity();
    const HostOperands host = {pointers_in_role_order(x.data(), w.data())};
    for (const auto& found : bench.results(task, x, w)) {
      const auto& [strategy, result] = found;
      if (!contains(strategy, "wgmma")) continue;
      std::int64_t wrong = 0, large = 0;
      for (std::int64_t i = 0; i < task.oracle.count(); ++i) {
        const Expected one = task.oracle.expect(host, i);
        wrong += !one.accepts(result[static_cast<std::size_t>(one.offset)]);
        large += std::isfinite(one.value) && std::fabs(one.value) > 1e30;
      }
      INFO(found.first, " for ", task.key);
      CHECK(wrong == 0);
      CHECK(large > 100);
    }
  }
}

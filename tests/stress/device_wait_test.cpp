// One thread plans while another waits for the whole device. A capture of cuload's own would crash the driver here.
#include <atomic>
#include <thread>

#include "support/gpu.hpp"

using namespace cuload;

namespace {

/// Empty if a plan and a one-call product of this new shape both compute it.
std::string plan_and_multiply(Context& context, std::int64_t m, bool measure) {
  const auto problem_of = [](std::int64_t rows) {
    return GemmProblem{Layout::packed(Type::f16, {rows, 512}), Layout::packed(Type::f16, {512, 512}),
                       Layout::packed(Type::f16, {rows, 512})};
  };
  const GemmProblem planned = problem_of(m), called = problem_of(m + 1);
  const test::Case first(planned), second(called);
  test::OnDevice for_plan(context, first), for_call(context, second);
  GemmPlan::create(context, planned, {measure, 0.1}).value().run(for_plan.gemm_args()).value();
  const GemmArgs at = for_call.gemm_args();
  gemm(context, {at.a, called.a}, {at.b, called.b}, {at.c, called.c}).value();
  return for_plan.fault() + for_call.fault();
}

}  // namespace

TEST_CASE("gpu: another thread may wait for the device while plans are made") {
  NEEDS_GPU();
  const cudart::Table& runtime = test::gpu_libraries()->cudart();
  std::atomic<bool> done{false};
  int waits = 0, failures = 0;
  std::thread waiter([&] {
    for (; !done; ++waits) {
      failures += runtime.cudaDeviceSynchronize().value != 0;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  std::string faults;
  CHECK_NOTHROW([&] {
    for (const bool measure : {false, true}) {
      ContextOptions options;
      options.measure_calls = measure;
      Context context = test::make_context(options);
      for (std::int64_t m = 1; m < 16; m += 2) faults += plan_and_multiply(context, m, measure);
    }
  }());
  done = true;
  waiter.join();
  CHECK(faults == "");
  CHECK(waits > 0);
  CHECK(failures == 0);
}

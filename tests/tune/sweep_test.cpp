// The candidates of seeded random problems against the reference: restatements on the host, and all on a GPU.
// TEST_SWEEP_PROBLEMS and TEST_SWEEP_FIRST make either a longer run. TEST_SWEEP_OWN=1 leaves out the candidates
// that call a vendor's library, for tools that cannot run those. TEST_SWEEP_ONLY=planar,window keeps to those
// strategies.
#include <cuload/compute/gemm/restate.hpp>
#include <cuload/compute/program/builder.hpp>
#include <cuload/runtime/context_state.hpp>
#include <set>

#include "support/gpu.hpp"
#include "support/spawn.hpp"
#include "support/sweep.hpp"

using namespace cuload;
using namespace cuload::detail;
using test::strategy_of;

namespace {

constexpr std::int64_t host_budget = 60000, gpu_budget = 2000000;
/// How many seeds a sweep looks through for the strategies that its first problems missed.
constexpr unsigned most_seeds = 3000;

using Names = std::set<std::string>;

bool is_wanted(const std::string& strategy) {
  static const Strings only = split(test::own_environment()["TEST_SWEEP_ONLY"], ",");
  return only.empty() || has_item(only, strategy);
}

/// Calls `visit` with each problem and its programs, and then with later ones for as long as a strategy is
/// `missing`. `visit` takes a strategy out of that once it has run.
template <class Visit>
void sweep(unsigned usual, std::int64_t budget, const Target& machine, const Names& missing, Visit visit) {
  const unsigned first = test::sweep_size("TEST_SWEEP_FIRST", 0),
                 count = test::sweep_size("TEST_SWEEP_PROBLEMS", usual);
  for (unsigned i = 0; i < count || (i < most_seeds && !missing.empty()); ++i) {
    const test::SweepProblem problem(first + i, budget, machine);
    Programs programs;
    for (const Program& program : problem.programs)
      if (i < count ? is_wanted(strategy_of(program)) : missing.count(strategy_of(program)) > 0)
        programs.push_back(program);
    INFO(problem.description);
    if (!programs.empty()) visit(problem, programs);
  }
  CHECK(join(Strings(missing.begin(), missing.end()), " ") == "");
}

Names all_strategies(const Target& machine) {
  Names names;
  for (const test::ListedStrategy& strategy : test::strategies)
    if (strategy.suits(machine)) names.insert(strategy.name);
  return names;
}

std::string counts_text(const std::map<std::string, int>& counts) {
  std::string text;
  for (const auto& [name, count] : counts) text += cat(" ", name, "=", count);
  return text;
}

/// The strategies that this machine can run, with or without the vendor's libraries.
Names strategies_for(Device& device, const Target& machine, bool only_own) {
  Names names;
  for (const test::ListedStrategy& strategy : test::strategies) {
    const bool has_vendor =
        strategy.vendor == Library::none ||
        (!only_own && (strategy.vendor == Library::cudnn ? static_cast<bool>(device.set.cudnn())
                                                         : static_cast<bool>(device.set.cublaslt())));
    if (has_vendor && strategy.suits(machine) && is_wanted(strategy.name)) names.insert(strategy.name);
  }
  return names;
}

/// Forces the candidates on the GPU. With `only_compiled`, just those that have a kernel from NVRTC.
void sweep_on_gpu(Context& context, Jit& jit, const Target& machine, unsigned usual, bool only_compiled) {
  unsigned variety = 0;
  std::map<std::string, int> ran, refused;
  const bool only_own = test::sweep_size("TEST_SWEEP_OWN", 0) != 0;
  Names missing = strategies_for(*jit.device, machine, only_own);
  for (const test::ListedStrategy& strategy : test::strategies)
    if (only_compiled && !strategy.needs_nvrtc) missing.erase(strategy.name);
  sweep(usual, gpu_budget, machine, missing, [&](const test::SweepProblem& drawn, const Programs& programs) {
    const Target& target = drawn.target;
    const test::Case problem = drawn.with_operands();
    test::OnDevice memory(context, problem, target.alignment == 1);
    CompileQueue queue(jit.compiler_or_null());
    ProgramBuilder builder(jit, queue, problem.task, target, std::numeric_limits<std::int64_t>::max());
    const auto own = [&](const Step& step) { return kernel_of(step, target).has_value(); };
    Programs candidates;
    bool has_tile = false;
    for (Program& program : list_candidates(programs)) {
      if (only_own && !std::all_of(program.steps.begin(), program.steps.end(), own)) continue;
      if (only_compiled && (program.choice > 0 || !builder.needs_compiler(program))) continue;
      // tests/sm90 runs the other tiles.
      if (program.estimate > 0 && std::exchange(has_tile, true)) continue;
      program.fixes_sizes = !target.any_size && test::can_fix_sizes(program.steps.back()) && variety++ % 2;
      candidates.push_back(std::move(program));
    }
    for (const Program& program : candidates) builder.compile(program);
    for (const Program& program : candidates) {
      INFO(program.name);
      const auto prepared = builder.prepare(program);
      // Only a vendor's library may turn a candidate down.
      if (!prepared && prepared.error().code() != ErrorCode::unsupported &&
          prepared.error().library() != Library::cudnn && prepared.error().library() != Library::cublaslt)
        FAIL_CHECK(std::string(prepared.error().what()));
      if (!prepared) ++refused[strategy_of(program)];
      if (!prepared || !*prepared) continue;
      const Result<std::string> fault = memory.run(context, **prepared);
      if (!fault) {
        // Some of cuDNN's plans build and then refuse to run, which the tuner finds out by trying.
        if (fault.error().library() != Library::cudnn) FAIL_CHECK(std::string(fault.error().what()));
        ++refused[strategy_of(program)];
        continue;
      }
      CHECK(*fault == "");
      ++ran[strategy_of(program)];
      missing.erase(strategy_of(program));
    }
  });
  std::printf("candidates run for compute %d:%s\nturned down by the vendor:%s\n", machine.capability,
              counts_text(ran).c_str(), counts_text(refused).c_str());
}

}  // namespace

TEST_CASE("every restatement computes its problem, replayed on the host") {
  LONG_SWEEP();
  const Names listed = all_strategies(test::typical_target());
  Names missing = listed;
  sweep(600, host_budget, test::typical_target(), missing,
        [&](const test::SweepProblem& drawn, const Programs& programs) {
          const test::Case problem = drawn.with_operands();
          Names names;
          for (const Program& program : programs) {
            INFO(program.name);
            CHECK(names.insert(program.name).second);
            CHECK(listed.count(strategy_of(program)) == 1);
            missing.erase(strategy_of(program));
            // Only the vendor's default, which has a twin with its epilogue apart, may ask for one that is refused.
            for (const Step& step : program.steps)
              if (const Gemm* gemm = std::get_if<Gemm>(&step.work);
                  gemm && !step.kernel && program.name != "cublaslt" && program.name != "fold+cublaslt")
                CHECK((fuses(*gemm) || !gemm->epilogue.goes_beyond_blas()));
            // A candidate that names a kernel is for tests/kernels, which runs it.
            if (std::none_of(program.steps.begin(), program.steps.end(),
                             [](const Step& step) { return step.kernel.has_value(); }))
              CHECK(problem.fault(test::replay(program, problem)) == "");
          }
        });
}

TEST_CASE("the GPU sweep's seeds offer every strategy") {
  for (const int capability : {75, 90}) {
    INFO("compute ", capability);
    Names missing = all_strategies(test::typical_target(capability));
    sweep(0, gpu_budget, test::typical_target(capability), missing,
          [&](const test::SweepProblem&, const Programs& programs) {
            for (const Program& program : programs) missing.erase(strategy_of(program));
          });
  }
}

TEST_CASE("gpu: every candidate computes its problem, and stays inside its memory") {
  NEEDS_GPU();
  Context context = test::make_context();
  Device& device = *Access::state(context)->device;
  const Device::SetupScope scope(device);
  Jit& jit = Access::state(context)->resources->jit;
  sweep_on_gpu(context, jit, jit.target(), 40, false);
}

TEST_CASE("gpu: our kernels compute their problems as PTX for compute 7.5 and 8.0") {
  NEEDS_GPU();
  Context context = test::make_context();
  const std::shared_ptr<Device> device = Access::state(context)->device;
  const Device::SetupScope scope(*device);
  if (!device->set.nvrtc()) SKIP("needs NVRTC");
  if (device->gpu.capability < 75) SKIP("needs a GPU of compute 7.5 or later");
  for (const int capability : {75, 80}) {
    if (capability > device->gpu.capability) continue;
    INFO("compute ", capability);
    Jit jit(device, DiskCache(), true, capability);
    const auto empty = jit.compiler().value()->compile({"extern \"C\" __global__ void empty() {}", "empty"});
    REQUIRE(contains(empty.value()->image, cat(".target sm_", capability)));
    Target machine = jit.target();
    machine.shared_bytes = std::min(machine.shared_bytes, test::typical_target(capability).shared_bytes);
    sweep_on_gpu(context, jit, machine, 24, true);
  }
}

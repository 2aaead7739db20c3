// Every candidate of seeded random problems against the reference: replayed on the host, and forced on a GPU.
// TEST_SWEEP_PROBLEMS and TEST_SWEEP_FIRST make either a longer run. TEST_SWEEP_OWN=1 leaves out the candidates
// that call a vendor's library, for tools that cannot run those.
#include <cuload/gemm/restate.hpp>
#include <cuload/plan/context_state.hpp>
#include <cuload/program/builder.hpp>
#include <set>

#include "support/gpu.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// Calls `visit` with each problem, and what its candidates are told about it.
template <class Visit>
void sweep(unsigned usual, std::int64_t budget, Target target, Visit visit) {
  const unsigned first = test::sweep_size("TEST_SWEEP_FIRST", 0),
                 count = test::sweep_size("TEST_SWEEP_PROBLEMS", usual);
  const bool has_nvrtc = target.has_nvrtc;
  for (unsigned seed = first; seed < first + count; ++seed) {
    test::Problems problems(seed, budget);
    const test::Case problem =
        seed % 2 ? test::Case(problems.conv(), seed) : test::Case(problems.gemm(), seed, seed / 2);
    target.alignment = problems.one_in(8) ? 1 : 16;
    target.constant_second = problems.one_in(4);
    target.has_cudnn = !problems.one_in(3);
    target.has_nvrtc = has_nvrtc && !problems.one_in(8);
    target.any_size = problems.one_in(3);
    INFO("seed ", seed, ", alignment ", target.alignment, ": ", problem.task.key);
    visit(problem, target);
  }
}

std::string strategy_of(const Program& program) { return program.name.substr(0, program.name.find_first_of("#:")); }

std::string counts_text(const std::map<std::string, int>& counts) {
  std::string text;
  for (const auto& [name, count] : counts) text += cat(" ", name, "=", count);
  return text;
}

}  // namespace

TEST_CASE("every restatement computes its problem, replayed on the host") {
  std::map<std::string, int> replayed;
  sweep(600, 60000, test::typical_target(), [&](const test::Case& problem, const Target& target) {
    std::set<std::string> names;
    for (const Program& program : problem.task.offer(target)) {
      INFO(program.name);
      CHECK(names.insert(program.name).second);
      // Only the vendor's default, which has a twin with its epilogue apart, may ask for one that is refused.
      for (const Step& step : program.steps)
        if (const Gemm* gemm = std::get_if<Gemm>(&step.work);
            gemm && !step.kernel && program.name != "cublaslt" && program.name != "fold+cublaslt")
          CHECK((fuses(*gemm) || !has_bias_or_activation(*gemm)));
      CHECK(problem.fault(test::replay(program, problem)) == "");
      ++replayed[strategy_of(program)];
    }
  });
  INFO(counts_text(replayed));
  for (const char* strategy : {"cublaslt",
                               "cublaslt+epilogue",
                               "cudnn",
                               "cudnn+epilogue",
                               "repack+cudnn",
                               "direct",
                               "tiled",
                               "widen",
                               "widen+cudnn",
                               "fold+cublaslt",
                               "pad",
                               "pad+split-n",
                               "swap",
                               "split-k",
                               "split-f32",
                               "dot",
                               "axpy",
                               "gemm",
                               "im2col+gemm",
                               "pad-channels+cudnn",
                               "channels-last+cudnn",
                               "space-to-depth+cudnn",
                               "depthwise",
                               "window",
                               "implicit"})
    CHECK(replayed[strategy] > 0);
}

TEST_CASE("gpu: every candidate computes its problem, and stays inside its memory") {
  NEEDS_GPU();
  Context context = test::make_context();
  Device& device = *Access::state(context)->device;
  const Device::SetupScope scope(device);
  Jit& jit = Access::state(context)->resources->jit;
  unsigned variety = 0;
  std::map<std::string, int> ran, refused;
  const bool only_own = test::sweep_size("TEST_SWEEP_OWN", 0) != 0;
  Target machine = device.target;
  machine.has_nvrtc = static_cast<bool>(device.set.nvrtc());
  sweep(40, 2000000, machine, [&](const test::Case& problem, const Target& target) {
    test::OnDevice memory(context, problem, target.alignment == 1);
    CompileQueue queue(jit.compiler_or_null());
    ProgramBuilder builder(jit, queue, problem.task, target, std::numeric_limits<std::int64_t>::max());
    Programs candidates = list_candidates(problem.task.offer(target));
    for (Program& program : candidates) program.fixes_sizes = !target.any_size && variety++ % 2;
    for (const Program& program : candidates) builder.compile(program);
    for (const Program& program : candidates) {
      INFO(program.name);
      const auto own = [&](const Step& step) { return kernel_of(step, target).has_value(); };
      if (only_own && !std::all_of(program.steps.begin(), program.steps.end(), own)) continue;
      const auto prepared = builder.prepare(program);
      // Only a vendor's library may turn a candidate down.
      if (!prepared && prepared.error().code() != ErrorCode::unsupported &&
          prepared.error().library() != Library::cudnn && prepared.error().library() != Library::cublaslt)
        FAIL_CHECK(std::string(prepared.error().what()));
      if (!prepared) ++refused[strategy_of(program)];
      if (!prepared || !*prepared) continue;
      const Executable& executable = **prepared;
      const test::Guarded workspace(context, static_cast<std::size_t>(executable.workspace_bytes));
      const test::Guarded packed(context, static_cast<std::size_t>(executable.packed_bytes));
      Pointers pointers;
      for (std::size_t role = 0; role < caller_roles; ++role) pointers.of[role] = memory[static_cast<Role>(role)];
      pointers[Role::workspace] = workspace.data();
      pointers[Role::packed] = packed.data();
      pointers.rows = problem.rows;
      Result<void> enqueued = executable.pack(pointers, context.stream());
      if (enqueued) enqueued = executable.enqueue(pointers, context.stream());
      if (!enqueued) {
        // Some of cuDNN's plans build and then refuse to run, which the tuner finds out by trying.
        if (enqueued.error().library() != Library::cudnn) FAIL_CHECK(std::string(enqueued.error().what()));
        ++refused[strategy_of(program)];
        memory.upload(Role::out);
        continue;
      }
      CHECK(memory.fault() == "");
      CHECK((workspace.intact() && packed.intact()));
      ++ran[strategy_of(program)];
    }
  });
  std::printf("candidates run:%s\nturned down by the vendor:%s\n", counts_text(ran).c_str(),
              counts_text(refused).c_str());
  CHECK(ran["direct"] > 0);
  if (machine.has_nvrtc) CHECK(ran["tiled"] > 0);
}

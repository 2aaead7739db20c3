// Plans by rule whose vendor builds them and then refuses to run them.
#include <climits>

#include "cast.hpp"

namespace faults {
namespace {

/// Far enough apart for any size. The fake GPU does not touch them.
constexpr Id first_input = Id{1} << 40, second_input = Id{2} << 40, output = Id{3} << 40, bias = Id{4} << 40;

bool has_output(const std::vector<Id>& addresses) {
  return std::any_of(addresses.begin(), addresses.end(), [](Id address) { return address >> 40 == output >> 40; });
}

/// Refuses each vendor's call of the first run: alone, and with all that follow it. Had anything written the output
/// by then, the next candidate would add beta times that.
template <class Op, class Problem>
void refuse(Trial& trial, const Problem& problem, const char* choice, Id shift = 0, bool binds = false) {
  Context context = Context::create(trial.cuda).value();
  PlanOptions options = {false};
  if (binds) options.weights = as<void>(second_input);
  const auto args = Op::args(as<void>(first_input + shift), as<void>(second_input), as<void>(output),
                             problem.bias ? as<void>(bias) : nullptr);
  const auto run = [&](typename Op::Plan& plan, int first_refused, int last_refused) {
    world().vendor_runs = 0;
    world().first_refused_run = first_refused;
    world().last_refused_run = last_refused;
    world().outputs = world().outputs_at_refusal = {};
    const Result<void> ok = plan.run(args);
    const std::string what =
        detail::cat(", with calls ", first_refused, " to ", last_refused, " refused: ", plan.describe());
    trial.require(ok && has_output(world().outputs), "nothing wrote the output" + what);
    trial.require(!has_output(world().outputs_at_refusal), "the output was written before a refusal" + what);
    return world().vendor_runs;
  };
  auto accepted = Op::Plan::create(context, problem, options).value();
  const int calls = run(accepted, -1, -1);
  trial.require(calls > 0 && contains(accepted.describe(), choice), "the rules chose " + accepted.describe());
  for (int call = 0; call < calls; ++call)
    for (const int last : {call, INT_MAX}) {
      auto plan = Op::Plan::create(context, problem, options).value();
      run(plan, call, last);
      const std::string settled = plan.describe();
      trial.require(contains(settled, "ruled out at its first run"), "it keeps quiet: " + settled);
      const int later = last == INT_MAX ? run(plan, 0, INT_MAX) : run(plan, -1, -1);
      trial.require(plan.describe() == settled && (last != INT_MAX || later <= call),
                    "a later run changed its mind: " + plan.describe());
    }
}

}  // namespace

void refuse_first_runs(Trial& trial) {
  for (const double beta : {0.0, 0.5}) {
    const auto with_beta = [&](GemmProblem problem) { return problem.beta = beta, problem; };
    refuse<Gemm>(trial, with_beta(Gemm::problem()), "cublaslt#0");
    refuse<Gemm>(trial, with_beta(Gemm::problem()), "less aligned", 2);
    refuse<Gemm>(trial, with_beta(Gemm::sized(256, 257, 256)), "pad+split-n#0");
    refuse<Gemm>(trial, with_beta(Gemm::sized(256, 257, 259)), "packed once", 0, true);
  }
  refuse<Conv>(trial, Conv::problem(), "cudnn");
  refuse<Conv>(trial, MixedConv::problem(), "packed once", 0, true);
}

}  // namespace faults

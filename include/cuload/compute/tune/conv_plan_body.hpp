// The bodies of what this folder's plan.hpp declares.
#pragma once

#include "../rules/conv.hpp"
#include "conv_plan.hpp"
#include "one_call.hpp"

namespace cuload { inline namespace v1 {
namespace detail {

/// Checks the problem and the options.
inline Result<std::vector<Task>> tasks_for_plan(const ConvProblem& problem, const PlanOptions& options) {
  const auto work = validate(problem);
  if (!work) return work.error();
  if (options.weights && problem.direction == Direction::backward_filter)
    return invalid("weights was given, but a backward-filter convolution does not read w");
  return with_checked_options(tasks_of(*work, operands_of(problem, *work)), options);
}

}  // namespace detail

CULOAD_DETAIL_BODY Result<ConvPlan> ConvPlan::create(Context& context, const ConvProblem& problem,
                                                     const PlanOptions& options) {
  auto tasks = detail::tasks_for_plan(problem, options);
  if (!tasks) return tasks.error();
  const auto plan =
      detail::PlanBuilder::build(detail::Access::state(context)->resources, std::move(*tasks), options);
  if (!plan) return plan.error();
  (*plan)->direction = problem.direction;
  return ConvPlan(*plan);
}

CULOAD_DETAIL_BODY Result<void> ConvPlan::run(const ConvArgs& args) {
  detail::Pointers pointers = detail::pointers_of(args, state_->direction);
  return state_->run(pointers);
}

CULOAD_DETAIL_BODY Result<void> ConvPlan::run(const ConvArgs& args, const RunOn& on) {
  detail::Pointers pointers = detail::pointers_of(args, state_->direction);
  return state_->run(pointers, on);
}

CULOAD_DETAIL_BODY Result<void> conv(Context& context, const ConstDeviceView& x, const ConstDeviceView& w,
                                     const DeviceView& y, const ConvOptions& options) {
  const auto call = detail::conv_of_views(x, w, y, options);
  if (!call) return call.error();
  const auto work = detail::validate(call->first);
  if (!work) return work.error();
  const detail::Operands operands = operands_of(call->first, *work);
  return run_once(*detail::Access::state(context), work->text() + work->epilogue.scalars_text(), operands,
                  detail::pointers_of(call->second, Direction::forward), [&] { return tasks_of(*work, operands); });
}

}}  // namespace cuload::v1

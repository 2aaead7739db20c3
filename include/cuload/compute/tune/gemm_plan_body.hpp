// The bodies of what this folder's plan.hpp declares.
#pragma once

#include "../rules/gemm.hpp"
#include "gemm_plan.hpp"
#include "one_call.hpp"

namespace cuload { inline namespace v1 {
namespace detail {

/// `on` is a RunOn, or nothing.
template <class... On>
Result<void> run_gemm(Plan& plan, const GemmArgs& args, const On&... on) {
  Pointers pointers = pointers_of(args);
  if (args.m || args.rows) {
    const auto rows = plan.rows_of(args);
    if (!rows) return rows.error();
    if (*rows == 0) return {};
    pointers.rows = *rows;
  }
  return plan.run(pointers, on...);
}

/// Checks the problem and the options.
inline Result<std::vector<Task>> tasks_for_plan(const GemmProblem& problem, const PlanOptions& options) {
  const auto work = validate(problem);
  if (!work) return work.error();
  return with_checked_options(tasks_of(*work, operands_of(problem, *work)), options);
}

}  // namespace detail

CULOAD_DETAIL_BODY Result<GemmPlan> GemmPlan::create(Context& context, const GemmProblem& problem,
                                                     const PlanOptions& options) {
  auto tasks = detail::tasks_for_plan(problem, options);
  if (!tasks) return tasks.error();
  const auto plan =
      detail::PlanBuilder::build(detail::Access::state(context)->resources, std::move(*tasks), options);
  if (!plan) return plan.error();
  return GemmPlan(*plan);
}

CULOAD_DETAIL_BODY Result<void> GemmPlan::run(const GemmArgs& args) { return detail::run_gemm(*state_, args); }

CULOAD_DETAIL_BODY Result<void> GemmPlan::run(const GemmArgs& args, const RunOn& on) {
  return detail::run_gemm(*state_, args, on);
}

CULOAD_DETAIL_BODY Result<void> gemm(Context& context, const ConstDeviceView& a, const ConstDeviceView& b,
                                     const DeviceView& c, const GemmOptions& options) {
  const auto call = detail::gemm_of_views(a, b, c, options);
  if (!call) return call.error();
  const auto work = detail::validate(call->first);
  if (!work) return work.error();
  const detail::Operands operands = operands_of(call->first, *work);
  const std::string key = work->text() + work->epilogue.scalars_text();
  return run_once(*detail::Access::state(context), key, operands, detail::pointers_of(call->second),
                  [&] { return tasks_of(*work, operands); });
}

}}  // namespace cuload::v1

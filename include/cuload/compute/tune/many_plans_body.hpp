// The body of what many_plans.hpp declares.
#pragma once

#include "conv_plan_body.hpp"
#include "gemm_plan_body.hpp"
#include "many_plans.hpp"
#include "plan_scheduler.hpp"

namespace cuload { inline namespace v1 {
namespace detail {

template <class Problem>
Result<void> add_orders(const char* field, const std::vector<PlanRequest<Problem>>& requests,
                        std::vector<PlanOrder>& orders) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const PlanRequest<Problem>& request = requests[i];
    std::string title = cat(field, "[", i, "]", request.name.empty() ? "" : cat(" (", request.name, ")"));
    auto tasks = tasks_for_plan(request.problem, request.options);
    if (!tasks) return blame(title, tasks.error());
    orders.push_back({std::move(title), std::move(*tasks), request.options});
  }
  return {};
}

}  // namespace detail

CULOAD_DETAIL_BODY Result<Plans> create_plans(Context& context, const PlanRequests& requests) {
  std::vector<detail::PlanOrder> orders;
  if (const auto ok = detail::add_orders("gemms", requests.gemms, orders); !ok) return ok.error();
  if (const auto ok = detail::add_orders("convs", requests.convs, orders); !ok) return ok.error();
  const auto made = detail::PlanScheduler::build(detail::Access::state(context)->resources, std::move(orders));
  if (!made) return made.error();
  Plans plans;
  auto next = made->begin();
  while (plans.gemms.size() < requests.gemms.size()) plans.gemms.push_back(detail::Access::make<GemmPlan>(*next++));
  for (const PlanRequest<ConvProblem>& request : requests.convs) {
    (*next)->direction = request.problem.direction;
    plans.convs.push_back(detail::Access::make<ConvPlan>(*next++));
  }
  return plans;
}

}}  // namespace cuload::v1

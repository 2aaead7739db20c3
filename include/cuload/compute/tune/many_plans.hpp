// `create_plans`, which plans all of a program's problems at once. Later releases add fields at the end only.
#pragma once

#include <string>
#include <vector>

#include "conv_plan.hpp"
#include "gemm_plan.hpp"

namespace cuload { inline namespace v1 {

template <class Problem>
struct PlanRequest {
  Problem problem;
  PlanOptions options = {};
  /// What an error calls it, besides its index.
  std::string name = {};
};

struct PlanRequests {
  std::vector<PlanRequest<GemmProblem>> gemms = {};
  std::vector<PlanRequest<ConvProblem>> convs = {};
};

/// One plan for each request, at the same index.
struct Plans {
  std::vector<GemmPlan> gemms = {};
  std::vector<ConvPlan> convs = {};
};

/// Makes the plans that `create` would, but sooner: all their kernels compile side by side, and each problem is
/// timed once its own are ready. Equal problems are measured once. If one request fails there are no plans, and the
/// error names it.
Result<Plans> create_plans(Context& context, const PlanRequests& requests);

}}  // namespace cuload::v1

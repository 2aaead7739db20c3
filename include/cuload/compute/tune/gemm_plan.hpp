// GemmPlan, and one-call `gemm`.
#pragma once

#include "../../runtime/context.hpp"
#include "../problem/problems.hpp"
#include "plan_handle.hpp"

namespace cuload { inline namespace v1 {

/// The fastest way found to run one GEMM problem on one Context.
class GemmPlan : public detail::PlanHandle {
 public:
  /// Checks and times candidates on scratch memory, and keeps the fastest.
  static Result<GemmPlan> create(Context& context, const GemmProblem& problem, const PlanOptions& options = {});

  /// Only enqueues, so it can be captured in a CUDA graph. The pointers are device memory.
  Result<void> run(const GemmArgs& args);
  Result<void> run(const GemmArgs& args, const RunOn& on);

 private:
  friend struct detail::Access;
  explicit GemmPlan(std::shared_ptr<detail::Plan> state) noexcept : PlanHandle(std::move(state)) {}
};

/// Enqueues one GEMM on the Context's stream. The Context keeps a plan for each problem that it has met.
Result<void> gemm(Context& context, const ConstDeviceView& a, const ConstDeviceView& b, const DeviceView& c,
                  const GemmOptions& options = {});

}}  // namespace cuload::v1

// ConvPlan, and one-call `conv`.
#pragma once

#include "../../runtime/context.hpp"
#include "../problem/problems.hpp"
#include "plan_handle.hpp"

namespace cuload { inline namespace v1 {

/// The fastest way found to run one convolution problem on one Context.
class ConvPlan : public detail::PlanHandle {
 public:
  /// Checks and times candidates on scratch memory, and keeps the fastest.
  static Result<ConvPlan> create(Context& context, const ConvProblem& problem, const PlanOptions& options = {});

  /// Only enqueues, so it can be captured in a CUDA graph. The pointers are device memory.
  Result<void> run(const ConvArgs& args);
  Result<void> run(const ConvArgs& args, const RunOn& on);

 private:
  friend struct detail::Access;
  explicit ConvPlan(std::shared_ptr<detail::Plan> state) noexcept : PlanHandle(std::move(state)) {}
};

/// Enqueues one convolution on the Context's stream. The Context keeps a plan for each problem that it has met.
Result<void> conv(Context& context, const ConstDeviceView& x, const ConstDeviceView& w, const DeviceView& y,
                  const ConvOptions& options = {});

}}  // namespace cuload::v1

// A row as a cuload problem, and its plan as a Runner.
#pragma once

#include <cuload/cuload.hpp>

#include "rows.hpp"

namespace bench {

inline cuload::Type type_of(Dtype dtype) {
  constexpr cuload::Type types[] = {cuload::Type::f16, cuload::Type::bf16, cuload::Type::f32, cuload::Type::f32,
                                    cuload::Type::f64};
  return types[static_cast<std::size_t>(dtype)];
}

template <class Problem>
void set_arithmetic(Problem& problem, const Row& row) {
  if (row.dtype == Dtype::tf32) problem.compute = cuload::Compute::tf32;
  problem.bias = row.bias;
  problem.residual = row.residual;
  problem.activation = row.activation;
  problem.slope = leaky_slope;
}

template <class Arguments>
Arguments arguments_of(const Operands& on) {
  return {on.input, on.weights, on.output, on.bias, on.residual};
}

inline cuload::GemmProblem problem_of(const GemmRow& row) {
  using cuload::Layout;
  const cuload::Type type = type_of(row.dtype);
  cuload::GemmProblem problem;
  problem.a = Layout::packed(type, {row.m, row.k});
  problem.b =
      row.trans_b ? Layout::packed(type, {row.n, row.k}).transposed() : Layout::packed(type, {row.k, row.n});
  problem.c = Layout::packed(type, {row.m, row.n});
  set_arithmetic(problem, row);
  return problem;
}

inline cuload::ConvProblem problem_of(const ConvRow& row) {
  const auto layout = row.nhwc ? cuload::Layout::channels_last : cuload::Layout::packed;
  const cuload::Type type = type_of(row.dtype);
  cuload::ConvProblem problem;
  problem.x = layout(type, {row.n, row.c, row.h, row.w});
  problem.w = layout(type, {row.k, row.c / row.groups, row.r, row.r});
  problem.y = layout(type, {row.n, row.k, row.output_size(row.h), row.output_size(row.w)});
  problem.stride = row.stride;
  problem.padding = row.pad;
  problem.groups = row.groups;
  set_arithmetic(problem, row);
  return problem;
}

template <class Problem>
using PlanOf = std::conditional_t<std::is_same_v<Problem, cuload::GemmProblem>, cuload::GemmPlan, cuload::ConvPlan>;

template <class Problem>
Runner planned(cuload::Context& context, const Problem& problem, const cuload::PlanOptions& options = {}) {
  using Plan = PlanOf<Problem>;
  const auto plan = std::make_shared<Plan>(Plan::create(context, problem, options).value());
  return {[plan](const Operands& on) {
            plan->run({on.input, on.weights, on.output, on.bias, on.residual}).value();
          },
          plan->describe()};
}

inline cuload::PlanOptions unmeasured() {
  cuload::PlanOptions options;
  options.measure = false;
  return options;
}

}  // namespace bench

// The six matrix products of an encoder layer. All layers have the same sizes, so they share these plans.
#pragma once

#include <algorithm>
#include <cmath>
#include <cuload/gemm.hpp>

#include "model.hpp"

namespace encoder {

using cuload::GemmPlan, cuload::GemmProblem, cuload::Layout;
inline constexpr cuload::Type f16 = cuload::Type::f16;

/// x * transpose(weight) + bias, for `rows` tokens.
inline GemmProblem linear(std::int64_t rows, std::int64_t in, std::int64_t out,
                          cuload::Activation activation = cuload::Activation::none) {
  GemmProblem problem = {Layout::packed(f16, {rows, in}), Layout::packed(f16, {out, in}).transposed(),
                         Layout::packed(f16, {rows, out})};
  problem.bias = true;
  problem.activation = activation;
  return problem;
}

inline GemmProblem with_residual(GemmProblem problem) {
  problem.residual = true;
  return problem;
}

/// Views tokens that lie `stride` elements apart as [sentences, heads, length, head_width]. Nothing is copied.
inline Layout by_head(std::int64_t sentences, std::int64_t length, std::int64_t stride) {
  return Layout::strided(f16, {sentences, heads, length, head_width}, {length * stride, head_width, stride, 1});
}

struct Products {
  GemmPlan qkv, scores, mix, output, up, down;

  static Products create(cuload::Context& gpu, std::int64_t sentences, std::int64_t length, bool measure) {
    cuload::PlanOptions options;
    options.measure = measure;
    options.own_workspace = false;  // they run one after another, so one workspace serves all
    const auto plan = [&](const GemmProblem& problem) { return GemmPlan::create(gpu, problem, options).value(); };

    const std::int64_t rows = sentences * length;
    const Layout in_qkv = by_head(sentences, length, 3 * width);
    const Layout attention = Layout::packed(f16, {sentences, heads, length, length});
    return {plan(linear(rows, width, 3 * width)),
            plan({in_qkv, in_qkv.transposed(), attention, 1 / std::sqrt(head_width)}),
            plan({attention, in_qkv, by_head(sentences, length, width)}),
            plan(with_residual(linear(rows, width, width))),
            plan(linear(rows, width, hidden_width, cuload::Activation::gelu_erf)),
            plan(with_residual(linear(rows, hidden_width, width)))};
  }

  [[nodiscard]] std::array<const GemmPlan*, 6> all() const { return {&qkv, &scores, &mix, &output, &up, &down}; }

  [[nodiscard]] std::size_t workspace_bytes() const {
    std::size_t most = 0;
    for (const GemmPlan* plan : all()) most = std::max(most, plan->workspace_bytes());
    return most;
  }
};

}  // namespace encoder

// The six matrix products of an encoder layer. All layers have the same sizes, so they share these plans.
#pragma once

#include <algorithm>
#include <cmath>
#include <cuload/cuload.hpp>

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

    const std::int64_t rows = sentences * length;
    const Layout in_qkv = by_head(sentences, length, 3 * width);
    const Layout attention = Layout::packed(f16, {sentences, heads, length, length});
    cuload::PlanRequests requests;
    requests.gemms = {{linear(rows, width, 3 * width), options, "qkv"},
                      {{in_qkv, in_qkv.transposed(), attention, 1 / std::sqrt(head_width)}, options, "scores"},
                      {{attention, in_qkv, by_head(sentences, length, width)}, options, "mix"},
                      {with_residual(linear(rows, width, width)), options, "output"},
                      {linear(rows, width, hidden_width, cuload::Activation::gelu_erf), options, "up"},
                      {with_residual(linear(rows, hidden_width, width)), options, "down"}};
    // Planned at once, their kernels compile side by side.
    std::vector<GemmPlan> made = cuload::create_plans(gpu, requests).value().gemms;
    return {std::move(made[0]), std::move(made[1]), std::move(made[2]),
            std::move(made[3]), std::move(made[4]), std::move(made[5])};
  }

  [[nodiscard]] std::array<const GemmPlan*, 6> all() const { return {&qkv, &scores, &mix, &output, &up, &down}; }

  [[nodiscard]] std::size_t workspace_bytes() const {
    std::size_t most = 0;
    for (const GemmPlan* plan : all()) most = std::max(most, plan->workspace_bytes());
    return most;
  }
};

}  // namespace encoder

// What follows every product: out = activation(alpha * scales * sum + beta * addend + bias).
#pragma once

#include "common.cuh"

namespace cuload { namespace kernels {

/// As `cuload::Activation` numbers them.
enum class Activation { none, relu, gelu };

/// With `Fast`, the result need only be as precise as a 16-bit output.
template <Activation Kind, bool Fast, class Math>
CULOAD_DEVICE Math activate(Math x) {
  if constexpr (Kind == Activation::relu && is_same<Math, float>) {
    return max_or_nan(x, 0);
  } else if constexpr (Kind == Activation::relu) {
    return x < 0 ? 0 : x;
  } else if constexpr (Kind == Activation::gelu) {
    const Math t = x * (Math(-1.5957691216057308) + Math(-1.5957691216057308 * 0.044715) * x * x);
    if constexpr (Fast) return __fdividef(x, 1 + __expf(t));
    return x / (1 + exp(t));
  } else {
    return x;
  }
}

/// A kernel takes one by value. Its fields are those of the host's `EpilogueArguments`.
template <class Output, bool Scaled, bool HasAddend, bool HasBias, Activation Kind, bool HasScales = false>
struct Epilogue {
  using Out = Output;
  using Math = Number<Out>;
  static constexpr bool has_addend = HasAddend, has_bias = HasBias, is_scaled = Scaled;

  /// Laid out like the output, and perhaps the output itself.
  const Out* addend;
  const Out* bias;
  double alpha, beta;
  /// One number each, for fp8 inputs.
  const float *first_scale, *second_scale;

  /// Without a bias this is -0, the one number that changes no sum, so the compiler drops the addition.
  template <class Index>
  CULOAD_DEVICE Math bias_at(Index at) const {
    if constexpr (HasBias) return read(bias + at);
    return Math(-0.0);
  }

  template <int Count, class Index>
  CULOAD_DEVICE void read_biases(Math* biases, Index at) const {
    if constexpr (HasBias)
      read<Count>(biases, bias + at);
    else
      FOR_UNROLLED(i, Count) biases[i] = Math(-0.0);
  }

  /// Finishes `Count` neighbours that begin at the output's offset `at`. The addend is aligned for them.
  template <int Count, class Index>
  CULOAD_DEVICE void finish(Math* sums, const Math* biases, Index at, bool exist = true) const {
    const auto addends = load_if<Count * sizeof(Out)>(HasAddend && exist, addend + at);
    FOR_UNROLLED(i, Count) {
      Math value = sums[i];
      if constexpr (HasScales) value *= *first_scale * *second_scale;
      if constexpr (Scaled) value *= static_cast<Math>(alpha);
      if constexpr (HasAddend) value += static_cast<Math>(beta) * get<Out>(addends, i);
      if constexpr (HasBias) value += biases[i];
      sums[i] = activate<Kind, sizeof(Out) == 2>(value);
    }
  }

  template <class Index>
  CULOAD_DEVICE Math finish_one(Math sum, Math its_bias, Index at, bool exists = true) const {
    finish<1>(&sum, &its_bias, at, exists);
    return sum;
  }
};

}}  // namespace cuload::kernels

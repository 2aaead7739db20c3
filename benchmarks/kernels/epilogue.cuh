// The baseline's own pass over an output, for an epilogue that the vendor's library does not fuse.

namespace bench {

template <class F>
__device__ F logistic(F x) {
  return 1 / (1 + exp(-x));
}

template <class F>
__device__ F clamped(F x, F low, F high) {
  return fmin(fmax(x, low), high);
}

/// One function for each name in cuload's table. The pass does not compile for a name that has none.
template <class F>
struct Activations {
  static __device__ F none(F x) { return x; }
  static __device__ F relu(F x) { return x < 0 ? 0 : x; }
  static __device__ F relu6(F x) { return clamped<F>(x, 0, 6); }
  static __device__ F leaky_relu(F x) { return x < 0 ? x * F(SLOPE) : x; }
  static __device__ F sigmoid(F x) { return logistic(x); }
  static __device__ F tanh(F x) { return 2 * logistic(2 * x) - 1; }
  static __device__ F silu(F x) { return x * logistic(x); }
  static __device__ F hardsigmoid(F x) { return clamped<F>(x * F(1.0 / 6) + F(0.5), 0, 1); }
  static __device__ F hardswish(F x) { return x * hardsigmoid(x); }
  static __device__ F gelu(F x) { return x * logistic(F(1.5957691216057308) * (x + F(0.044715) * x * x * x)); }
  static __device__ F gelu_erf(F x) { return x * (F(0.5) + F(0.5) * erf(x * F(0.7071067811865476))); }
  static __device__ F mish(F x) {
    const F e = exp(fmin(x, F(20))), n = e * (e + 2);  // tanh(log(1 + e)) is n / (n + 2)
    return x * (n / (n + 2));
  }
};

template <class T>
struct alignas(16) Vector {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

/// y = ACTIVATION(y + bias + residual) in place, 16 bytes to a thread, with the arithmetic in F. Element i is of
/// the channel i / plane % channels. `whole_vectors` promises that plane is 1 and that vectors divide the channels.
template <class T, class F, class Index, bool has_bias, bool has_residual, bool whole_vectors>
__global__ void epilogue(T* y, const T* bias, const T* residual, long long elements, int channels, int plane) {
  using V = Vector<T>;
  const Index count = elements, first = (Index(blockIdx.x) * blockDim.x + threadIdx.x) * V::size;
  const auto finish = [](F sum, F a, F b) {
    if (has_bias) sum += a;
    if (has_residual) sum += b;
    return T(Activations<F>::ACTIVATION(sum));
  };
  if (first + V::size > count) {
    for (Index i = first; i < count; ++i)
      y[i] = finish(y[i], has_bias ? F(bias[i / plane % channels]) : 0, has_residual ? F(residual[i]) : 0);
    return;
  }

  V values = *reinterpret_cast<const V*>(y + first), biases = {}, residuals = {};
  if (has_residual) residuals = *reinterpret_cast<const V*>(residual + first);
  if (has_bias && whole_vectors) {
    biases = *reinterpret_cast<const V*>(bias + first % channels);
  } else if (has_bias) {
    int channel = first / plane % channels, pixel = first % plane;
#pragma unroll
    for (int i = 0; i < V::size; ++i) {
      biases.at[i] = bias[channel];
      if (++pixel < plane) continue;
      pixel = 0;
      if (++channel == channels) channel = 0;
    }
  }
#pragma unroll
  for (int i = 0; i < V::size; ++i) values.at[i] = finish(values.at[i], biases.at[i], residuals.at[i]);
  *reinterpret_cast<V*>(y + first) = values;
}

}  // namespace bench

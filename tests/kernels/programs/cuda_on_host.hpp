// Stands in for CUDA C++ and for compute/kernels/ptx.cuh, so that a host compiler takes the kernels as they are.
#pragma once

#include <math.h>

#include "fibers.hpp"

#define CULOAD_KERNELS_PTX
#define CULOAD_DEVICE inline
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Blocks run one after another.
#define __shared__ static

#define threadIdx fibers::thread_index
#define blockIdx fibers::block_index
#define blockDim fibers::block_size
#define gridDim fibers::grid_size

namespace fibers {

// These copy field by field, because the sanitizer does not check the alignment of a whole struct's copy.
template <class T>
struct alignas(8) Vector2 {
  T x, y;

  Vector2(T first = 0, T second = 0) : x(first), y(second) {}
  Vector2(const Vector2& other) : x(other.x), y(other.y) {}
  void operator=(const Vector2& other) { x = other.x, y = other.y; }
};

template <class T>
struct alignas(16) Vector4 {
  T x, y, z, w;

  Vector4(T first = 0, T second = 0, T third = 0, T fourth = 0) : x(first), y(second), z(third), w(fourth) {}
  Vector4(const Vector4& other) : x(other.x), y(other.y), z(other.z), w(other.w) {}
  void operator=(const Vector4& other) { x = other.x, y = other.y, z = other.z, w = other.w; }
};

}  // namespace fibers

using uint2 = fibers::Vector2<unsigned>;
using uint4 = fibers::Vector4<unsigned>;
using float2 = fibers::Vector2<float>;
using float4 = fibers::Vector4<float>;

inline void __syncthreads() { fibers::sync_block(); }
inline void __syncwarp(unsigned = ~0U) { fibers::sync_warp(); }

template <class T>
T __shfl_sync(unsigned, T value, int lane) {
  fibers::shuffle(&value, sizeof value, lane);
  return value;
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int distance) {
  return __shfl_sync(mask, value, threadIdx.x ^ distance);
}

inline unsigned __ballot_sync(unsigned, bool vote) { return fibers::ballot(vote); }

template <class A, class B>
auto min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B>
auto max(A a, B b) {
  return a < b ? b : a;
}

template <class T, class Value>
T atomicAdd(T* at, Value value) {
  const T old = *at;
  *at += value;
  return old;
}
inline unsigned atomicMax(unsigned* at, unsigned value) {
  const unsigned old = *at;
  *at = max(old, value);
  return old;
}

inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline int __double2loint(double value) { return static_cast<int>(__builtin_bit_cast(long long, value)); }
inline int __double2hiint(double value) { return static_cast<int>(__builtin_bit_cast(long long, value) >> 32); }
inline double __hiloint2double(unsigned high, unsigned low) {
  return __builtin_bit_cast(double, 1ULL * high << 32 | low);
}
inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(1ULL * a * b >> 32); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((1ULL * high << 32 | low) >> shift % 32);
}

// The fast functions are exact here, so only a GPU shows what they lose. glibc declares some of their names itself.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __tanhf tanhf
inline float __fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float normcdff(float x) { return erfcf(-x * 0.70710678F) / 2; }
inline double normcdf(double x) { return erfc(-x * 0.7071067811865476) / 2; }

namespace cuload { namespace kernels {

inline float half_to_float(unsigned word, bool upper) { return fibers::to_float(upper ? word >> 16 : word, false); }
inline unsigned pack_halves(float low, float high) {
  return fibers::from_float(low, false) | fibers::from_float(high, false) << 16;
}
inline unsigned pack_bfloat16s(float low, float high) {
  return fibers::from_float(low, true) | fibers::from_float(high, true) << 16;
}
inline float max_or_nan(float value, float least) { return value < least ? least : value; }
inline float min_or_nan(float value, float most) { return value > most ? most : value; }
inline float tanh_approx(float value) { return tanhf(value); }
inline float exp2_approx(float value) { return exp2f(value); }
inline float reciprocal_approx(float value) { return 1 / value; }
inline uint4 load_streaming(const uint4* from) { return *from; }
inline char* dynamic_shared_memory() { return fibers::shared_memory(); }
inline void forget_loads() {}
inline void wait_for_previous_kernel() {}
inline void let_next_kernel_start() {}
inline void mma_halves(float* sums, const unsigned* a, const unsigned* b) { fibers::mma(sums, a, b, false); }
inline void mma_bfloat16s(float* sums, const unsigned* a, const unsigned* b) { fibers::mma(sums, a, b, true); }
inline void mma_tf32(float* sums, const unsigned* a, const unsigned* b) { fibers::mma_tf32(sums, a, b); }
inline unsigned round_to_tf32(unsigned bits) {
  return isnan(__uint_as_float(bits)) ? 0x7FFFE000 : (bits + 0xFFF + (bits >> 13 & 1)) & ~0x1FFFU;
}

inline void mma_half_depth(float* sums, const unsigned* a, unsigned b, bool is_bfloat16) {
  const unsigned left[4] = {a[0], a[1]}, right[2] = {b};
  fibers::mma(sums, left, right, is_bfloat16);
}
inline void mma_half_step_halves(float* sums, const unsigned* a, unsigned b) { mma_half_depth(sums, a, b, false); }
inline void mma_half_step_bfloat16s(float* sums, const unsigned* a, unsigned b) {
  mma_half_depth(sums, a, b, true);
}

inline void load_some_matrices(unsigned* words, const unsigned* row, unsigned count) {
  for (unsigned i = 0; i < count; ++i) {
    // Read as a vector, so that its alignment is checked.
    const uint4 whole = *reinterpret_cast<const uint4*>(__shfl_sync(~0U, row, 8 * i + threadIdx.x % 32 / 4));
    const unsigned four[] = {whole.x, whole.y, whole.z, whole.w};
    words[i] = four[threadIdx.x % 4];
  }
}
inline void load_two_matrices(unsigned* words, const unsigned* row) { load_some_matrices(words, row, 2); }
inline void load_four_matrices(unsigned* words, const unsigned* row) { load_some_matrices(words, row, 4); }

}}  // namespace cuload::kernels

namespace fibers {

template <class... Parameters>
void call(void (*kernel)(Parameters...), void** arguments) {
  // Only braces evaluate their contents in order.
  struct InOrder {
    InOrder(void (*function)(Parameters...), Parameters... values) { function(values...); }
  };
  InOrder{kernel, *static_cast<Parameters*>(*arguments++)...};
}

}  // namespace fibers

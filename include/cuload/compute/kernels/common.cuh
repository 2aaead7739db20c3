// What all of cuload's kernels share: vector loads and stores, conversions, and index arithmetic.
//
// They include no header of the toolkit, which keeps a compilation near a tenth of a second.
#pragma once

#include "sizes.cuh"
#include "types.cuh"

namespace cuload { namespace kernels {

#define FOR_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

using namespace v1::detail::sizes;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using i8 = signed char;

/// Kernels only read these, through `get`.
struct e4m3 {
  u8 bits;
};
struct e5m2 {
  u8 bits;
};

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

template <bool First, class A, class B>
struct Choose {
  using Type = A;
};
template <class A, class B>
struct Choose<false, A, B> {
  using Type = B;
};

/// The type that arithmetic on a `T` is done in. Copies treat their elements as unsigned integers.
template <class T>
using Number = typename Choose<is_same<T, double> || is_same<T, int> || is_same<T, u32>, T,
                               typename Choose<is_same<T, u8> || is_same<T, u16>, u32,
                                               typename Choose<is_same<T, i8>, int, float>::Type>::Type>::Type;

template <class Index>
using Unsigned = typename Choose<sizeof(Index) == 4, u32, u64>::Type;

/// The last template argument of a kernel. With no values, the kernel reads its sizes from its argument and serves
/// any shape. With them, the compiler sees constants.
template <class Integer, long long... Values>
struct Shape {
  using Index = Integer;
  static constexpr bool is_fixed = sizeof...(Values) > 0;

  template <class Sizes>
  static CULOAD_DEVICE Sizes sizes(const Sizes& given) {
    if constexpr (is_fixed)
      return Sizes{static_cast<Index>(Values)...};
    else
      return given;
  }

  /// Lets a fixed shape drop a bounds check, at no cost to any other.
  static CULOAD_DEVICE bool surely_divides(Index size, int tile) { return is_fixed && size % tile == 0; }
};

template <int Height, int Width, int StrideDown, int StrideAcross, int DilationDown, int DilationAcross>
struct Filter {
  static constexpr int height = Height, width = Width, taps = Height * Width;
  static constexpr int stride_down = StrideDown, stride_across = StrideAcross;
  static constexpr int dilation_down = DilationDown, dilation_across = DilationAcross;

  /// The rows and the columns of the input that a tile of the output reads.
  __host__ __device__ static constexpr int rows_for(int outputs) {
    return (outputs - 1) * StrideDown + (Height - 1) * DilationDown + 1;
  }
  __host__ __device__ static constexpr int columns_for(int outputs) {
    return (outputs - 1) * StrideAcross + (Width - 1) * DilationAcross + 1;
  }
};

template <class Index>
struct Division {
  Index quotient, remainder;
};

/// `dividend` is not negative.
template <class Index, class Dividend>
CULOAD_DEVICE Division<Index> divide(Dividend dividend, const Divisor<Index>& by) {
  const auto n = static_cast<Unsigned<Index>>(dividend);
  Unsigned<Index> quotient;
  if constexpr (sizeof(Index) == 4)
    quotient = (__umulhi(n, static_cast<u32>(by.multiplier)) + n) >> by.shift;
  else
    quotient = n / static_cast<u64>(by.value);
  return {static_cast<Index>(quotient), static_cast<Index>(n - quotient * by.value)};
}

/// Where the `index`-th product of a batch begins. `step` serves a batch that has one stride.
template <class Index>
CULOAD_DEVICE BatchStep<Index> batch_start(Index index, const BatchStep<Index>& step, const BatchSizes<Index>& s) {
  if (s.axis_count == 0) return {index * step.a, index * step.b, index * step.c};
  BatchStep<Index> at = {};
  FOR_UNROLLED(i, max_batch_axes) {
    if (i == s.axis_count) break;
    const Division<Index> split = divide(index, s.axes[i].size);
    at.a += split.remainder * s.axes[i].step.a;
    at.b += split.remainder * s.axes[i].step.b;
    at.c += split.remainder * s.axes[i].step.c;
    index = split.quotient;
  }
  return at;
}

/// Whether 0 <= value < limit, in one comparison.
template <class Index, class Limit>
CULOAD_DEVICE bool is_below(Index value, Limit limit) {
  return static_cast<Unsigned<decltype(value + limit)>>(value) <
         static_cast<Unsigned<decltype(value + limit)>>(limit);
}

/// Opens every kernel. Whatever needs no global memory may come before it.
template <int Threads>
CULOAD_DEVICE void begin() {
#if __CUDACC_VER_MAJOR__ >= 12
  __builtin_assume(threadIdx.x < Threads);
#endif
  wait_for_previous_kernel();
  let_next_kernel_start();
}

/// Some bytes in registers.
template <int Bytes>
struct Raw {
  u32 words[(Bytes + 3) / 4];
};

/// `from` is aligned to `Bytes`, or to 16 if that is less.
template <int Bytes, bool ReadOnce = false>
CULOAD_DEVICE Raw<Bytes> load(const void* from) {
  Raw<Bytes> raw;
  if constexpr (Bytes >= 16) {
    FOR_UNROLLED(i, Bytes / 16) {
      const uint4* piece = static_cast<const uint4*>(from) + i;
      const uint4 v = ReadOnce ? load_streaming(piece) : *piece;
      raw.words[4 * i] = v.x, raw.words[4 * i + 1] = v.y, raw.words[4 * i + 2] = v.z, raw.words[4 * i + 3] = v.w;
    }
  } else if constexpr (Bytes == 8) {
    const uint2 v = *static_cast<const uint2*>(from);
    raw.words[0] = v.x, raw.words[1] = v.y;
  } else {
    raw.words[0] =
        *static_cast<const typename Choose<Bytes == 4, u32, typename Choose<Bytes == 2, u16, u8>::Type>::Type*>(
            from);
  }
  return raw;
}

/// Zeros unless `wanted`.
template <int Bytes, bool ReadOnce = false>
CULOAD_DEVICE Raw<Bytes> load_if(bool wanted, const void* from) {
  Raw<Bytes> raw = {};
  if (wanted) raw = load<Bytes, ReadOnce>(from);
  return raw;
}

template <int Bytes>
CULOAD_DEVICE void store(void* to, const Raw<Bytes>& raw) {
  static_assert(Bytes <= 16);
  if constexpr (Bytes == 16)
    *static_cast<uint4*>(to) = uint4{raw.words[0], raw.words[1], raw.words[2], raw.words[3]};
  else if constexpr (Bytes == 8)
    *static_cast<uint2*>(to) = uint2{raw.words[0], raw.words[1]};
  else if constexpr (Bytes == 4)
    *static_cast<u32*>(to) = raw.words[0];
  else if constexpr (Bytes == 2)
    *static_cast<u16*>(to) = static_cast<u16>(raw.words[0]);
  else
    *static_cast<u8*>(to) = static_cast<u8>(raw.words[0]);
}

/// Moved to an f16's places, its bits are a number 256 times too small. Only NaN needs a case of its own.
CULOAD_DEVICE float e4m3_to_float(u32 bits) {
  return (bits & 0x7F) == 0x7F ? __uint_as_float(0x7FFFFFFF)
                               : 256 * half_to_float((bits & 0x80) << 8 | (bits & 0x7F) << 7, false);
}

/// The `i`-th `T` of some bytes. `i` must be known to the compiler, or they would leave their registers.
template <class T, int Bytes>
CULOAD_DEVICE Number<T> get(const Raw<Bytes>& raw, int i) {
  const u32 word = raw.words[i * sizeof(T) / 4];
  if constexpr (is_same<T, half>)
    return half_to_float(word, i % 2);
  else if constexpr (is_same<T, bfloat16>)
    return __uint_as_float(i % 2 ? word & 0xFFFF0000U : word << 16);
  else if constexpr (is_same<T, float>)
    return __uint_as_float(word);
  else if constexpr (is_same<T, double>)
    return __hiloint2double(static_cast<int>(raw.words[2 * i + 1]), static_cast<int>(word));
  else if constexpr (is_same<T, e4m3>)
    return e4m3_to_float(word >> i % 4 * 8);
  else if constexpr (is_same<T, e5m2>)
    return half_to_float((word >> i % 4 * 8 & 0xFF) << 8, false);
  else if constexpr (is_same<T, i8>)
    return static_cast<i8>(word >> i % 4 * 8);
  else if constexpr (sizeof(T) == 4)
    return static_cast<T>(word);
  else
    return word >> (i * sizeof(T) % 4 * 8) & ((1U << 8 * sizeof(T)) - 1);
}

template <class T>
CULOAD_DEVICE Number<T> read(const T* from) {
  return get<T>(load<sizeof(T)>(from), 0);
}

/// Reads `Count` neighbours as one vector.
template <int Count, class T>
CULOAD_DEVICE void read(Number<T>* values, const T* from) {
  const auto raw = load<Count * sizeof(T)>(from);
  FOR_UNROLLED(i, Count) values[i] = get<T>(raw, i);
}

template <class T>
CULOAD_DEVICE u32 pack_two(float low, float high) {
  return is_same<T, half> ? pack_halves(low, high) : pack_bfloat16s(low, high);
}

/// `Count` numbers as a vector of `T`.
template <int Count, class T>
CULOAD_DEVICE Raw<Count * sizeof(T)> rounded(const Number<T>* values) {
  Raw<Count * sizeof(T)> raw = {};
  FOR_UNROLLED(i, Count) {
    if constexpr (is_same<T, half> || is_same<T, bfloat16>) {
      if (i % 2 == 0) raw.words[i / 2] = pack_two<T>(values[i], values[Count > 1 ? i + 1 : i]);
    } else if constexpr (is_same<T, float>) {
      raw.words[i] = __float_as_uint(values[i]);
    } else if constexpr (is_same<T, double>) {
      raw.words[2 * i] = __double2loint(values[i]), raw.words[2 * i + 1] = __double2hiint(values[i]);
    } else {
      raw.words[i * sizeof(T) / 4] |= static_cast<u32>(values[i]) << (i * sizeof(T) % 4 * 8);
    }
  }
  return raw;
}

template <int Count, class T>
CULOAD_DEVICE void write(T* to, const Number<T>* values) {
  store(to, rounded<Count, T>(values));
}

/// The left tile of `mma`. Thread 4g + t gives elements 4t to 4t + 3 of the rows g and g + 8. That is not the
/// instruction's own order of k, but a sum does not mind as long as both tiles agree.
///
/// The instruction wants these four words in neighbouring registers, in another order than they are loaded in. Left
/// to itself the compiler moves them anew for every use. Adding a zero that it cannot see has it move them once.
CULOAD_DEVICE Raw<16> left_fragment(const u32* upper, const u32* lower, u32 hidden_zero) {
  return {{upper[0] + hidden_zero, lower[0] + hidden_zero, upper[1] + hidden_zero, lower[1] + hidden_zero}};
}
CULOAD_DEVICE u32 hidden_zero(i64 rows) { return static_cast<u32>(rows >> 62); }

/// Floats count as TF32. A word then holds one number in place of two.
template <class In>
CULOAD_DEVICE void mma(float* sums, const Raw<16>& left, const u32* right) {
  static_assert(is_same<In, half> || is_same<In, bfloat16> || is_same<In, float>);
  if constexpr (is_same<In, half>)
    mma_halves(sums, left.words, right);
  else if constexpr (is_same<In, float>)
    mma_tf32(sums, left.words, right);
  else
    mma_bfloat16s(sums, left.words, right);
}

template <class In>
CULOAD_DEVICE void mma_half_step(float* sums, const u32* left, u32 right) {
  if constexpr (is_same<In, half>)
    mma_half_step_halves(sums, left, right);
  else
    mma_half_step_bfloat16s(sums, left, right);
}

}}  // namespace cuload::kernels

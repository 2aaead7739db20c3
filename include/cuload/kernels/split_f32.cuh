// The steps around an f32 product on f16 tensor cores: splitting the operands, and undoing their scales.
#pragma once

#include "epilogue.cuh"

namespace cuload { namespace kernels {

/// Writes each row three times along k, as its high or its low f16 half, scaled by a power of two. A block finds
/// the largest number of each of its rows, and then reads them again, mostly from the cache.
template <bool AlongK, int Vector, class Finish, class Known>
__global__ void __launch_bounds__(AlongK ? 256 : 512)
    split_into_halves(half* out, const float* in, float* scales, const Finish, i64,
                      const HalvesSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  constexpr int threads = AlongK ? 256 : 512, block_rows = AlongK ? 1 : 16, own_rows = AlongK ? 1 : Vector;
  constexpr int row_lanes = block_rows / own_rows, k_step = AlongK ? Vector : 1,
                k_turn = threads / row_lanes * k_step;
  __shared__ u32 largest[block_rows];
  const HalvesSizes<Index> s = Known::sizes(given);
  if (threadIdx.x < block_rows) largest[threadIdx.x] = 0;
  __syncthreads();
  begin<threads>();
  const int own = threadIdx.x % row_lanes * own_rows, first = threadIdx.x / row_lanes * k_step;
  const Index row = static_cast<Index>(blockIdx.x) * block_rows + own, batch = blockIdx.z;
  const int end = row < s.rows ? static_cast<int>(s.k) : 0;
  in += batch * s.in.batch + row * s.in.row;
  out += batch * s.out.batch + row * s.out.row;

  // Without its sign, a float's bits are in the order of its size.
  u32 most[own_rows] = {};
#pragma unroll 8
  for (int k = first; k < end; k += k_turn) {
    const auto raw = load<4 * Vector>(in + k * s.in.column);
    FOR_UNROLLED(e, Vector) most[e % own_rows] = max(most[e % own_rows], raw.words[e] & 0x7FFFFFFF);
  }
  FOR_UNROLLED(e, own_rows) {
#pragma unroll
    for (int distance = row_lanes; distance < 32; distance *= 2)
      most[e] = max(most[e], __shfl_xor_sync(~0U, most[e], distance));
    if (threadIdx.x % 32 < row_lanes) atomicMax(largest + own + e, most[e]);
  }
  __syncthreads();
  float up[own_rows];
  FOR_UNROLLED(e, own_rows) {
    const u32 exponent = max(largest[own + e] >> 23, 15U) - 14;  // puts the largest number just below 2^15
    up[e] = __uint_as_float((254 - exponent) << 23);
    if (first == 0 && end) scales[batch * s.rows + row + e] = __uint_as_float(exponent << 23);
  }

  constexpr int loads = 4;
  for (int start = first; start < end; start += loads * k_turn) {
    Raw<4 * Vector> raw[loads];
    FOR_UNROLLED(u, loads)
      raw[u] = load_if<4 * Vector>(start + u * k_turn < s.k, in + (start + u * k_turn) * s.in.column);
    FOR_UNROLLED(u, loads) {
      const Index k = start + u * k_turn;
      float high[Vector], low[Vector];
      FOR_UNROLLED(e, Vector) {
        high[e] = get<float>(raw[u], e) * up[e % own_rows];
        low[e] = high[e] - half(high[e]);
      }
      if (k >= s.k) continue;
      FOR_UNROLLED(part, 3) {
        float chosen[Vector];
        FOR_UNROLLED(e, Vector) chosen[e] = part == s.low_part ? low[e] : high[e];
        write<Vector>(out + (part * s.k + k) * s.out.column, chosen);
      }
    }
  }
}

/// Multiplies the product by the scales of its rows and columns, and applies the epilogue.
template <int Vector, class Finish, class Known>
__global__ void __launch_bounds__(256, 1)
    unscale(float* out, const float* product, const float* scales, const Finish epilogue, i64,
            const UnscaleSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  const UnscaleSizes<Index> s = Known::sizes(given);
  begin<256>();
  const Division<Index> place = divide(static_cast<Unsigned<Index>>(blockIdx.x) * 256 + threadIdx.x, s.pieces);
  const Index m = place.quotient, n = place.remainder * Vector, batch = blockIdx.z;
  if (m >= s.m) return;
  const Index at = batch * s.c.batch + m * s.c.row + n;
  float values[Vector];
  read<Vector>(values, product + batch * s.in.batch + m * s.in.row + n);
  const float row_scale = scales[batch * s.row_scales + m];
  FOR_UNROLLED(e, Vector) {
    // In double, because the two scales together can leave f32's range where the result does not.
    const double scale = static_cast<double>(row_scale) * scales[s.columns_at + batch * s.column_scales + n + e];
    values[e] = epilogue.finish_one(static_cast<float>(values[e] * scale),
                                    epilogue.bias_at(s.bias_per_row ? m : n + e), at + e);
  }
  write<Vector>(out + at, values);
}

}}  // namespace cuload::kernels

// The opt-in f32 product on f16 tensor cores. Each number becomes a high and a low f16, and the three products that
// matter are one GEMM with a k three times as long. Rows of a and columns of b are scaled into f16's range first.
#pragma once

#include "dot.hpp"
#include "restate.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// A block takes ROWS rows. It finds each one's largest number, and then reads them again, mostly from the cache.
inline constexpr const char* halves_body = R"(
constexpr int ROW_LANES = ALONG_K ? 1 : ROWS / V, SLICES = THREADS / ROW_LANES, OWN = ALONG_K ? 1 : V, K_STEP = ALONG_K ? V : 1;

extern "C" __global__ void __launch_bounds__(THREADS) kernel(f16* out, const f32* in, f32* scales, const void*, const void*, i64) {
  __shared__ u32 largest[ROWS];
  if (threadIdx.x < ROWS) largest[threadIdx.x] = 0;
  __syncthreads();
  begin();
  const int own = threadIdx.x % ROW_LANES * OWN, first = threadIdx.x / ROW_LANES * K_STEP;
  const idx row = (idx)blockIdx.x * ROWS + own;
  const int end = row < COUNT ? K : 0;
  in += (idx)blockIdx.z * IN_BATCH + row * IN_ROW;
  out += (idx)blockIdx.z * OUT_BATCH + row * OUT_ROW;
  u32 most[OWN] = {};
  _Pragma("unroll 8") for (int k = first; k < end; k += SLICES * K_STEP) {
    const auto x = load<4 * V>(in + (idx)k * IN_K);
    EACH(e, V) most[e % OWN] = max(most[e % OWN], x.w[e] & 0x7FFFFFFF);
  }
  EACH(e, OWN) {
    _Pragma("unroll") for (int distance = ROW_LANES; distance < 32; distance *= 2) most[e] = max(most[e], __shfl_xor_sync(~0u, most[e], distance));
    if (threadIdx.x % 32 < ROW_LANES) atomicMax(largest + own + e, most[e]);
  }
  __syncthreads();
  float up[OWN];
  EACH(e, OWN) {
    const u32 exponent = max(largest[own + e] >> 23, 15u) - 14;  // puts the largest number just below 2^15
    up[e] = __uint_as_float(254 - exponent << 23);
    if (first == 0 && end) scales[(idx)blockIdx.z * COUNT + row + e] = __uint_as_float(exponent << 23);
  }
  constexpr int U = 4;
  for (int start = first; start < end; start += U * SLICES * K_STEP) {
    Raw<4 * V> x[U];
    EACH(u, U) x[u] = load_if<4 * V>(start + u * SLICES * K_STEP < K, in + (idx)(start + u * SLICES * K_STEP) * IN_K);
    EACH(u, U) {
      const idx k = start + u * SLICES * K_STEP;
      float high[V], low[V];
      EACH(e, V) {
        high[e] = get<f32>(x[u], e) * up[e % OWN];
        low[e] = high[e] - get<f16>(Raw<4>{{pack_two<f16>(high[e], 0)}}, 0);
      }
      if (k < K) EACH(part, 3) write<f16, V>(out + (part * (idx)K + k) * OUT_K, part == LOW_PART ? low : high);
    }
  }
}
)";

inline constexpr const char* unscale_body = R"(
KERNEL(THREADS, 1) {
  begin();
  const uidx index = (uidx)blockIdx.x * THREADS + threadIdx.x;
  if (index >= (uidx)M * (N / V)) return;
  const idx m = index / (N / V), n = index % (N / V) * V, z = blockIdx.z, at = z * C_BATCH + m * C_ROW + n;
  const auto x = load<4 * V>(in + z * IN_BATCH + m * IN_ROW + n);
  const float row = second[z * ROW_SCALES + m];
  float v[V];
  EACH(e, V) {
    // In double, because the two scales together can leave f32's range where the result does not.
    const double scale = (double)row * second[COLUMNS_AT + z * COLUMN_SCALES + n + e];
    v[e] = finish((float)(get<f32>(x, e) * scale), ADDEND ? addend[at + e] : 0, BIAS ? bias[BIAS_PER_ROW ? m : n + e] : 0);
  }
  write<f32, V>(out + at, v);
}
)";

inline Kernel halves_kernel(const Halves& h, const Target& target) {
  const bool along_k = h.from.column == 1;
  const std::int64_t v =
      common_width(std::min<std::int64_t>(16, h.from.alignment(target.alignment)) / 4, {along_k ? h.k : h.rows});
  const std::int64_t rows = along_k ? 1 : 16,
                     span = 3 * (h.batch * (h.from.batch + h.to.batch) + h.rows * (h.from.row + h.to.row) +
                                 h.k * (h.from.column + h.to.column));
  KernelSource source(Type::f32, Type::f32, {}, span);
  source.set({{"ALONG_K", along_k},
              {"V", v},
              {"ROWS", rows},
              {"COUNT", h.rows},
              {"K", h.k},
              {"LOW_PART", h.low_part},
              {"IN_ROW", h.from.row},
              {"IN_K", h.from.column},
              {"IN_BATCH", h.from.batch},
              {"OUT_ROW", h.to.row},
              {"OUT_K", h.to.column},
              {"OUT_BATCH", h.to.batch}});
  return source.finish(halves_body, h.to.at, h.from.at, h.scales, {ceil_div(h.rows, rows), 1, h.batch},
                       along_k ? 256 : 512);
}

inline Kernel unscale_kernel(const Unscale& u, const Target& target) {
  const Gemm& g = u.gemm;
  const std::int64_t v = common_width(std::min<std::int64_t>(16, g.c.alignment(target.alignment)) / 4, {g.n});
  KernelSource source(Type::f32, Type::f32, g.epilogue,
                      2 * span_of(g) + g.batch * u.product.batch + g.m * u.product.row);
  source.set({{"V", v},
              {"M", g.m},
              {"N", g.n},
              {"C_ROW", g.c.row},
              {"C_BATCH", g.c.batch},
              {"IN_ROW", u.product.row},
              {"IN_BATCH", u.product.batch},
              {"ROW_SCALES", g.a.batch ? g.m : 0},
              {"COLUMN_SCALES", g.b.batch ? g.n : 0},
              {"BIAS_PER_ROW", g.bias_per_row},
              {"COLUMNS_AT", (u.column_scales.offset - u.row_scales.offset) / 4}});
  return source.finish(unscale_body, g.c.at, u.product.at, u.row_scales, {ceil_div(g.m * g.n / v, 256), 1, g.batch},
                       256);
}

inline void offer_split_f32(const Gemm& given, const Target& target, Programs& programs) {
  if (given.compute != Compute::split_f32 || !target.has_nvrtc || target.capability < 70 || given.min_m ||
      given.batch >> 16 || given.k >> 28)
    return;
  const Gemm g = given.c.column == 1 ? given : given.transposed();
  Program program = {"split-f32"};
  // Both sets of scales come first, where the last step finds them from one pointer.
  const Ref row_scales = program.reserve(g.batch * g.m, Type::f32),
            column_scales = program.reserve(g.batch * g.n, Type::f32);
  const auto split = [&](const Matrix& from, std::int64_t rows, const Ref& scales, int low_part) {
    const std::int64_t batch = from.batch ? g.batch : 1;
    const Halves halves = {from,    reserve_matrix(program, Type::f16, rows, 3 * g.k, batch, from.column == 1),
                           scales,  rows,
                           g.k,     batch,
                           low_part};
    program.steps.push_back({halves, halves_kernel(halves, target)});
    return halves.to;
  };
  // The small products come first, so that the sum is still small while they are added.
  Gemm inner = {g.m,
                g.n,
                3 * g.k,
                g.batch,
                split(g.a, g.m, row_scales, 0),
                split(g.b.transposed(), g.n, column_scales, 1).transposed(),
                g.c,
                Compute::f32,
                {}};
  if (g.epilogue.addend == g.c.at || g.c.alignment(target.alignment) < 16)
    inner.c = reserve_matrix(program, Type::f32, g.m, g.n, g.batch, true);
  program.add(inner);
  const Unscale unscale = {g, inner.c, row_scales, column_scales};
  program.steps.push_back({unscale, unscale_kernel(unscale, target)});
  program.choices = 3;
  program.favoured = std::min({g.m, g.n, g.k}) >= 512;
  programs.push_back(std::move(program));
}

}}}  // namespace cuload::v1::detail

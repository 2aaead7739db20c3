// Small and skinny products whose b is contiguous in n: a thread scales a short piece of each of its rows of b.
#pragma once

#include "dot.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr const char* axpy_body = R"(
constexpr int LANES = BN / V, SLICES = THREADS / LANES;

KERNEL(THREADS, 1) {
  __shared__ Math partial[PARTS][BM * BN];
  const int column = threadIdx.x % LANES * V;
  const idx m0 = (idx)(blockIdx.x % M_TILES) * BM, n0 = (idx)(blockIdx.x / M_TILES) * BN, m_end = RANGED ? (idx)rows : M;
  in += (idx)blockIdx.z * A_BATCH;
  second += (idx)blockIdx.z * B_BATCH + min(n0 + column, (idx)N - V);
  begin();
  if (m0 >= m_end) return;
  Math sums[BM][V] = {};
  _Pragma("unroll 1") for (int start = threadIdx.x / LANES; start < K; start += U * SLICES) {
    Raw<V * sizeof(In)> b[U];
    Raw<sizeof(In)> a[U][BM];
    EACH(u, U) {
      const int k = start + u * SLICES;
      const bool live = K % (U * SLICES) == 0 || k < K;
      b[u] = load_if<V * sizeof(In), M_TILES == 1>(live, second + (idx)k * B_ROW);
      EACH(i, BM) a[u][i] = load_if<sizeof(In)>(live, in + offset_of(row_of(min(m0 + i, m_end - 1)), k));
    }
    EACH(u, U) EACH(i, BM) EACH(e, V) sums[i][e] += get<In>(a[u][i], 0) * get<In>(b[u], e);
  }
  EACH(i, BM) EACH(e, V) {
    _Pragma("unroll") for (int distance = LANES; distance < 32; distance *= 2) sums[i][e] += __shfl_xor_sync(~0u, sums[i][e], distance);
    if (threadIdx.x % 32 < LANES) partial[threadIdx.x / 32][i * BN + column + e] = sums[i][e];
  }
  write_tile(partial, m0, n0, m_end, out, addend, bias);
}
)";

inline void offer_axpy(const Gemm& given, const Target& target, Programs& programs) {
  const Gemm g = given.m <= given.n || given.min_m ? given : given.transposed();
  // It has no use for tensor cores, and reads b once for every four rows.
  const bool is_small = g.m <= 8 || static_cast<double>(g.m * g.n * g.batch) * static_cast<double>(g.k) <=
                                        1e5 * static_cast<double>(target.multiprocessors);
  if (!suits_small_tiles(g, target) || !is_small || g.b.column != 1 || g.n == 1) return;
  const TiledGemm shape = tiled(
      g, common_width(std::min<std::int64_t>(16, g.b.alignment(target.alignment)) / width_of(g.b.type), {g.n}));
  for (const std::int64_t bytes : {64, 128}) {
    const std::int64_t tile_m = std::min<std::int64_t>(g.m, 4),
                       tile_n = std::min(bytes / width_of(g.b.type), (bytes / 4) * shape.width);
    const std::int64_t lanes = tile_n / shape.width;
    const std::int64_t warps = std::min<std::int64_t>(floor_power_of_two(g.k * lanes / 64), 16);
    KernelSource source = shape.source;
    source.set({{"U", std::min<std::int64_t>(floor_power_of_two(g.k * lanes / (32 * warps)), tile_m > 2 ? 4 : 8)}});
    Program program = {cat("axpy:", tile_m, "x", tile_n)};
    program.steps.push_back({g, shape.kernel(source, axpy_body, tile_m, tile_n, warps, 32 * warps)});
    programs.push_back(std::move(program));
  }
}

}}}  // namespace cuload::v1::detail

// Offers kernels/batched.cuh for a batch of small 16-bit products.
#pragma once

#include "dot.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline void offer_batched(const Gemm& given, const Target& target, Programs& programs) {
  Gemm g = given.with_rows_contiguous();
  g.normalize();
  // Warps share nothing, so it suits products that memory bounds anyway. Fewer rows are for the other kernels.
  if (!target.has_nvrtc || !has_mma(target, g.a.type) || g.batch < 2 || g.a.column != 1 || g.m <= 8 ||
      std::min(g.n, g.k) > 128)
    return;
  const bool b_along_k = g.b.row == 1;
  const auto in_vectors = [&](const Matrix& x, std::int64_t length, std::int64_t count) {
    return length % count == 0 &&
           x.alignment(target.alignment) >= std::min<std::int64_t>(count * width_of(x.type), 16);
  };
  const bool out_in_vectors =
      in_vectors(g.c, g.n, 8) && address_width(g.epilogue, g.c.type, target) * width_of(g.c.type) == 16;
  const std::int64_t n_tiles = ceil_div(g.n, 32);
  for (const std::int64_t height : {32, 16}) {
    const std::int64_t m_tiles = ceil_div(g.m, height), warps = g.batch * m_tiles * n_tiles;
    const sizes::BatchedSizes<std::int64_t> all = {
        {g.m, g.n, g.k, divisor(m_tiles), strides_of(g.a), strides_of(g.b), strides_of(g.c), g.min_m > 0,
         g.bias_per_row, 0},
        divisor(n_tiles),
        warps,
        out_in_vectors,
        batch_sizes_of(g)};
    const std::string tile =
        instance("BatchedTile", height, g.k > 32 || target.any_size ? 2 : 1, b_along_k, in_vectors(g.a, g.k, 8),
                 b_along_k ? in_vectors(g.b, g.k, 8) : in_vectors(g.b, g.n, 4));
    // The last block's spare warps work out where the products after the last would be.
    KernelCall call = call_of("batched.cuh", instance("batched", kernel_type(g.a.type), tile),
                              kernel_type(g.c.type), g.epilogue, all, 2 * span_of(g));
    call.out = g.c.at, call.first = g.a.at, call.second = g.b.at;
    call.grid[0] = ceil_div(warps, 4);
    call.threads = 128;
    Program program = {cat("batched:", height, "x32")};
    program.steps.push_back({g, call});
    program.gains_by_fixing = true;
    programs.push_back(std::move(program));
  }
}

}}}  // namespace cuload::v1::detail

// Convolutions with few pixels, as at batch 1: the small-tile GEMM kernel, gathering its rows from the image.
#pragma once

#include "../gemm/dot.hpp"
#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr const char* image_rows = R"(
struct Row { idx at; int y, x; };
FN Row row_of(idx m) {
  const int y = (uidx)m / OUT_W % OUT_H * STRIDE_H - PAD_H, x = (uidx)m % OUT_W * STRIDE_W - PAD_W;
  return {(idx)((uidx)m / (OUT_W * OUT_H)) * X_N + (idx)y * X_H + (idx)x * X_W, y, x};
}
FN bool holds(const Row& row, u32 k) { return (u32)(row.y + k / (CG * S) * DILATE_H) < IN_H && (u32)(row.x + k / CG % S * DILATE_W) < IN_W; }
FN idx offset_of(const Row& row, u32 k) { return row.at + (idx)(k / (CG * S)) * DILATE_H * X_H + (idx)(k / CG % S) * DILATE_W * X_W + (idx)(k % CG); }
FN idx out_row(idx m) { return (idx)((uidx)m / (OUT_W * OUT_H)) * Y_N + (idx)((uidx)m / OUT_W % OUT_H) * Y_H + (idx)((uidx)m % OUT_W) * Y_W; }
)";

inline void offer_implicit(const Conv& c, const Target& target, Programs& programs) {
  const std::int64_t in_group = c.w.shape[1], out_group = c.out_channels() / c.groups, length = c.taps() * in_group;
  if (!suits_own_kernels(c, target) || !c.w.is_packed(true) || length < 128) return;
  const std::int64_t width =
      common_width(channel_width(c.x, c.type, target, 8), {in_group, address_width(c.w.at, c.type, target)});
  const Gemm g = {c.pixels(),
                  out_group,
                  length,
                  c.groups,
                  {c.x.at, c.type, 0, 1, in_group},
                  {c.w.at, c.type, 1, length, out_group * length},
                  {c.y.at, c.type, 0, c.y.strides[1], out_group * c.y.strides[1]},
                  c.compute,
                  c.epilogue};
  if (width * width_of(c.type) < 16 || !suits_small_tiles(g, target)) return;
  KernelSource source = conv_source(c);
  source.set({{"BIAS_BATCH", out_group}});
  offer_dot_tiles("implicit", c, {g, source, image_rows, width}, target, programs);
}

}}}  // namespace cuload::v1::detail

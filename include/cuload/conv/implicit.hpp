// Convolutions with few pixels, as at batch 1: the small-tile GEMM kernel, gathering its rows from the image.
#pragma once

#include "../gemm/dot.hpp"
#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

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
  offer_dot_tiles("implicit", c,
                  {g, width, span_of(c), instance("ImageRows", filter_type(c)), sizes_of(c), out_group}, target,
                  programs);
}

}}}  // namespace cuload::v1::detail

// Convolutions with few pixels, as at batch 1: the small-tile GEMM kernel, gathering its rows from the image.
#pragma once

#include "../gemm/dot.hpp"
#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// As a squeeze-and-excitation layer: over in about the time of a launch, and different in each block of a network.
/// A compilation of its own would cost as much as a million runs gain.
inline bool is_tiny_pointwise(const Conv& c) { return c.taps() == 1 && c.pixels() <= 16 && c.w.count() <= 1 << 17; }

inline void offer_implicit(const Conv& c, const Target& target, Programs& programs) {
  const std::int64_t in_group = c.w.shape[1], out_group = c.out_channels() / c.groups, length = c.taps() * in_group;
  if (!suits_own_kernels(c, target) || !c.w.is_packed(true) || (in_group > 1 && c.x.strides[1] != 1) ||
      (length < 128 && !is_tiny_pointwise(c)))
    return;
  const std::int64_t width =
      common_width(channel_width(c.x, c.type, target, 8), {in_group, address_width(c.w.at, c.type, target)});
  const Gemm g = {c.pixels(),
                  out_group,
                  length,
                  c.groups,
                  {c.x.at, c.type, 0, 1, in_group * c.x.strides[1]},
                  {c.w.at, c.type, 1, length, out_group * length},
                  {c.y.at, c.type, 0, c.y.strides[1], out_group * c.y.strides[1]},
                  c.compute,
                  c.epilogue};
  if (!suits_small_tiles(g, target)) return;
  SmallProduct product = {g, width, span_of(c), instance("ImageRows", filter_type(c)), sizes_of(c), out_group};
  const bool has_vectors = width * width_of(c.type) == 16 || width == 8;
  if (!is_tiny_pointwise(c)) {
    if (has_vectors) offer_dot_tiles("implicit", c, product, dot_tiles(product, target), target, programs);
    return;
  }
  // Few kernels serve them all: with whole vectors for any length, and for a few odd channels.
  Target any = target;
  any.any_size = has_vectors || length > 32;
  if (!has_vectors) product.width = 1;
  // A multiprocessor holds one block of 16 warps, and a second wave would double the time.
  const std::int64_t filters = out_group * c.groups > 8 * target.multiprocessors ? 16 : 8;
  const DotTile tile = uses_tensor_cores(product, target) ? DotTile{16, filters, 1, 1, 16} : DotTile{4, 4, 1, 1, 8};
  programs.push_back(dot_program("implicit", c, product, tile, any));
}

}}}  // namespace cuload::v1::detail

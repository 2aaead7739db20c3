// Offers the depthwise kernels, and chooses their tiles.
#pragma once

#include "depthwise_banded.hpp"
#include "depthwise_planar.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool suits_depthwise(const Conv& c, const Target& target) {
  return suits_own_kernels(c, target) && c.w.shape[1] == 1 && c.groups > 1 && c.taps() <= 1024 &&
         c.w.shape[4] <= 64 && c.stride[1] <= 4 && c.stride[2] <= 4 && c.dilation[2] <= 32;
}

/// The outputs of one thread.
struct DepthwiseTile {
  std::int64_t channels, height, width;
};

inline bool has_large_filter(const Conv& c) { return c.taps() > 9 || c.dilation[1] > 1; }

inline Program depthwise_program(const Conv& c, const Target& target, const DepthwiseTile& tile) {
  const bool last = c.y.strides[1] == 1;
  const std::int64_t v =
      c.groups == c.out_channels() ? channel_width(c.x, c.type, target, output_width(c, target, tile.channels)) : 1;
  const std::int64_t height =
      target.any_size && c.x.shape[3] > 1 ? tile.height : std::min(tile.height, c.y.shape[3]);
  const std::int64_t width = target.any_size ? tile.width : std::min(tile.width, c.y.shape[4]);
  const std::int64_t all_lanes = c.out_channels() / v,
                     most_lanes =
                         std::clamp<std::int64_t>((8192 / c.taps() - 4) / v, 1, has_large_filter(c) ? 16 : 48);
  const std::int64_t lanes = last ? even_part(all_lanes, most_lanes) : 0;
  const std::int64_t threads = last ? 256 / lanes * lanes : 128, blocks = last ? 2 : 4;
  const std::int64_t places = c.batch() * ceil_div(c.y.shape[3], height) * ceil_div(c.y.shape[4], width);
  const std::int64_t columns = last ? ceil_div(all_lanes, lanes) : 1;
  const std::int64_t rows = last ? resident_blocks(ceil_div(places, threads / lanes), columns, blocks, target)
                                 : ceil_div(places * c.out_channels(), threads);
  const std::string kernel = instance("depthwise", kernel_type(c.type), filter_type(c),
                                      instance("DepthwiseTile", height, width, v, last ? most_lanes : 0));
  KernelCall call = tiled_conv_call("depthwise.cuh", kernel, c, height, width, last ? lanes : c.out_channels());
  call.grid = {rows, columns, 1};
  call.threads = threads;
  Program program = {cat("depthwise:", height, "x", width, "x", v), {{c, call}}};
  program.gains_by_fixing = true;
  return program;
}

/// Whether there are so few outputs that they are better spread over as many threads as can be.
inline bool has_few_outputs(const Conv& c, const Target& target) {
  return c.y.count() < 3072 * target.multiprocessors;
}

/// The tiles that can win, the likeliest first.
inline std::vector<DepthwiseTile> depthwise_tiles(const Conv& c, const Target& target) {
  if (c.y.strides[1] != 1) {
    if (has_large_filter(c)) return {{1, 1, 4}, {1, c.taps() > 49 ? 1 : 4, 2}};
    return {{1, 4, 1}, {1, 7, 2}};
  }
  if (c.taps() > 25) return {{2, 1, 14}, {4, 1, 7}};
  if (has_large_filter(c)) return {{4, 2, 4}, {4, 1, 4}};
  const DepthwiseTile usual = c.x.shape[3] == 1 ? DepthwiseTile{4, 1, 4} : DepthwiseTile{4, 4, 2};
  if (has_few_outputs(c, target)) return {{4, 1, 2}, usual};
  return {usual};
}

inline std::vector<BandedTile> banded_tiles(const Conv& c) {
  if (c.stride[1] > 1) return {{4, 2, 3}};
  if (c.w.shape[3] * banded_depth(c) <= 10) return {{7, 2, reach_of(c, 1, 1) <= 5 ? 4 : 3}};
  return {{7, 2, 3}, {7, 4, 2}};
}

inline void offer_depthwise(const Conv& c, const Target& target, Programs& programs) {
  if (!suits_depthwise(c, target)) return;
  offer_planar(c, target, programs);
  if (suits_banded(c, target))
    for (const BandedTile& tile : banded_tiles(c))
      if (auto program = banded_program(c, target, tile)) programs.push_back(std::move(*program));
  for (const DepthwiseTile& tile : depthwise_tiles(c, target))
    programs.push_back(depthwise_program(c, target, tile));
}

}}}  // namespace cuload::v1::detail

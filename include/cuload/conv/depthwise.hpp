// Offers kernels/depthwise.cuh, at a few tiles.
#pragma once

#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool suits_depthwise(const Conv& c, const Target& target) {
  return suits_own_kernels(c, target) && c.w.shape[1] == 1 && c.groups > 1 && c.taps() <= 1024 &&
         c.w.shape[4] <= 64 && c.stride[1] <= 4 && c.stride[2] <= 4 && c.dilation[2] <= 32;
}

inline void offer_depthwise(const Conv& c, const Target& target, Programs& programs) {
  if (!suits_depthwise(c, target)) return;
  struct Tile {
    std::int64_t channels, height, width;
  };
  const bool last = c.y.strides[1] == 1, large = c.taps() > 9 || c.dilation[1] > 1;
  const std::int64_t widest =
      c.groups != c.out_channels() || !last
          ? 1
          : common_width(channel_width(c.x, c.type, target, 8),
                         {channel_width(c.y, c.type, target, 8), address_width(c.epilogue.bias, c.type, target),
                          address_width(c.epilogue, c.type, target)});
  using Tiles = std::vector<Tile>;
  Tiles tiles = !last   ? (large ? Tiles{{1, 1, 4}, {1, c.taps() > 49 ? 1 : 4, 2}} : Tiles{{1, 4, 1}, {1, 7, 2}})
                : large ? Tiles{c.taps() > 25 ? Tile{2, 1, 14} : Tile{4, 2, 4}, {4, 1, 7}, {4, 1, 4}}
                        : Tiles{{4, 4, 2}, {4, 2, 4}, {4, 1, 2}};
  // Few outputs are better spread over many threads.
  if (c.y.count() < 16384 * target.multiprocessors && last && !large) std::swap(tiles.front(), tiles.back());
  const std::size_t first = programs.size();
  for (const Tile& tile : tiles) {
    const bool is_line = c.x.shape[3] == 1;
    const std::int64_t v = std::min(tile.channels, widest);
    const std::int64_t height = target.any_size && !is_line ? tile.height : std::min(tile.height, c.y.shape[3]);
    const std::int64_t width = target.any_size ? tile.width : std::min(tile.width, c.y.shape[4]);
    const std::int64_t all_lanes = c.out_channels() / v,
                       most_lanes = std::clamp<std::int64_t>((8192 / c.taps() - 4) / v, 1, large ? 16 : 48);
    const std::int64_t lanes = last ? ceil_div(all_lanes, ceil_div(all_lanes, most_lanes)) : 0;
    const std::int64_t threads = last ? 256 / lanes * lanes : 128, blocks = last ? 2 : 4;
    const std::int64_t places = c.batch() * ceil_div(c.y.shape[3], height) * ceil_div(c.y.shape[4], width);
    const std::int64_t columns = last ? ceil_div(all_lanes, lanes) : 1;
    const std::int64_t rows = last ? resident_blocks(ceil_div(places, threads / lanes), columns, blocks, target)
                                   : ceil_div(places * c.out_channels(), threads);
    Program program = {cat("depthwise:", height, "x", width, "x", v)};
    const std::string kernel = instance("depthwise", kernel_type(c.type), filter_type(c),
                                        instance("DepthwiseTile", height, width, v, last ? most_lanes : 0));
    KernelCall call = tiled_conv_call("depthwise.cuh", kernel, c, height, width, last ? lanes : c.out_channels());
    call.grid = {rows, columns, 1};
    call.threads = threads;
    program.steps.push_back({c, call});
    program.gains_by_fixing = true;
    program.preferred = programs.size() == first;
    programs.push_back(std::move(program));
  }
}

}}}  // namespace cuload::v1::detail

// Finds the tiles that the estimate favours for a problem.
#pragma once

#include "cost.hpp"
#include "cost_scattered.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct RankedTile {
  HopperTile tile;
  double cycles;
};

class TileSearch {
 public:
  TileSearch(const HopperShape& shape, const Target& target) : shape_(shape), target_(target) {
    for (const std::int64_t width : box_widths()) {
      if (shape.planar) {
        try_box(*box_of(1, 1, width));
        continue;
      }
      if (target.few_kernels) {
        try_usual_form(width);
        continue;
      }
      if (shape.filters > 32) try_filters_as_rows(width);
      for (const std::int64_t blocks : {1, 2, 4, 8})
        if (const auto box = largest_box(width, 64 * blocks); box && (blocks == 1 || box->span > 32 * blocks))
          try_pixels_as_rows(*box, blocks);
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const RankedTile& a, const RankedTile& b) { return a.cycles < b.cycles; });
  }

  /// The tiles of one box, in no order. It need not cut the output evenly.
  TileSearch(const HopperShape& shape, const Target& target, std::int64_t images, std::int64_t height,
             std::int64_t width)
      : shape_(shape), target_(target) {
    if (std::min({images, height, width}) < 1 || std::max({images, height, width}) > 256) return;
    if (shape.planar && (images * height > 1 || width % 64)) return;
    if (const auto box = box_of(images, height, width); box && box->span <= 512) try_box(*box);
  }

  /// The best first.
  std::vector<RankedTile> found;

 private:
  [[nodiscard]] bool is_line() const { return shape_.height == 1 && shape_.images == 1; }

  /// The width of a line's tiles, where each may load `most` pixels with its border.
  [[nodiscard]] std::int64_t even_width(std::int64_t most) const {
    const std::int64_t unit = std::max(shape_.gathered, shape_.along_pixels ? shape_.written : 1);
    return unit * even_part(shape_.width / unit, std::max<std::int64_t>((most - shape_.border_across) / unit, 1));
  }

  [[nodiscard]] std::vector<std::int64_t> box_widths() const {
    if (shape_.planar) return {64, 128, 192, 256};
    std::vector<std::int64_t> widths;
    const auto add = [&](std::int64_t width) {
      if (width <= std::min<std::int64_t>(shape_.width, 256) && !std::count(widths.begin(), widths.end(), width))
        widths.push_back(width);
    };
    for (std::int64_t parts = 1; parts <= 4; ++parts) add(ceil_div(shape_.width, parts));
    for (std::int64_t width = is_line() ? 32 : 8; width <= 256; width += is_line() ? 16 : width)
      add(is_line() ? even_width(width) : width);
    return widths;
  }

  /// wgmma takes a box's pixels in their window's order, with the border between its rows. Of a box that is 8
  /// wide it takes one run from each row, and so wastes nothing.
  [[nodiscard]] std::optional<PixelBox> box_of(std::int64_t images, std::int64_t height, std::int64_t width) const {
    // Each group has filters of its own.
    if (images > 1 && shape_.conv.groups > 1) return std::nullopt;
    PixelBox box = {images, height, width, shape_.window_extent(width, 2), shape_.window_extent(height, 1)};
    if (width < 1 || box.pitch * shape_.conv.stride[2] > 256 || box.window_height * shape_.conv.stride[1] > 256)
      return std::nullopt;
    const std::int64_t rows = (images - 1) * box.window_height + height;
    const bool in_runs = width <= 8 && box.pitch > 8;
    if (in_runs) box.run_step = box.pitch, box.block_step = 8 * box.pitch;
    box.span = in_runs ? 8 * rows : (rows - 1) * box.pitch + width;
    return box;
  }

  /// Visits the boxes of one width that cut the output evenly, from the smallest up to `most` pixels.
  template <class Visit>
  void each_box(std::int64_t width, std::int64_t most, Visit visit) const {
    const auto fits = [&](std::int64_t images, std::int64_t height) {
      const auto box = box_of(images, height, width);
      const bool is_even = even_part(shape_.height, height) == height && even_part(shape_.images, images) == images;
      if (box && box->span <= most && is_even) visit(*box);
      return box && box->span <= most;
    };
    for (std::int64_t height = 1; height <= shape_.height; ++height)
      if (!fits(1, height)) return;
    for (std::int64_t images = 2;
         images <= std::min<std::int64_t>(shape_.images, 256) && fits(images, shape_.height);)
      ++images;
  }

  [[nodiscard]] std::optional<PixelBox> largest_box(std::int64_t width, std::int64_t most) const {
    std::optional<PixelBox> largest;
    each_box(width, most, [&](const PixelBox& box) { largest = box; });
    if (is_line() && largest && width != even_width(most)) return std::nullopt;
    return largest;
  }

  void try_box(const PixelBox& box) {
    if (box.span <= 256) try_filters_as_rows(box);
    const std::int64_t blocks = floor_power_of_two(2 * ceil_div(box.span, 64) - 1);
    // A planar tile has no spare row to stage what lies beyond it.
    if (!shape_.planar || 64 * blocks == box.span) try_pixels_as_rows(box, blocks);
  }

  /// The one form for this many filters that is never far from the best.
  void try_usual_form(std::int64_t width) {
    each_box(width, 128, [&](const PixelBox& box) {
      if (shape_.filters > 32)
        try_schedules({box, true, 1, 128, shape_.filters > 64 ? 2 : 1});
      else
        try_schedules({box, false, 2, 32});
    });
  }

  void try_filters_as_rows(std::int64_t width) {
    each_box(width, 256, [&](const PixelBox& box) {
      if (box.span >= 32 || box.count() >= shape_.pixels_alike()) try_filters_as_rows(box);
    });
  }

  void try_filters_as_rows(const PixelBox& box) {
    for (std::int64_t groups = 1; groups <= (shape_.filters > 64 ? 2 : 1); ++groups)
      try_schedules({box, true, 1, round_up(box.span, 8), groups});
  }

  void try_pixels_as_rows(const PixelBox& box, std::int64_t blocks) {
    for (const std::int64_t width : {8, 16, 32, 48, 64, 80, 96, 128, 160, 192, 256}) {
      for (std::int64_t groups = 1; groups <= std::min<std::int64_t>(blocks, 2); ++groups) {
        HopperTile tile = {box, false, blocks / groups, width, groups};
        if (tile.registers(shape_) > 128 || tile.stack > 4 || (width < 32 && width < shape_.filters && blocks > 1))
          continue;
        try_schedules(tile);
        const std::int64_t slabs = ceil_div(shape_.channels, shape_.slab);
        for (const std::int64_t split : {2, 3, 4, 6, 8}) {
          tile.split = split;
          // Adding up a cluster's sums takes registers, so a split leaves a quarter of the sums' room free.
          if (split <= target_.cluster_blocks && tile.stack == 1 && tile.sums() <= 96 && width % (8 * split) == 0 &&
              ceil_div(slabs, split) * (split - 1) < slabs)
            try_schedules(tile);
        }
      }
      if (width >= shape_.filters) break;
    }
  }

  void try_schedules(HopperTile tile) {
    const std::int64_t registers = tile.registers(shape_);
    if (registers > (shape_.scatters && shape_.inputs.size() > 1 ? 96 : 128)) return;
    const std::int64_t tiles = ceil_div(shape_.filters, tile.filters()) * ceil_div(shape_.images, tile.box.images) *
                               ceil_div(shape_.height, tile.box.height) * ceil_div(shape_.width, tile.box.width);
    // A cluster lies within one group of multiprocessors, so large ones leave some unused.
    const std::int64_t usable = target_.multiprocessors * (tile.split <= 2 ? 100 : tile.split <= 4 ? 91 : 85) / 100;
    const bool one_round = tiles * tile.split <= usable;
    if (!one_round && tile.split > 1) return;
    const auto add = [&] {
      const HopperLayout layout(shape_, tile, target_);
      if (!layout.fits) return;
      found.push_back({tile, shape_.scatters || shape_.gathers
                                 ? ScatteredTileCost(shape_, tile, layout, target_).cycles()
                                 : TileCost(shape_, tile, layout, target_).cycles()});
    };
    tile.teams = !one_round && tile.groups == 1 ? 2 : 1;
    add();
    tile.teams = 1;
    tile.halved = true;
    const bool has_few_sums = registers <= (tile.split > 1 || shape_.scatters ? 48 : 64) && !target_.few_kernels;
    if (shape_.gathers ? tile.groups == 1 && registers <= 64 : tile.groups == 1 || has_few_sums) add();
  }

  const HopperShape& shape_;
  const Target& target_;
};

}}}  // namespace cuload::v1::detail

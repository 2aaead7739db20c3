// One way to cut a problem into the wgmma kernel's tiles, and the shared memory that follows from it.
#pragma once

#include "shape.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// A box of the output's pixels, and how wgmma walks its window.
struct PixelBox {
  std::int64_t images = 1, height = 1, width = 1;
  std::int64_t pitch = 1, window_height = 1, run_step = 8, block_step = 64;
  /// How many pixels wgmma must take to cover it.
  std::int64_t span = 0;

  [[nodiscard]] std::int64_t count() const { return images * height * width; }
};

struct HopperTile {
  PixelBox box;
  bool filters_are_rows = false;
  /// As in `HopperForm` and `HopperSizes`.
  std::int64_t stack = 1, width = 8, groups = 1, teams = 1, split = 1;
  /// Whether it keeps to half a multiprocessor, so that another block, or the next kernel's, can start beside it.
  bool halved = false;

  [[nodiscard]] std::int64_t filters() const { return filters_are_rows ? 64 * groups : width; }
  [[nodiscard]] std::int64_t sums() const { return stack * width / 2; }

  /// Thirds keep a step's sums beside the tile's.
  [[nodiscard]] std::int64_t registers(const HopperShape& shape) const { return (shape.thirds ? 2 : 1) * sums(); }

  [[nodiscard]] std::string name() const {
    return cat(filters_are_rows ? "f" : "p", filters(), "x", box.images, "x", box.height, "x", box.width,
               box.run_step == 8 ? "" : "r", teams > 1 ? "t" : "g", groups * teams,
               split > 1 ? cat("k", split) : "", halved ? "h" : "");
  }
};

/// The grid and the shared memory of a tile. `fits` is false if there is too little of that.
struct HopperLayout {
  using Ring = sizes::RingSizes<std::int64_t>;

  HopperLayout(const HopperShape& shape, const HopperTile& tile, const Target& target) {
    const Conv& c = shape.conv;
    const PixelBox& box = tile.box;
    // With few filters one tap is too little work to hide a step's bookkeeping.
    if (!shape.thirds && tile.filters() <= 64 && c.w.shape[4] <= 4 && c.stride[2] == 1 && c.dilation[2] == 1)
      step_taps = c.w.shape[4];
    slabs = ceil_div(ceil_div(shape.channels, shape.slab), tile.split);
    steps = slabs * c.taps() / step_taps;
    // Large filters keep the memory busy by themselves, and fetching a part of them early only slows that down.
    if (width_of(c.type) * c.w.count() <= target.cache_bytes / 5 && c.groups == 1)
      prefetch_steps = std::min<std::int64_t>(steps, 16);
    filter_tiles = ceil_div(shape.filters, tile.filters());
    pixel_tiles =
        ceil_div(shape.images, box.images) * ceil_div(shape.height, box.height) * ceil_div(shape.width, box.width);
    const std::int64_t tiles = filter_tiles * pixel_tiles, room = target.multiprocessors * (tile.halved ? 2 : 1);
    rounds = ceil_div(tiles, room);
    blocks = std::min(tiles, room);
    // What comes first stays in the cache for its neighbours, so that should be the larger.
    pixels_first = rounds > 1 && c.w.count() > c.x.count();
    period_ = c.groups > 1 ? tiles / shape.images * c.groups : filter_tiles;
    if (rounds > 1 && !pixels_first && blocks / period_ * period_ * rounds >= tiles)
      blocks = blocks / period_ * period_;

    lay_out_staging(shape, tile);
    const std::size_t staged_inputs = shape.scatters ? 0 : shape.inputs.size();
    const std::int64_t staging = tile.teams * (staged_inputs > 1 ? 2 : 1) * staging_bytes;
    // A block with one tile stages it where its rings were.
    const bool overlays = rounds == 1 && staged_inputs == 0;
    // Loads in flight need room in L1, which is what shared memory leaves.
    const std::int64_t whole = target.shared_bytes - (shape.gathers ? 32 << 10 : 0);
    const std::int64_t limit = tile.halved ? (whole - 1024) / 2 : whole, row = shape.row_bytes;

    const std::int64_t border = shape.border_down * box.pitch + shape.border_across;
    const std::int64_t loaded = box.images * box.window_height * box.pitch;
    const std::int64_t read =
        ((box.images - 1) * box.window_height + box.height - 1) * box.pitch + box.width + border;
    const std::int64_t plane_bytes = round_up(row * std::max(loaded, read), 1024);
    windows = {sizes::hopper_control_bytes, 0, shape.planes * plane_bytes, shape.planes * row * loaded};
    // A step of half a slab reads no more than that.
    if (shape.planar && shape.channels <= shape.slab / 2 && tile.split == 1) windows.loaded_bytes /= 2;
    // What the slot holds past the last filter reaches no output.
    loaded_filters = step_taps * shape.planes == 1 ? std::min(tile.filters(), shape.filters) : tile.filters();
    const std::int64_t filter_bytes = row * shape.planes * step_taps;
    filters = {0, 0, round_up(filter_bytes * tile.filters(), 1024), filter_bytes * loaded_filters};
    fits = share_out(limit - windows.at - (overlays ? 0 : staging), slabs * shape.windows);
    if (shape.gathers) count_gatherers(shape, tile, loaded);
    filters.at = windows.at + windows.slots * windows.slot_bytes;
    // wgmma reads on past the last window's pixels, and a cluster adds up its sums in the rings' place.
    const std::int64_t reach = tile.filters_are_rows
                                   ? tile.width / 8 * box.run_step
                                   : (tile.stack * tile.groups - 1) * box.block_step + 8 * box.run_step;
    const std::int64_t exchange = tile.split > 1 ? 512 * tile.groups * tile.sums() : 0;
    const std::int64_t end = std::max(filters.at + filters.slots * filters.slot_bytes, windows.at + exchange);
    staging_at = overlays ? windows.at : end;
    shared_bytes = std::max({end, staging_at + staging, filters.at - plane_bytes + row * (reach + border)});
    fits = fits && shared_bytes <= limit && tiles >> 30 == 0;
    // A shorter tile loses less to a block beside it than the next kernel gains by starting early.
    const std::int64_t tensor_cycles = 2 * slabs * c.taps() * shape.planes * tile.stack * tile.groups * tile.width;
    minds_crowding = tiles * tile.split <= target.multiprocessors && 2 * shared_bytes < target.shared_bytes &&
                     tensor_cycles >= 4000;
  }

  /// The steps by which the shorter ring runs ahead of the one being multiplied.
  [[nodiscard]] double lead(const HopperShape& shape) const {
    const auto ahead = [&](const Ring& ring, std::int64_t loads) {
      return ring.slots >= loads * rounds
                 ? 1e3
                 : static_cast<double>((ring.slots - 1) * steps) / static_cast<double>(loads);
    };
    return std::min(ahead(windows, slabs * shape.windows), keeps_filters ? 1e3 : ahead(filters, steps));
  }

  /// The vectors in which threads gather and scatter, or 0. A window takes `gather_items` turns of a warp.
  std::int64_t gathered = 0, written = 0, gather_items = 0, gather_warps = 0, most_threads = 320;
  bool fits = false, pixels_first = false, keeps_filters = false, minds_crowding = false;
  /// `slabs` and `steps` are for one tile in one block. `rounds` is the tiles of the busiest block.
  std::int64_t step_taps = 1, slabs = 0, steps = 0, filter_tiles = 0, pixel_tiles = 0, rounds = 0, blocks = 0;
  std::int64_t prefetch_steps = 0, loaded_filters = 0;
  std::int64_t chunk = 0, chunk_bytes = 0, staging_at = 0, staging_bytes = 0, shared_bytes = 0;
  Ring windows = {}, filters = {};

 private:
  void lay_out_staging(const HopperShape& shape, const HopperTile& tile) {
    const std::int64_t own = tile.filters() / tile.split, pixels = tile.box.count();
    if (shape.planar) {
      chunk = 64;
      chunk_bytes = 2 * chunk * round_up(own, 16);
      staging_bytes = pixels / chunk * chunk_bytes;
      return;
    }
    if (!shape.scatters) {
      chunk = filter_tiles * tile.split > 1 ? common_width(64, {own})
                                            : std::min<std::int64_t>(floor_power_of_two(2 * own - 1), 64);
      chunk_bytes = round_up((pixels + 1) * 2 * chunk, 1024);
      staging_bytes = ceil_div(round_up(own, 16), chunk) * chunk_bytes;
      return;
    }
    staging_bytes = 4 * tile.groups * sizes::scatter_staging_bytes;
    // A vector is neighbours among wgmma's pixels, so it must not begin in the border.
    const PixelBox& box = tile.box;
    const bool skips_border = box.run_step != 8 || pixels == box.width;
    written =
        shape.along_pixels ? common_width(shape.written, {box.width, skips_border ? 0 : box.pitch}) : shape.written;
  }

  /// A block's registers go to its warps evenly, so the fewer its sums, the more warps can gather.
  void count_gatherers(const HopperShape& shape, const HopperTile& tile, std::int64_t window_pixels) {
    gathered = common_width(shape.gathered, {tile.box.width});
    const std::int64_t sharers = std::max<std::int64_t>(gathered / 2, 1);
    gather_items = ceil_div(window_pixels / gathered * sharers, 32);
    most_threads = tile.halved ? 256 : tile.registers(shape) <= 64 ? 512 : 384;
    // A warp must not wait for a slot that is two laps behind.
    gather_warps = std::min(
        {most_threads / 32 - 4 * tile.groups * tile.teams - 1, std::int64_t{7}, gather_items * windows.slots});
  }

  /// Gives the two rings `bytes`, so that both run about as far ahead. A slot is released one step late, so a ring
  /// that is used twice needs two.
  bool share_out(std::int64_t bytes, std::int64_t tile_windows) {
    const std::int64_t most_windows = std::min<std::int64_t>(tile_windows * rounds, sizes::hopper_window_slots);
    const std::int64_t most_filters = std::min<std::int64_t>(steps * rounds, sizes::hopper_filter_slots);
    const std::int64_t beside_filters =
        std::min((bytes - steps * filters.slot_bytes) / windows.slot_bytes, most_windows);
    keeps_filters = rounds > 1 && !pixels_first && blocks % period_ == 0 && steps <= most_filters &&
                    beside_filters >= (steps > tile_windows ? 2 : std::min<std::int64_t>(most_windows, 4));
    windows.slots = keeps_filters ? beside_filters : std::min<std::int64_t>(most_windows, 2);
    filters.slots = keeps_filters ? steps : std::min<std::int64_t>(most_filters, 2);
    bytes -= windows.slots * windows.slot_bytes + filters.slots * filters.slot_bytes;
    while (!keeps_filters) {
      const bool windows_lag = (windows.slots - 1) * steps < (filters.slots - 1) * tile_windows;
      const bool more_windows = windows.slots < most_windows && windows.slot_bytes <= bytes;
      const bool more_filters = filters.slots < most_filters && filters.slot_bytes <= bytes;
      if (!more_windows && !more_filters) break;
      Ring& ring = more_windows && (windows_lag || !more_filters) ? windows : filters;
      ++ring.slots;
      bytes -= ring.slot_bytes;
    }
    return bytes >= 0;
  }

  /// After so many tiles the same filters come again.
  std::int64_t period_ = 1;
};

}}}  // namespace cuload::v1::detail

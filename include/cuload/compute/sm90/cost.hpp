// Estimates how long a tile takes, to choose the few that are worth timing, and the one to take untimed.
#pragma once

#include "tile_work.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// For 16 bits and channels last, in cycles. The constants are fitted to 6,500 timings of 200 layers on an H100.
/// Among one layer's tiles it errs by 6%.
class TileCost : TileWork {
 public:
  using TileWork::TileWork;

  [[nodiscard]] double cycles() const {
    const bool shares = layout_.blocks * tile_.split > target_.multiprocessors;
    const double busy = tensor_cycles(), finish = finish_cycles(), steps = real(layout_.steps);
    const double multiply =
        softly_longest({busy, copy_cycles(), step_cycles * steps, load_cycles * steps / layout_.lead(shape_)});
    // Two teams or two blocks hide each other's epilogue, though they contend for shared memory.
    const double overlapped = std::max(multiply, shares ? busy / 2 + finish : (multiply + finish) / 2) +
                              0.136 * std::min(multiply, finish);
    const double round = shares || tile_.teams > 1 ? overlapped : multiply + finish;
    const double work = real(layout_.rounds - 1) * round + multiply + finish;
    const bool starts_early = !shares && 2 * layout_.shared_bytes < target_.shared_bytes &&
                              (tile_.groups * tile_.teams == 1 || tile_.sums() <= 48 || tile_.halved);
    return (std::hypot(work, cache_cycles()) + (starts_early ? 2350 : 3110)) * correction() *
               (rereads_from_memory() ? 1.2 : 1) +
           exchange_cycles();
  }

 private:
  /// What a step's bookkeeping takes, and a copy from L2.
  static constexpr double step_cycles = 262, load_cycles = 863;

  [[nodiscard]] std::int64_t own_filters() const { return tile_.filters() / tile_.split; }

  /// For what the sums of cycles leave out.
  [[nodiscard]] double correction() const {
    // A block that fills a multiprocessor for a single tile overlaps nothing.
    if (layout_.rounds == 1) return 2 * layout_.shared_bytes > target_.shared_bytes ? 1.05 : 1;
    if (tile_.teams == 1) return 1;
    // Teams hide a long epilogue better than two blocks do, but they stall together on a short ring.
    return (has_costly_activation() ? 0.953 : 1) * (layout_.lead(shape_) <= 1 ? 1.14 : 1);
  }

  /// Whether several tiles read each pixel of a product that outgrows the cache.
  [[nodiscard]] bool rereads_from_memory() const {
    const double bytes = 2 * real(shape_.conv.pixels()) * real(shape_.channels + shape_.filters * tensors());
    return layout_.filter_tiles > 1 && shape_.conv.taps() == 1 && bytes > 0.57 * real(target_.cache_bytes);
  }

  /// For one round. A narrow wgmma waits for shared memory, and not for arithmetic.
  [[nodiscard]] double tensor_cycles() const {
    const double count = wgmma_count(), width = real(tile_.width);
    const double reads = count * (16 + width / 4) + (window_bytes() + filter_bytes()) / 1000;
    return (std::max(count * width / 2, reads) + 340) * crowd();
  }

  /// How much of a box lies inside its tensor. A single round lasts as long as its last box does.
  [[nodiscard]] double share_inside(std::int64_t size, std::int64_t box) const {
    const std::int64_t boxes = ceil_div(size, box);
    return layout_.rounds == 1 ? real(size - (boxes - 1) * box) / real(box) : real(size) / real(boxes * box);
  }

  /// For one round. A tensor copy takes about three times as long to fill a row with zeros as to fetch one.
  [[nodiscard]] double copy_cycles() const {
    const PixelBox& box = tile_.box;
    const double pixels = share_inside(shape_.images, box.images) * share_inside(shape_.height, box.height) *
                          share_inside(shape_.width, box.width);
    const double filters = share_inside(shape_.filters, layout_.loaded_filters);
    return (window_bytes() * (0.78 + 2.46 * (1 - pixels)) + filter_bytes() * (1.31 + 1.97 * (1 - filters))) / 128 *
           crowd();
  }

  [[nodiscard]] double finish_cycles() const {
    const double per_sum = 14 + (has_costly_activation() ? 4.6 : 0) + 2.5 * real(tensors() - 1);
    return 114 + real(tile_.sums()) / real(tile_.split) * per_sum * (tile_.groups > 1 ? 1.58 : 1);
  }

  /// Each row of a stored chunk costs about a line of the cache, however short it is.
  [[nodiscard]] double cache_cycles() const {
    const std::int64_t chunks = shape_.planar
                                    ? std::min(own_filters(), shape_.filters) * tile_.box.width / layout_.chunk
                                    : tile_.box.count() * ceil_div(own_filters(), layout_.chunk);
    const std::int64_t rows = chunks * tensors();
    return (window_bytes() + filter_bytes() + real(rows * (2 * layout_.chunk + 154))) * real(all_tiles()) / 10000;
  }

  [[nodiscard]] double exchange_cycles() const { return tile_.split == 1 ? 0 : 770 + 64.5 * sums_sent(); }
};

}}}  // namespace cuload::v1::detail

// Estimates how long a tile takes, to choose the few that are worth timing, and the one to take untimed.
#pragma once

#include "tile.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// In cycles. The constants are fitted to some 3,000 timings of 170 layers on an H200 and an H100. Among one
/// layer's tiles it errs by 6%.
class TileCost {
 public:
  TileCost(const HopperShape& shape, const HopperTile& tile, const HopperLayout& layout, const Target& target)
      : shape_(shape), tile_(tile), layout_(layout), target_(target) {}

  [[nodiscard]] double cycles() const {
    const bool shares = layout_.blocks * tile_.split > target_.multiprocessors;
    const double busy = tensor_cycles(), finish = finish_cycles(), steps = real(layout_.steps);
    const double multiply = std::max({busy, step_cycles * steps, load_cycles * steps / layout_.lead(shape_)});
    // Two teams or two blocks hide each other's epilogue, though they contend for shared memory.
    const double overlapped = std::max(multiply, shares ? busy / 2 + finish : (multiply + finish) / 2) +
                              0.43 * std::min(multiply, finish);
    const double round = shares || tile_.teams > 1 ? overlapped : multiply + finish;
    const double work = real(layout_.rounds - 1) * round + multiply + finish;
    const bool starts_early = !shares && 2 * layout_.shared_bytes < target_.shared_bytes &&
                              (tile_.groups * tile_.teams == 1 || tile_.sums() <= 48 || tile_.halved);
    return (std::hypot(work, cache_cycles()) + (starts_early ? 4150 : 4700)) * correction() + exchange_cycles();
  }

 private:
  /// What a step's bookkeeping takes, and a copy from L2.
  static constexpr double step_cycles = 320, load_cycles = 1080;

  static double real(std::int64_t value) { return static_cast<double>(value); }
  [[nodiscard]] std::int64_t all_tiles() const { return layout_.filter_tiles * layout_.pixel_tiles * tile_.split; }
  [[nodiscard]] std::int64_t own_filters() const { return tile_.filters() / tile_.split; }

  [[nodiscard]] bool has_costly_activation() const {
    return row_of(shape_.conv.epilogue.activation).fast_error > 0;
  }

  /// For what the sums of cycles leave out.
  [[nodiscard]] double correction() const {
    // A block that fills a multiprocessor for a single tile overlaps nothing.
    if (layout_.rounds == 1) return 2 * layout_.shared_bytes > target_.shared_bytes ? 1.07 : 1;
    if (tile_.teams == 1) return 1;
    // Teams hide a long epilogue better than two blocks do, but they stall together on a short ring.
    return (has_costly_activation() ? 0.93 : 1) * (layout_.lead(shape_) <= 1 ? 1.07 : 1);
  }

  [[nodiscard]] double loaded_bytes() const {
    return real(layout_.slabs * shape_.windows * layout_.windows.loaded_bytes +
                (layout_.keeps_filters ? 0 : layout_.steps * layout_.filters.loaded_bytes));
  }

  /// For one round. A narrow wgmma waits for shared memory, and not for arithmetic.
  [[nodiscard]] double tensor_cycles() const {
    const std::int64_t depth = tile_.split > 1 ? 4 * layout_.slabs : 2 * ceil_div(shape_.channels, 32);
    const double count = real(shape_.conv.taps() * depth * tile_.stack * tile_.groups), width = real(tile_.width);
    const double tile = std::max(count * width / 2, count * (16 + width / 4) + loaded_bytes() / 400) + 170;
    return tile * real(ceil_div(all_tiles(), target_.multiprocessors)) / real(layout_.rounds);
  }

  [[nodiscard]] double finish_cycles() const {
    const double per_sum = 1 + (has_costly_activation() ? 11 : 0) + 3.6 * static_cast<double>(shape_.inputs.size());
    const double rows = real(tile_.box.count() * ceil_div(own_filters(), layout_.chunk));
    return 830 + real(tile_.sums()) / real(tile_.split) * per_sum * (tile_.groups > 1 ? 1.5 : 1) + rows / 2;
  }

  [[nodiscard]] double cache_cycles() const {
    const auto tensors = static_cast<std::int64_t>(1 + shape_.inputs.size());
    return (loaded_bytes() + real(2 * tile_.box.count() * own_filters() * tensors)) * real(all_tiles()) / 12000;
  }

  [[nodiscard]] double exchange_cycles() const {
    return tile_.split == 1 ? 0
                            : 1530 + 45 * real(tile_.groups * tile_.sums() * (tile_.split - 1)) / real(tile_.split);
  }

  const HopperShape& shape_;
  const HopperTile& tile_;
  const HopperLayout& layout_;
  const Target& target_;
};

}}}  // namespace cuload::v1::detail

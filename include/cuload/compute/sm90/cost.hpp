// Estimates how long a tile takes, to choose the few that are worth timing, and the one to take untimed.
#pragma once

#include "tile.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// In cycles. The constants are fitted to 6,500 timings of 200 layers on an H100. Among one layer's tiles it errs
/// by 6%.
class TileCost {
 public:
  TileCost(const HopperShape& shape, const HopperTile& tile, const HopperLayout& layout, const Target& target)
      : shape_(shape), tile_(tile), layout_(layout), target_(target) {}

  [[nodiscard]] double cycles() const {
    const bool shares = layout_.blocks * tile_.split > target_.multiprocessors;
    const double busy = tensor_cycles(), finish = finish_cycles(), steps = real(layout_.steps);
    const double multiply =
        overlapping({busy, copy_cycles(), gather_cycles(), step_cycles * steps, load_cycles * steps / layout_.lead(shape_)});
    // Two teams or two blocks hide each other's epilogue, though they contend for shared memory.
    const double overlapped = std::max(multiply, shares ? busy / 2 + finish : (multiply + finish) / 2) +
                              0.136 * std::min(multiply, finish);
    const double round = shares || tile_.teams > 1 ? overlapped : multiply + finish;
    const double work = real(layout_.rounds - 1) * round + multiply + finish;
    const bool is_light = !shape_.gathers && (tile_.groups * tile_.teams == 1 || tile_.registers(shape_) <= 48);
    const bool starts_early = !shares && 2 * layout_.shared_bytes < target_.shared_bytes && (is_light || tile_.halved);
    return (std::hypot(work, cache_cycles()) + (starts_early ? 2350 : 3110) + first_window_cycles()) * correction() *
               (rereads_from_memory() ? 1.2 : 1) +
           exchange_cycles();
  }

 private:
  /// What a step's bookkeeping takes, and a copy from L2.
  static constexpr double step_cycles = 262, load_cycles = 863;

  /// The longest, and a little more where others come close to it.
  static double overlapping(std::initializer_list<double> times) {
    double sum = 0;
    for (const double time : times) sum += time * time * time * time;
    return std::sqrt(std::sqrt(sum));
  }

  static double real(std::int64_t value) { return static_cast<double>(value); }
  [[nodiscard]] std::int64_t all_tiles() const { return layout_.filter_tiles * layout_.pixel_tiles * tile_.split; }
  [[nodiscard]] std::int64_t own_filters() const { return tile_.filters() / tile_.split; }

  [[nodiscard]] bool has_costly_activation() const {
    return row_of(shape_.conv.epilogue.activation).fast_error > 0;
  }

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
    const double bytes = real(element() * shape_.conv.pixels()) * real(shape_.channels + shape_.filters * tensors());
    return layout_.filter_tiles > 1 && shape_.conv.taps() == 1 && bytes > 0.57 * real(target_.cache_bytes);
  }

  [[nodiscard]] std::int64_t element() const { return width_of(shape_.conv.type); }
  /// The output, and those that the epilogue reads.
  [[nodiscard]] std::int64_t tensors() const { return static_cast<std::int64_t>(1 + shape_.inputs.size()); }
  [[nodiscard]] double window_bytes() const {
    return real(layout_.slabs * shape_.windows * layout_.windows.loaded_bytes);
  }
  [[nodiscard]] double filter_bytes() const {
    return layout_.keeps_filters ? 0 : real(layout_.steps * layout_.filters.loaded_bytes);
  }
  /// The tiles that the busiest multiprocessor has in one round.
  [[nodiscard]] double crowd() const {
    return real(ceil_div(all_tiles(), target_.multiprocessors)) / real(layout_.rounds);
  }

  /// For one round. A narrow wgmma waits for shared memory, and not for arithmetic.
  [[nodiscard]] double tensor_cycles() const {
    const std::int64_t depth = shape_.thirds     ? 12 * layout_.slabs
                               : tile_.split > 1 ? 4 * layout_.slabs
                                                 : 2 * ceil_div(shape_.channels, shape_.slab / 2);
    const double count = real(shape_.conv.taps() * depth * tile_.stack * tile_.groups), width = real(tile_.width);
    const double reads = count * (16 + width / 4) + (window_bytes() + filter_bytes()) / 1000;
    const double products = std::max(count * width / 2, reads) + 340;
    if (!shape_.thirds) return products * crowd();
    // While a warpgroup adds a step's sums, only another one can keep the tensor cores busy.
    const double adding = real(layout_.steps) * (130 + 2 * real(tile_.sums()));
    return std::max(products * crowd(), products / real(tile_.groups) + adding);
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
    return ((shape_.gathers ? 0 : window_bytes()) * (0.78 + 2.46 * (1 - pixels)) + filter_bytes() * (1.31 + 1.97 * (1 - filters))) / real(shape_.row_bytes) *
           crowd();
  }

  /// How many bytes the cache moves for each that threads want of a box, in an image with contiguous pixels.
  [[nodiscard]] double overfetch() const {
    const PixelBox& box = tile_.box;
    return 1 + 32 / real(element() * box.width * (box.width == shape_.width ? box.height : 1));
  }

  /// What a warp takes to load its part of a window, and to store it.
  [[nodiscard]] double item_cycles() const {
    const double numbers = real(std::min<std::int64_t>(layout_.gathered, 2) * shape_.slab);
    return (700 + numbers * (shape_.thirds ? 20 : layout_.gathered > 1 ? 4 : 10)) * std::sqrt(overfetch());
  }
  [[nodiscard]] double gather_cycles() const {
    if (!shape_.gathers) return 0;
    return real(layout_.slabs * shape_.windows * layout_.gather_items) / real(layout_.gather_warps) * item_cycles();
  }
  [[nodiscard]] double first_window_cycles() const {
    return shape_.gathers ? real(ceil_div(layout_.gather_items, layout_.gather_warps)) * item_cycles() - 600 : 0;
  }

  [[nodiscard]] double scatter_cycles() const {
    const double chunks = real(tile_.filters_are_rows ? 2 : ceil_div(own_filters(), layout_.chunk));
    const std::int64_t lines = shape_.along_pixels ? std::min(layout_.chunk, own_filters()) : tile_.box.count();
    const std::int64_t places = shape_.along_pixels ? ceil_div(tile_.box.count() / layout_.written, layout_.lanes) : 1;
    const double batches = real(places * ceil_div(lines, 4 * (128 * tile_.groups / layout_.lanes)));
    const double each = 150 + real(layout_.written) * (has_costly_activation() ? 90 : 40) + 400 * real(tensors() - 1);
    return chunks * (120 + batches * each) + 7 * real(tile_.sums()) / real(tile_.split);
  }

  [[nodiscard]] double finish_cycles() const {
    if (shape_.scatters) return scatter_cycles();
    const double per_sum = 14 + (has_costly_activation() ? 4.6 : 0) + 2.5 * real(tensors() - 1);
    return 114 + real(tile_.sums()) / real(tile_.split) * per_sum * (tile_.groups > 1 ? 1.58 : 1);
  }

  /// Each row of a stored chunk costs about a line of the cache, however short it is.
  [[nodiscard]] double cache_cycles() const {
    if (shape_.scatters) {
      const double waste = shape_.along_pixels ? overfetch() : 1;
      const double out = 2.2 * real(tile_.box.count() * own_filters() * tensors() * element()) * waste;
      const double in = shape_.gathers ? window_bytes() * (shape_.thirds ? 2.0 / 3 : 1) * waste : window_bytes();
      return (in + filter_bytes() + out) * real(all_tiles()) / 7000;
    }
    const std::int64_t rows = tile_.box.count() * ceil_div(own_filters(), layout_.chunk) * tensors();
    return (window_bytes() + filter_bytes() + real(rows * (2 * layout_.chunk + 154))) * real(all_tiles()) / 10000;
  }

  [[nodiscard]] double exchange_cycles() const {
    return tile_.split == 1
               ? 0
               : 770 + 64.5 * real(tile_.groups * tile_.sums() * (tile_.split - 1)) / real(tile_.split);
  }

  const HopperShape& shape_;
  const HopperTile& tile_;
  const HopperLayout& layout_;
  const Target& target_;
};

/// What the copies before the kernel take.
inline double packing_cycles(const Program& begun) {
  double cycles = 0;
  for (const Step& step : begun.steps) {
    if (step.once) continue;
    cycles += 3000;
    for (const Pack& pack : std::get<Packs>(step.work))
      cycles += static_cast<double>(pack.from.count() * (width_of(pack.type) * 2 + (pack.thirds ? 2 : 0))) / 2000;
  }
  return cycles;
}

}}}  // namespace cuload::v1::detail

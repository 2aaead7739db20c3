// Estimates how long a tile takes where threads move the numbers: with contiguous pixels, or in f32.
#pragma once

#include "cost.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// In cycles. The constants are fitted to 2,800 timings of 235 layers on an H200. Among one layer's tiles it errs
/// by 9%, and its first choice takes 2.5% longer than the best.
class ScatteredTileCost {
 public:
  ScatteredTileCost(const HopperShape& shape, const HopperTile& tile, const HopperLayout& layout,
                    const Target& target)
      : shape_(shape),
        tile_(tile),
        layout_(layout),
        steps_(real(layout.steps)),
        crowd_(real(ceil_div(all_tiles(), target.multiprocessors)) / real(layout.rounds)),
        multiprocessors_(real(target.multiprocessors)),
        misses_cache_(2 * element() * (shape.conv.x.count() + shape.conv.y.count()) > target.cache_bytes) {}

  [[nodiscard]] double cycles() const {
    const double busy = tensor_cycles(), finish = finish_cycles();
    const double multiply =
        softly_longest({busy, copy_cycles(), gather_cycles(), 290 * steps_, 1500 * steps_ / layout_.lead(shape_)});
    // Two teams or two blocks hide each other's epilogue, and the rings fill during any.
    const double round = crowd_ > 1
                             ? softly_longest({multiply, 1.19 * (multiply / crowd_ + finish) + 0.15 * finish})
                         : tile_.teams > 1 ? 0.94 * softly_longest({multiply, 0.55 * (multiply + finish)})
                                           : softly_longest({multiply, 0.9 * (busy + finish)});
    const double work = real(layout_.rounds - 1) * round + multiply + 0.82 * finish;
    const double exchange =
        tile_.split > 1 ? 670 + 62 * real(tile_.groups * tile_.sums() * (tile_.split - 1)) / real(tile_.split) : 0;
    const double first_window =
        shape_.gathers ? 0.36 * real(ceil_div(layout_.gather_items, layout_.gather_warps)) * item_cycles() : 0;
    return std::hypot(work, cache_cycles()) + exchange + first_window + 2200;
  }

 private:
  static double real(std::int64_t value) { return static_cast<double>(value); }
  [[nodiscard]] std::int64_t all_tiles() const { return layout_.filter_tiles * layout_.pixel_tiles * tile_.split; }
  [[nodiscard]] std::int64_t element() const { return width_of(shape_.conv.type); }
  [[nodiscard]] double window_bytes() const {
    return real(layout_.slabs * shape_.windows * layout_.windows.loaded_bytes);
  }
  [[nodiscard]] double filter_bytes() const {
    return layout_.keeps_filters ? 0 : steps_ * real(layout_.filters.loaded_bytes);
  }

  /// With contiguous pixels, how many stretches of memory a channel of the box has for each 32 bytes.
  [[nodiscard]] double scatter() const {
    const PixelBox& box = tile_.box;
    return 32 / real(element() * box.width * (box.width == shape_.width ? box.height : 1));
  }

  /// A narrow wgmma waits for shared memory, and a gathered window takes some of that too.
  [[nodiscard]] double tensor_cycles() const {
    const std::int64_t depth = shape_.thirds     ? 12 * layout_.slabs
                               : tile_.split > 1 ? 4 * layout_.slabs
                                                 : 2 * ceil_div(shape_.channels, shape_.slab / 2);
    const double count = real(shape_.conv.taps() * depth * tile_.stack * tile_.groups), width = real(tile_.width);
    const double reads = 1.11 * count * (16 + width / 4) + window_bytes() * (shape_.gathers ? 0.0055 : 0.00099);
    const double products = 0.9 * std::max(count * width / 2, reads) + 240;
    if (!shape_.thirds) return products * crowd_;
    // While a warpgroup adds a step's sums, only another one can keep the tensor cores busy.
    const double adding = steps_ * (170 + 1.19 * real(tile_.sums()));
    return std::max(products * crowd_, products / real(tile_.groups) + adding);
  }

  [[nodiscard]] double copy_cycles() const {
    const double window = shape_.gathers ? 0 : 0.79 * window_bytes();
    return (window + 1.15 * filter_bytes()) / real(shape_.row_bytes) * crowd_;
  }

  /// What a warp takes to load its part of a window, and to store it.
  [[nodiscard]] double item_cycles() const {
    const double numbers = real(std::min<std::int64_t>(layout_.gathered, 2) * shape_.slab);
    const double each = (layout_.gathered > 1 ? 4.6 : 5.0) + (shape_.thirds ? 9.7 : 0);
    return (1200 + numbers * each) * (1 + 0.18 * scatter());
  }
  [[nodiscard]] double gather_cycles() const {
    if (!shape_.gathers) return 0;
    const double items = real(layout_.slabs * shape_.windows * layout_.gather_items);
    return items * item_cycles() * (1 / real(layout_.gather_warps) + 0.087 * crowd_);
  }

  [[nodiscard]] double finish_cycles() const {
    const double patches = real(tile_.stack * ceil_div(tile_.width / tile_.split, 32));
    const double inputs = real(static_cast<std::int64_t>(shape_.inputs.size()));
    const double activation = row_of(shape_.conv.epilogue.activation).fast_error == 0 ? 0
                              : element() == 2                                        ? 150
                                                                                      : 1500;
    const double each = 790 + activation + (380 + 110 * inputs) / real(layout_.written) + 800 * inputs;
    return 190 + patches * each * (tile_.groups > 1 ? 1.44 : 1);
  }

  /// Short stretches waste the rest of their sectors. Where pixels are rows, a warp has 16 of them.
  [[nodiscard]] double cache_cycles() const {
    const double in = !shape_.gathers
                          ? window_bytes()
                          : 3.3 * window_bytes() * (shape_.thirds ? 2.0 / 3 : 1) * (1 + 0.99 * scatter());
    const bool is_short = tile_.filters_are_rows != shape_.along_pixels;
    const double waste = (is_short ? 7.1 / real(element()) : 0) + (shape_.along_pixels ? 2.6 * scatter() : 0);
    const std::int64_t tensors = 1 + static_cast<std::int64_t>(shape_.inputs.size());
    const double out =
        real(tile_.box.count() * std::min(tile_.filters(), shape_.filters) / tile_.split * tensors * element());
    const double bytes = in + 1.32 * filter_bytes() + out * (0.93 + waste);
    const double from_memory = misses_cache_ ? 0.73 * real(shape_.conv.x.count() * element()) : 0;
    return (bytes * real(all_tiles()) + from_memory) / (75 * multiprocessors_);
  }

  const HopperShape& shape_;
  const HopperTile& tile_;
  const HopperLayout& layout_;
  /// `crowd_` is the tiles that the busiest multiprocessor has in one round.
  double steps_, crowd_, multiprocessors_;
  /// Whether its tensors outgrow L2.
  bool misses_cache_;
};

/// What the copies before the kernel take.
inline double packing_cycles(const Program& begun) {
  double cycles = 0;
  for (const Step& step : begun.steps) {
    if (step.once) continue;
    cycles += 4300;
    for (const Pack& pack : std::get<Packs>(step.work))
      cycles += static_cast<double>(pack.from.count() * width_of(pack.type)) / (pack.thirds ? 790 : 1300);
  }
  return cycles;
}

}}}  // namespace cuload::v1::detail

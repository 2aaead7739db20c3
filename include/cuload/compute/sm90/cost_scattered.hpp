// Estimates how long a tile takes where threads move the numbers: with contiguous pixels, or in f32.
#pragma once

#include "tile_work.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// In cycles. The constants are fitted to 2,800 timings of 235 layers on an H200. Among one layer's tiles it errs
/// by 9%, and its first choice takes 2.5% longer than the best.
class ScatteredTileCost : TileWork {
 public:
  using TileWork::TileWork;

  [[nodiscard]] double cycles() const {
    const double busy = tensor_cycles(), finish = finish_cycles(), steps = real(layout_.steps);
    const double multiply =
        softly_longest({busy, copy_cycles(), gather_cycles(), 290 * steps, 1500 * steps / layout_.lead(shape_)});
    // Two teams or two blocks hide each other's epilogue, and the rings fill during any.
    const double round = crowd() > 1
                             ? softly_longest({multiply, 1.19 * (multiply / crowd() + finish) + 0.15 * finish})
                         : tile_.teams > 1 ? 0.94 * softly_longest({multiply, 0.55 * (multiply + finish)})
                                           : softly_longest({multiply, 0.9 * (busy + finish)});
    const double work = real(layout_.rounds - 1) * round + multiply + 0.82 * finish;
    const double exchange = tile_.split > 1 ? 670 + 62 * sums_sent() : 0;
    const double first_window =
        shape_.gathers ? 0.36 * real(ceil_div(layout_.gather_items, layout_.gather_warps)) * item_cycles() : 0;
    // Memory has to read a sector that leaves the cache half written.
    const bool tears_sectors = shape_.along_pixels && scatter() > 1 && outgrows_cache(shape_.conv.y.count());
    return std::hypot(work, cache_cycles()) * (tears_sectors ? 1.5 : 1) + exchange + first_window + 2200;
  }

 private:
  [[nodiscard]] std::int64_t element() const { return width_of(shape_.conv.type); }
  [[nodiscard]] bool outgrows_cache(std::int64_t count) const {
    return 2 * element() * count > target_.cache_bytes;
  }

  /// With contiguous pixels, how many stretches of memory a channel of the box has for each 32 bytes.
  [[nodiscard]] double scatter() const {
    const PixelBox& box = tile_.box;
    return 32 / real(element() * box.width * (box.width == shape_.width ? box.height : 1));
  }

  /// A narrow wgmma waits for shared memory, and a gathered window takes some of that too.
  [[nodiscard]] double tensor_cycles() const {
    const double count = wgmma_count(), width = real(tile_.width);
    const double reads = 1.11 * count * (16 + width / 4) + window_bytes() * (shape_.gathers ? 0.0055 : 0.00099);
    const double products = 0.9 * std::max(count * width / 2, reads) + 240;
    if (!shape_.thirds) return products * crowd();
    // While a warpgroup adds a step's sums, only another one can keep the tensor cores busy.
    const double adding = real(layout_.steps) * (170 + 1.19 * real(tile_.sums()));
    return std::max(products * crowd(), products / real(tile_.groups) + adding);
  }

  [[nodiscard]] double copy_cycles() const {
    const double window = shape_.gathers ? 0 : 0.79 * window_bytes();
    return (window + 1.15 * filter_bytes()) / real(shape_.row_bytes) * crowd();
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
    return items * item_cycles() * (1 / real(layout_.gather_warps) + 0.087 * crowd());
  }

  [[nodiscard]] double finish_cycles() const {
    const double patches = real(tile_.stack * ceil_div(tile_.width / tile_.split, 32));
    const double inputs = real(tensors() - 1);
    const double activation = !has_costly_activation() ? 0 : element() == 2 ? 150 : 1500;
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
    const double out =
        real(tile_.box.count() * std::min(tile_.filters(), shape_.filters) / tile_.split * tensors() * element());
    const double bytes = in + 1.32 * filter_bytes() + out * (0.93 + waste);
    const double from_memory = outgrows_cache(shape_.conv.x.count() + shape_.conv.y.count())
                                   ? 0.73 * real(shape_.conv.x.count() * element())
                                   : 0;
    return (bytes * real(all_tiles()) + from_memory) / (75 * real(target_.multiprocessors));
  }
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

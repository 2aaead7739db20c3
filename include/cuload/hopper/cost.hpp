// Estimates how long a tile takes, to choose the few that are worth timing, and the one to take untimed.
#pragma once

#include "tile.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// In cycles.
inline double estimate_cycles(const HopperShape& shape, const HopperTile& tile, const HopperLayout& layout,
                              const Target& target) {
  const auto real = [](std::int64_t value) { return static_cast<double>(value); };
  const double taps = real(shape.conv.taps()), width = real(tile.width), steps = real(layout.steps);
  const double sharing = layout.blocks * tile.split > target.multiprocessors ? 2 : 1;
  const double depth = real(tile.split > 1 ? 4 * layout.slabs : 2 * ceil_div(shape.channels, 32));
  const double products = taps * depth * real(tile.stack * tile.groups) * std::max(width / 2, 16 + width / 4);
  const double filter_bytes = steps * real(layout.filters.loaded_bytes);
  const double bytes = real(layout.slabs * shape.windows * layout.windows.loaded_bytes) + (layout.keeps_filters ? 0 : filter_bytes);
  const double busy = (std::max(products + bytes / 256, bytes / 45) + 30 * steps + 200) * sharing;
  const double main = std::max({busy, steps * 220, steps * 900 / layout.lead(shape)});
  const double per_sum = shape.conv.epilogue.activation > Activation::relu ? 16 : 7;
  const double finish = 500 + real(tile.sums()) / real(tile.split) * per_sum * (tile.groups > 1 ? 1.5 : 1);
  const double round = tile.teams > 1 ? std::max(main, (main + finish) / 2) : sharing > 1 ? std::max(main, busy / 2 + finish) : main + finish;
  const double first = (real(layout.windows.loaded_bytes + layout.filters.loaded_bytes) + real(2 * tile.box.count() * tile.filters() / tile.split)) / 40;
  return real(layout.rounds - 1) * round + main + finish + first + (tile.split > 1 ? 900 + 8 * real(tile.sums() * tile.groups) : 0) +
         (tile.halved && sharing == 1 ? 1500 : 2500);
}

}}}  // namespace cuload::v1::detail

// Counts the bytes and the instructions of a tile, which the estimates turn into time.
#pragma once

#include "tile.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The longest of times that overlap, and a little more where others come close to it.
inline double softly_longest(std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += time * time * time * time;
  return std::sqrt(std::sqrt(sum));
}

class TileWork {
 public:
  TileWork(const HopperShape& shape, const HopperTile& tile, const HopperLayout& layout, const Target& target)
      : shape_(shape), tile_(tile), layout_(layout), target_(target) {}

 protected:
  static double real(std::int64_t value) { return static_cast<double>(value); }
  [[nodiscard]] std::int64_t all_tiles() const { return layout_.filter_tiles * layout_.pixel_tiles * tile_.split; }
  /// The tiles that the busiest multiprocessor has in one round.
  [[nodiscard]] double crowd() const {
    return real(ceil_div(all_tiles(), target_.multiprocessors)) / real(layout_.rounds);
  }

  /// The output, and those that the epilogue reads.
  [[nodiscard]] std::int64_t tensors() const { return static_cast<std::int64_t>(1 + shape_.inputs.size()); }
  [[nodiscard]] bool has_costly_activation() const {
    return row_of(shape_.conv.epilogue.activation).fast_error > 0;
  }

  // These four are for one tile in one block.
  [[nodiscard]] double window_bytes() const {
    return real(layout_.slabs * shape_.windows * layout_.windows.loaded_bytes);
  }
  [[nodiscard]] double filter_bytes() const {
    return layout_.keeps_filters ? 0 : real(layout_.steps * layout_.filters.loaded_bytes);
  }
  [[nodiscard]] double wgmma_count() const {
    const std::int64_t depth = shape_.thirds     ? 12 * layout_.slabs
                               : tile_.split > 1 ? 4 * layout_.slabs
                                                 : 2 * ceil_div(shape_.channels, shape_.slab / 2);
    return real(shape_.conv.taps() * depth * tile_.stack * tile_.groups);
  }
  /// What a thread sends to the cluster's other blocks, times the warpgroups.
  [[nodiscard]] double sums_sent() const {
    return real(tile_.groups * tile_.sums() * (tile_.split - 1)) / real(tile_.split);
  }

  const HopperShape& shape_;
  const HopperTile& tile_;
  const HopperLayout& layout_;
  const Target& target_;
};

}}}  // namespace cuload::v1::detail

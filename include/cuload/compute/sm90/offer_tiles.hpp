// Offers the wgmma kernel at its most promising tiles.
#pragma once

#include "call.hpp"
#include "search.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The steps that come before the kernel, and the problem that they leave it.
struct HopperWay {
  Program begun;
  HopperShape shape;
};

struct WayAndTile {
  const HopperWay* way;
  HopperTile tile;
  double cycles;
};

/// The best tiles, but only two of each manner, since the estimate errs alike for tiles that are alike.
inline std::vector<WayAndTile> promising_tiles(const std::vector<HopperWay>& ways, const Target& target) {
  constexpr std::size_t most = 10;
  std::vector<WayAndTile> all, kept;
  for (const HopperWay& way : ways)
    if (way.shape.has_short_strides())
      for (const RankedTile& next : TileSearch(way.shape, target).found)
        all.push_back({&way, next.tile, next.cycles + packing_cycles(way.begun)});
  std::stable_sort(all.begin(), all.end(),
                   [](const WayAndTile& a, const WayAndTile& b) { return a.cycles < b.cycles; });
  for (const WayAndTile& next : all) {
    if (kept.size() == (target.any_size && !target.times_tiles ? 1 : most) ||
        (!kept.empty() && next.cycles > 1.25 * kept[0].cycles))
      break;
    const auto is_alike = [&next](const WayAndTile& other) {
      const HopperTile &a = other.tile, &b = next.tile;
      return other.way == next.way && a.filters_are_rows == b.filters_are_rows && a.groups == b.groups &&
             a.teams == b.teams && a.halved == b.halved && (a.split > 1) == (b.split > 1);
    };
    if (std::count_if(kept.begin(), kept.end(), is_alike) < 2) kept.push_back(next);
  }
  return kept;
}

/// The tile of this name, or else its twin for a smaller batch, whose tiles may all fit in one round.
inline std::vector<WayAndTile> named_tile(const std::vector<HopperWay>& ways, const Target& target,
                                          const std::string& strategy, const std::string& name) {
  const Strings numbers = split(name, "x");
  if (numbers.size() != 4 || numbers[0].empty()) return {};
  const auto number = [&](std::size_t i) { return leading_version(numbers[i]).major; };
  const std::string twin = replace_all(name, "t2", "g1");
  for (const HopperWay& way : ways)
    if (ends_with(strategy, way.begun.name) && way.shape.has_short_strides())
      for (const RankedTile& next : TileSearch(way.shape, target, number(1), number(2), number(3)).found)
        if (next.tile.filters() == leading_version(numbers[0].substr(1)).major &&
            replace_all(next.tile.name(), "t2", "g1") == twin)
          return {{&way, next.tile, next.cycles}};
  return {};
}

/// Adds the kernel, as a way to do `work`. The best comes first.
template <class Work>
void offer_wgmma_tiles(const std::vector<HopperWay>& ways, const Work& work, const Target& target,
                       Programs& programs) {
  const Strings sought = split(target.sought, ":/");
  if (!target.sought.empty() && sought.size() < 2) return;
  for (const auto& [way, tile, cycles] :
       target.sought.empty() ? promising_tiles(ways, target) : named_tile(ways, target, sought[0], sought[1])) {
    Program program = way->begun;
    program.name += cat(":", target.sought.empty() ? tile.name() : sought[1]);
    program.steps.push_back({work, HopperCall(way->shape, tile, target).call()});
    program.estimate = cycles;
    programs.push_back(std::move(program));
  }
}

}}}  // namespace cuload::v1::detail

// Gives a convolution to the wgmma kernel, by each of the ways in which its inputs can reach shared memory.
#pragma once

#include "offer_tiles.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool takes_image_as_it_lies(const Conv& c, const Target& target) {
  return !needs_thirds(c) && suits_tensor_copies(c.x, c.type, target);
}

inline bool takes_filters_as_they_lie(const Conv& c, const Target& target) {
  return !needs_thirds(c) && suits_tensor_copies(c.w, c.type, target) && has_even_rows(c.w);
}

/// With one tap and no padding, the pixels that a stride passes over need not be copied.
inline Conv without_unread_pixels(Conv c) {
  if (c.taps() > 1 || c.padding != Triple{} || c.padding_end != Triple{}) return c;
  for (std::size_t i = 3; i < 5; ++i) {
    c.x.shape[i] = c.y.shape[i];
    c.x.strides[i] *= c.y.shape[i] > 1 ? c.stride[i - 2] : 0;
  }
  c.stride = {1, 1, 1};
  return c;
}

/// Packs what is neither gathered nor within reach of tensor copies.
inline HopperWay way_of(const Conv& c, const Target& target, bool gathers, bool is_ranged = false) {
  Program program = {"wgmma"};
  HopperFeed feed = {{}, {}, gathers, !gathers && suits_planar_copies(c, target)};
  Packs packs;
  const auto pack = [&](const Tensor& from) {
    const bool is_constant = target.constant_second && from.at.role == Role::second;
    return packs.emplace_back(reserve_pack(program, from, c.type, needs_thirds(c), is_constant)).to;
  };
  if (!gathers && !feed.planar && !takes_image_as_it_lies(c, target))
    feed.packed_x = pack(c.x), packs[0].is_ranged = is_ranged;
  if (!takes_filters_as_they_lie(c, target)) feed.packed_w = pack(c.w);
  add_packs(program, packs, target);
  if (gathers || !packs.empty()) program.name = gathers ? "gather+wgmma" : "repack+wgmma";
  return {program, {c, target, is_ranged, feed}};
}

inline std::vector<HopperWay> wgmma_ways(const Conv& given, const Target& target) {
  if (!suits_wgmma(given, target)) return {};
  // A step multiplies half a slab at least. A stem's few channels would leave it idle, and so would a handful of
  // pixels.
  const bool is_stem = given.in_channels() <= 4;
  if ((is_stem && (given.out_channels() < 128 || given.taps() > 9)) ||
      (given.pixels() <= 16 && given.w.count() < 1 << 20))
    return {};
  if (takes_image_as_it_lies(given, target)) return {way_of(given, target, false)};
  const Conv c = without_unread_pixels(groups_as_images(given));
  std::vector<HopperWay> ways = {way_of(c, target, false)};
  if (given.x.strides[1] != 1 && !ways[0].shape.planar && !target.few_kernels)
    ways.push_back(way_of(c, target, true));
  return ways;
}

inline void offer_wgmma(const Conv& c, const Target& target, Programs& programs) {
  offer_wgmma_tiles(wgmma_ways(c, target), c, target, programs);
}

}}}  // namespace cuload::v1::detail

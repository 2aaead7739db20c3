// Gives a product to the wgmma kernel, as a convolution with one tap over one row of pixels.
#pragma once

#include "../gemm/restate.hpp"
#include "offer_conv.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline Conv as_pointwise(const Gemm& g) {
  Conv conv;
  conv.type = g.a.type, conv.compute = g.compute;
  conv.x = {g.a.at, {1, g.k, 1, 1, g.m}, {0, g.a.column, 0, 0, g.a.row}};
  conv.w = {g.b.at, {g.n, g.k, 1, 1, 1}, {g.b.column, g.b.row, 0, 0, 0}};
  conv.y = {g.c.at, {1, g.n, 1, 1, g.m}, {0, g.c.column, 0, 0, g.c.row}};
  conv.epilogue = g.epilogue;
  return conv;
}

inline std::vector<HopperWay> wgmma_ways(const Gemm& given, const Target& target) {
  const Gemm g = given.with_rows_contiguous();
  const Conv c = as_pointwise(g);
  if (g.batch > 1 || g.c.type != g.a.type || (g.epilogue.bias && g.bias_per_row) || g.m == 1 ||
      !suits_wgmma(c, target))
    return {};
  // A copy pays only for thirds, and for a constant. With few rows or columns, cuBLASLt may add in a tree, which
  // rounds less often than thirds do.
  const bool is_constant = target.constant_second && g.b.at.role == Role::second;
  if (needs_thirds(c)
          ? std::min(g.min_m ? g.min_m : g.m, g.n) <= 32
          : !takes_image_as_it_lies(c, target) || !(takes_filters_as_they_lie(c, target) || is_constant))
    return {};
  return {way_of(c, target, false, g.min_m > 0)};
}

inline void offer_wgmma(const Gemm& g, const Target& target, Programs& programs) {
  offer_wgmma_tiles(wgmma_ways(g, target), g.with_rows_contiguous(), target, programs);
}

}}}  // namespace cuload::v1::detail

// The vendor's candidates for a row: those that fuse its epilogue, then bare products with a pass of their own.
#pragma once

#include "baseline.hpp"

namespace bench::baseline {

/// Follows each bare product with one pass over its output. Element i is of the channel i / plane % channels.
/// Throws for an activation that the pass does not know.
std::vector<Runner> with_epilogue(Gpu& gpu, std::vector<Runner> products, const Row& row, double elements,
                                  std::int64_t channels, std::int64_t plane);

/// `fused` gives the vendor's ways to compute a row in one call, which may be none.
template <class R, class Fused>
std::vector<Runner> fused_then_separate(Gpu& gpu, const R& row, const Search& search, std::int64_t channels,
                                        std::int64_t plane, const Fused& fused) {
  std::vector<Runner> runners = fused(row);
  if (!row.has_epilogue() || (!runners.empty() && search.candidates == 1)) return runners;
  R bare = row;
  bare.bias = bare.residual = false;
  bare.activation = Activation::none;
  for (Runner& runner : with_epilogue(gpu, fused(bare), row, extents(row).output, channels, plane))
    runners.push_back(std::move(runner));
  return runners;
}

}  // namespace bench::baseline

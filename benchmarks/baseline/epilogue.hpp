// The vendor's candidates for a row: those that fuse its epilogue, then bare products with a pass of their own.
#pragma once

#include "baseline.hpp"

namespace bench::baseline {

/// Element i of an output is of the channel i / plane % channels.
struct OutputShape {
  std::int64_t elements, channels, plane;
};

inline OutputShape output_of(const GemmRow& row) { return {row.m * row.n, row.n, 1}; }
inline OutputShape output_of(const ConvRow& row) {
  const std::int64_t pixels = row.output_size(row.h) * row.output_size(row.w);
  return {row.n * row.k * pixels, row.k, row.nhwc ? 1 : pixels};
}

/// Follows each bare product with one pass over its output. Throws for an activation that the pass does not know.
std::vector<Runner> with_epilogue(Gpu& gpu, std::vector<Runner> products, const Row& row,
                                  const OutputShape& output);

/// `fused` gives the vendor's ways to compute a row in one call, which may be none.
template <class R, class Fused>
std::vector<Runner> fused_then_separate(Gpu& gpu, const R& row, const Search& search, const Fused& fused) {
  std::vector<Runner> runners = fused(row);
  if (!row.has_epilogue() || (!runners.empty() && search.candidates == 1)) return runners;
  R bare = row;
  bare.bias = bare.residual = false;
  bare.activation = Activation::none;
  for (Runner& runner : with_epilogue(gpu, fused(bare), row, output_of(row))) runners.push_back(std::move(runner));
  return runners;
}

}  // namespace bench::baseline

// A batch that shares one operand, as a single product that reads that operand once.
#pragma once

#include "../problem/gemm_work.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The batch as further rows, if b is shared and the rows of a and of c are evenly spaced throughout.
inline std::optional<Gemm> folded_into_m(Gemm g) {
  const auto stack = [&](Matrix& x, std::int64_t columns) {
    if (g.m == 1) x.row = x.batch;
    return x.column == 1 && x.row >= columns && x.batch == g.m * x.row;
  };
  if (g.batch < 2 || g.b.batch || !stack(g.a, g.k) || !stack(g.c, g.n)) return std::nullopt;
  g.m *= std::exchange(g.batch, 1);
  g.normalize();
  return g;
}

inline std::optional<Gemm> folded(const Gemm& g) {
  if (const auto taller = folded_into_m(g)) return taller;
  // A bias would have to repeat along the longer n.
  const auto wider = g.epilogue.bias ? std::nullopt : folded_into_m(g.transposed());
  if (!wider) return std::nullopt;
  Gemm back = wider->transposed();
  back.normalize();
  return back;
}

}}}  // namespace cuload::v1::detail

// Restates a GEMM so that cuBLASLt's fast kernels can take it: realigned, with the operands swapped, or split along
// k.
#pragma once

#include "plain.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool fuses(const Gemm& g) {
  // With fp8 inputs, cuBLASLt takes a bias of 16 bits only.
  if (is_fp8(g.a.type) && g.epilogue.bias && !is_16_bit(g.c.type)) return false;
  return !is_integer(g.c.type) && lt_can_fuse(g) && (!g.epilogue.bias || g.bias_per_row == (g.c.column != 1));
}

inline void add_vendor_gemm(Program& program, const Gemm& g) {
  if (fuses(g) || !g.epilogue.goes_beyond_blas())
    program.add(g);
  else
    add_with_epilogue_apart(program, g);
}

/// Copies the operands that lack 16-byte alignment, or that the 8-bit kernels need in another order, and pads k
/// and n with zeros. With a `cut`, the columns from there on are a small product of their own, so b needs no
/// padding.
inline Program realigned(const char* name, const Gemm& g, const Target& target, std::int64_t cut) {
  Program program = {name};
  Gemm inner = g;
  const bool narrow = size_of(g.a.type) == 1;
  const std::int64_t unit = 16 / width_of(g.a.type);
  const auto misaligned = [&](const Matrix& x) { return x.alignment(target.alignment) < 16; };
  if (narrow || g.a.column == 1 || g.b.row == 1) inner.k = round_up(g.k, unit);
  const bool copy_a = misaligned(g.a) || inner.k != g.k || (narrow && g.a.column != 1);
  const bool copy_c = misaligned(g.c) || g.n % unit || (narrow && g.c.column != 1);
  const bool copy_b = misaligned(g.b) || inner.k != g.k || (narrow && g.b.row != 1) || (g.n % unit && !cut);
  if (copy_b && copy_c) inner.n = round_up(g.n, unit);
  const auto copy = [&](const Matrix& from, bool row_major, std::int64_t rows, std::int64_t columns,
                        std::int64_t from_rows, std::int64_t from_columns) {
    const std::int64_t batch = from.batch ? g.batch : 1;
    const Matrix to = reserve_matrix(program, from.type, rows, columns, batch, row_major,
                                     target.constant_second && from.at.role == Role::second);
    program.add(over_range(copy_matrix(to, rows, columns, from, from_rows, from_columns, batch),
                           g.min_m && from.at == g.a.at));
    return to;
  };
  if (copy_b) inner.b = copy(g.b, !narrow && g.b.row != 1, inner.k, inner.n, g.k, g.n);
  if (copy_a) inner.a = copy(g.a, narrow || g.a.column == 1, g.m, inner.k, g.m, g.k);
  if (!copy_c) {
    add_vendor_gemm(program, inner);
    return program;
  }
  inner.c = reserve_matrix(program, g.c.type, g.m, inner.n, g.batch, true);
  inner.epilogue = g.epilogue.scaling();
  Gemm tail = inner;
  if (cut) inner.n = cut;
  program.add(inner);
  if (cut) {
    tail.n -= cut;
    tail.b.at = tail.b.at.plus(cut * tail.b.column, tail.b.type);
    tail.c.at = tail.c.at.plus(cut, tail.c.type);
    program.add(tail);
  }
  program.add(gemm_epilogue(g, inner.c, g.epilogue.after_scaling()));
  return program;
}

inline void offer_realigned(const Gemm& given, const Target& target, Programs& programs) {
  const Gemm g = given.with_rows_contiguous();
  const bool narrow = size_of(g.a.type) == 1;
  const std::int64_t unit = 16 / width_of(g.a.type);
  const std::int64_t alignment =
      std::min({g.a.alignment(target.alignment), g.b.alignment(target.alignment), g.c.alignment(target.alignment)});
  const bool as_wanted = !narrow || (g.a.column == 1 && g.b.row == 1 && g.k % unit == 0 && g.n % unit == 0);
  if (alignment >= 16 && as_wanted) return;
  const auto add = [&](Program program) {
    program.choices = 3;
    programs.push_back(std::move(program));
  };

  // A few columns past a multiple of the tile would cost a whole column of tiles.
  const std::int64_t cut = g.n % 256 <= 16 ? g.n / 256 * 256 : g.n / unit * unit;
  add(realigned("pad", g, target, 0));
  if (!narrow && g.n % unit && cut) add(realigned("pad+split-n", g, target, cut));
}

/// cuBLASLt's kernels are not symmetric in m and n. A small output can be computed transposed and turned over.
inline void offer_swapped(const Gemm& g, const Target&, Programs& programs) {
  if (g.min_m || size_of(g.a.type) == 1 || std::min(g.m, g.n) > 128 || std::min(g.m, g.n) <= 32 ||
      g.k < 8 * std::min(g.m, g.n) || g.k < 256)
    return;
  Program program = {"swap"};
  Gemm inner = g;
  inner.c = reserve_matrix(program, g.c.type, g.m, g.n, g.batch, g.c.column != 1);
  inner.epilogue = g.epilogue.scaling();
  program.add(inner);
  program.add(gemm_epilogue(g, inner.c, g.epilogue.after_scaling()));
  program.choices = 2;
  programs.push_back(program);
}

/// A long k under few output tiles leaves the GPU idle. Its stretches become a batch, summed in the compute type.
inline void offer_split_k(const Gemm& g, const Target& target, Programs& programs) {
  const std::int64_t tiles = ceil_div(g.m, 128) * ceil_div(g.n, 128);
  if (g.min_m || g.batch > 1 || size_of(g.a.type) == 1 || g.compute == Compute::f16 || g.k < 1024 ||
      2 * tiles > target.multiprocessors)
    return;
  std::int64_t parts = std::min(target.multiprocessors / tiles, g.k / 256);
  while (parts > 1 && g.k % (8 * parts)) --parts;
  if (parts < 2) return;
  Program program = {"split-k"};
  Gemm inner = g;
  inner.k /= inner.batch = parts;
  inner.a.batch = inner.k * g.a.column;
  inner.b.batch = inner.k * g.b.row;
  inner.c = reserve_matrix(program, is_16_bit(g.a.type) ? Type::f32 : g.c.type, g.m, g.n, parts, g.c.column == 1);
  inner.epilogue = {};
  program.add(inner);
  Loop sum = gemm_epilogue(g, inner.c, g.epilogue);
  sum.sums = {{parts, 0, inner.c.batch}};
  program.add(sum);
  program.choices = 2;
  // With 16-bit inputs it too seldom leads to be worth a second compilation.
  program.gains_by_fixing = !is_16_bit(g.a.type);
  programs.push_back(program);
}

}}}  // namespace cuload::v1::detail

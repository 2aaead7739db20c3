// An fp8 product on 16-bit tensor cores, for the types and the GPUs that cuBLASLt has no fp8 kernel for.
#pragma once

#include "restate.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline void offer_widened(const Gemm& given, const Target& target, Programs& programs) {
  if (!is_fp8(given.a.type)) return;
  const Gemm g = given.with_rows_contiguous();
  // cuBLASLt takes scales with fp8 inputs only, and unscaled the product could overflow a 16-bit output.
  const bool in_place = !g.epilogue.first_scale && g.c.alignment(target.alignment) >= 16 &&
                        (g.c.type != Type::bf16 || target.capability >= 80);
  // Either type holds every fp8 number exactly.
  const Type wide = in_place && g.c.type == Type::bf16 ? Type::bf16 : Type::f16;
  Program program = {"widen"};
  const auto widen = [&](const Matrix& from, std::int64_t rows, std::int64_t columns, bool ranged) {
    const std::int64_t batch = from.batch ? g.batch : 1;
    const Matrix to = reserve_matrix(program, wide, rows, columns, batch, from.column == 1,
                                     target.constant_second && from.at.role == Role::second);
    program.add(over_range(copy_matrix(to, rows, columns, from, rows, columns, batch), ranged));
    return to;
  };
  Gemm inner = g;
  inner.b = widen(g.b, g.k, g.n, false);
  inner.a = widen(g.a, g.m, g.k, g.min_m > 0);
  if (in_place) {
    add_vendor_gemm(program, inner);
  } else {
    inner.c = reserve_matrix(program, Type::f32, g.m, g.n, g.batch, true);
    inner.epilogue = {};
    program.add(inner);
    program.add(gemm_epilogue(g, inner.c, g.epilogue));
  }
  program.choices = 3;
  programs.push_back(std::move(program));
}

}}}  // namespace cuload::v1::detail

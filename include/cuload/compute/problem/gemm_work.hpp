// A GEMM in the one form that strategies work with, and the validation that leads to it.
#pragma once

#include "epilogue.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Beyond its innermost axis a batch can have three: the caller's first dimension, and the groups of heads that
/// share a and that share b.
using OuterAxes = std::array<std::int64_t, 3>;

/// One axis of a batch, and how many elements a step along it moves in each matrix.
struct BatchAxis {
  std::int64_t size = 1, a = 0, b = 0, c = 0;
};

/// Where one product of a batch begins in each matrix, in elements.
struct BatchOffsets {
  std::int64_t a = 0, b = 0, c = 0;
};

/// `axes` are innermost first.
inline BatchOffsets offsets_in(const std::vector<BatchAxis>& axes, std::int64_t index) {
  BatchOffsets at;
  for (const BatchAxis& axis : axes) {
    const std::int64_t steps = index % axis.size;
    at = {at.a + steps * axis.a, at.b + steps * axis.b, at.c + steps * axis.c};
    index /= axis.size;
  }
  return at;
}

struct Matrix {
  Ref at;
  Type type = Type::f32;
  /// Strides in elements.
  std::int64_t row = 0, column = 0, batch = 0;
  /// `batch` is the stride of a batch's innermost axis, and these are those of the Gemm's `outer_sizes`.
  OuterAxes outer = {};

  [[nodiscard]] Matrix transposed() const { return {at, type, column, row, batch, outer}; }
  /// The distance between the rows, or the columns, that lie contiguous.
  [[nodiscard]] std::int64_t leading() const { return column == 1 ? row : column; }
  /// The alignment in bytes that every row (or column) of every batch begins at.
  [[nodiscard]] std::int64_t alignment(std::int64_t promised) const {
    const std::int64_t bits =
        at.alignment(promised, type) | (leading() | batch | outer[0] | outer[1] | outer[2]) * width_of(type);
    return bits & -bits;
  }
};

inline const char* compute_text(Compute compute) {
  const char* names[] = {"i32", "f32", "f64", "f16", "tf32", "split"};
  return names[static_cast<int>(compute)];
}

struct Gemm {
  /// `batch` counts the products along all axes.
  std::int64_t m = 0, n = 0, k = 0, batch = 1;
  Matrix a, b, c;
  Compute compute = Compute::f32;
  Epilogue epilogue;
  /// Whether the bias has m elements, one for each row, and not n.
  bool bias_per_row = false;
  /// Above 0, runs may have any m from this one up.
  std::int64_t min_m = 0;
  /// The batch's axes beyond its innermost, from the inside out. Those that it lacks have size 1.
  OuterAxes outer_sizes = {1, 1, 1};

  [[nodiscard]] double multiply_adds() const { return static_cast<double>(m * n * batch) * static_cast<double>(k); }

  /// Whether product i begins at i times `Matrix::batch`. Only then may a strategy ignore `batch_axes`.
  [[nodiscard]] bool has_one_batch_stride() const { return outer_sizes[0] == 1; }

  /// Innermost first. There is always one.
  [[nodiscard]] std::vector<BatchAxis> batch_axes() const {
    std::vector<BatchAxis> axes = {{batch, a.batch, b.batch, c.batch}};
    for (std::size_t i = 0; i < outer_sizes.size() && outer_sizes[i] > 1; ++i) {
      axes[0].size /= outer_sizes[i];
      axes.push_back({outer_sizes[i], a.outer[i], b.outer[i], c.outer[i]});
    }
    return axes;
  }

  /// Takes up to four, innermost first, and makes one of any two that continue each other in all three matrices.
  void set_batch_axes(const std::vector<BatchAxis>& given) {
    std::array<BatchAxis, 4> axes = {};
    std::size_t count = 0;
    batch = 1;
    for (const BatchAxis& axis : given) batch *= axis.size;
    for (const BatchAxis& axis : given) {
      if (axis.size == 1 || batch == 0) continue;
      BatchAxis& last = axes[count ? count - 1 : 0];
      if (count && axis.a == last.size * last.a && axis.b == last.size * last.b && axis.c == last.size * last.c)
        last.size *= axis.size;
      else
        axes[count++] = axis;
    }
    a.batch = axes[0].a, b.batch = axes[0].b, c.batch = axes[0].c;
    for (std::size_t i = 0; i < outer_sizes.size(); ++i) {
      const BatchAxis& axis = axes[i + 1];
      outer_sizes[i] = axis.size, a.outer[i] = axis.a, b.outer[i] = axis.b, c.outer[i] = axis.c;
    }
  }

  /// Itself, or transposed if the rows of c are not contiguous.
  [[nodiscard]] Gemm with_rows_contiguous() const { return c.column == 1 ? *this : transposed(); }

  /// The same computation, as c' = b' a'.
  [[nodiscard]] Gemm transposed() const {
    Gemm t = {n, m, k, batch, b.transposed(), a.transposed(), c.transposed(), compute, epilogue, !bias_per_row};
    t.outer_sizes = outer_sizes;
    std::swap(t.epilogue.first_scale, t.epilogue.second_scale);
    return t;
  }

  /// Gives a dimension of size 1, whose stride means nothing, the stride that suits libraries and kernels best:
  /// a and c row-major, b column-major.
  void normalize() {
    const auto settle = [&](std::int64_t& slow, std::int64_t slow_size, std::int64_t& fast, std::int64_t fast_size,
                            Type type) {
      const std::int64_t unit = 16 / width_of(type);
      if (fast_size <= 1) fast = 1;
      if (slow_size <= 1) slow = fast == 1 ? round_up(std::max<std::int64_t>(fast_size, 1), unit) : 1;
    };
    settle(a.row, m, a.column, k, a.type);
    settle(b.column, n, b.row, k, b.type);
    settle(c.row, m, c.column, n, c.type);
    if (batch <= 1) a.batch = b.batch = c.batch = 0;
  }

  /// Everything that the choice of a candidate depends on, without spaces at the ends.
  [[nodiscard]] std::string text() const {
    const auto matrix = [](const Matrix& x) {
      return cat(name_of(x.type), "/", x.row, "/", x.column, "/", x.batch);
    };
    std::string outer;
    for (std::size_t i = 0; i < outer_sizes.size() && outer_sizes[i] > 1; ++i)
      outer += cat(" outer=", outer_sizes[i], "/", a.outer[i], "/", b.outer[i], "/", c.outer[i]);
    return cat("gemm ", batch, "x", min_m ? cat(min_m, "..") : "", m, "x", n, "x", k, " a=", matrix(a),
               " b=", matrix(b), " c=", matrix(c), outer, " ", compute_text(compute), " ", epilogue.text(),
               epilogue.bias && bias_per_row ? "/rows" : "");
  }
};

inline Result<Matrix> to_matrix(const char* name, const Layout& layout, Role role) {
  if (const auto ok = check_layout(name, layout, 2, 4, role == Role::out); !ok) return ok.error();
  const int r = layout.rank - 2;
  const std::int64_t rows = layout.shape[r], columns = layout.shape[r + 1], row = layout.strides[r],
                     column = layout.strides[r + 1];
  const bool row_major = (columns <= 1 || column == 1) && (rows <= 1 || row >= columns);
  const bool column_major = (rows <= 1 || row == 1) && (columns <= 1 || column >= rows);
  if (!row_major && !column_major && layout.bytes() != 0)
    return invalid(cat(name, " is neither row-major nor column-major: ", shape_text(layout), " with strides ", row,
                       " and ", column));
  return Matrix{{role}, layout.type, row, column};
}

inline Result<void> check_gemm_types(const GemmProblem& problem) {
  const Type a = problem.a.type, b = problem.b.type, c = problem.c.type;
  if (a == Type::i32) return unsupported("a has the type i32, which is not supported for inputs");
  if (a != b && !(is_fp8(a) && is_fp8(b)))
    return unsupported(cat("b is ", name_of(b), ", and must have a's type, ", name_of(a)));
  const bool fits = a == Type::i8 ? c == Type::i32
                    : is_fp8(a)   ? is_16_bit(c) || c == Type::f32
                                  : c == a || (is_16_bit(a) && c == Type::f32);
  if (!fits)
    return unsupported(cat("c has the type ", name_of(c), ", which is not supported with ", name_of(a), " inputs"));
  for (const auto& [name, value] : {std::pair("alpha", problem.alpha), std::pair("beta", problem.beta)}) {
    if (auto ok = check_finite(name, value, a); !ok) return ok;
    if (a == Type::i8 && (value != std::nearbyint(value) || std::fabs(value) > 2147483647))
      return invalid(cat(name, " must be a whole 32-bit number with i8 inputs"));
  }
  if (problem.scales && !is_fp8(a)) return unsupported(cat("scales are for fp8 inputs, and a is ", name_of(a)));
  return {};
}

/// The size of a layout's last dimension but `from_end - 1`, which is 1 if it has none.
inline std::int64_t size_from_end(const Layout& layout, int from_end) {
  return layout.rank >= from_end ? layout.shape[layout.rank - from_end] : 1;
}

/// Matches the leading dimensions of a and b with c's. Heads that share a matrix become an axis of their own.
inline Result<std::vector<BatchAxis>> batch_axes_of(const GemmProblem& problem) {
  const std::int64_t heads = size_from_end(problem.c, 3), outer = size_from_end(problem.c, 4);
  for (const auto& [name, layout] : {std::pair("a", &problem.a), std::pair("b", &problem.b)}) {
    const std::int64_t its_heads = size_from_end(*layout, 3), its_outer = size_from_end(*layout, 4);
    if (its_outer != 1 && its_outer != outer)
      return invalid(cat(name, " has a batch of ", its_outer, ", and c one of ", outer));
    if (its_heads == 1 || its_heads == heads) continue;
    if (problem.c.rank < 4) return invalid(cat(name, " has a batch of ", its_heads, ", and c one of ", heads));
    if (its_heads == 0 || heads % its_heads)
      return invalid(cat(name, " has ", its_heads, " heads, which does not divide c's ", heads));
  }
  if (heads == 0) return std::vector<BatchAxis>{{0}};
  const std::int64_t a_heads = size_from_end(problem.a, 3), b_heads = size_from_end(problem.b, 3);
  const std::int64_t most = std::max(a_heads, b_heads), fewest = std::min(a_heads, b_heads);
  if (most % fewest)
    return unsupported(cat("a has ", a_heads, " heads and b has ", b_heads, ", and one must divide the other"));
  const auto stride = [](const Layout& layout, int from_end) {
    return size_from_end(layout, from_end) > 1 && layout.bytes() ? layout.strides[layout.rank - from_end] : 0;
  };
  // A step along this axis passes `unit` of c's heads.
  const auto axis = [&](std::int64_t size, std::int64_t unit) {
    const auto step = [&](const Layout& x) { return unit / (heads / size_from_end(x, 3)) * stride(x, 3); };
    return BatchAxis{size, step(problem.a), step(problem.b), step(problem.c)};
  };
  return std::vector<BatchAxis>{axis(heads / most, 1),
                                axis(most / fewest, heads / most),
                                axis(fewest, heads / fewest),
                                {outer, stride(problem.a, 4), stride(problem.b, 4), stride(problem.c, 4)}};
}

inline Result<Gemm> validate(const GemmProblem& problem) {
  const auto a = to_matrix("a", problem.a, Role::first), b = to_matrix("b", problem.b, Role::second),
             c = to_matrix("c", problem.c, Role::out);
  for (const auto* matrix : {&a, &b, &c})
    if (!*matrix) return matrix->error();
  if (const auto ok = check_gemm_types(problem); !ok) return ok.error();
  const auto compute = resolve_compute(problem.compute, a->type, c->type);
  if (!compute) return compute.error();

  const auto size = size_from_end;
  Gemm gemm = {size(problem.a, 2), size(problem.b, 1), size(problem.a, 1), 1, *a, *b, *c, *compute, {}};
  if (size(problem.b, 2) != gemm.k)
    return invalid(
        cat("b is ", shape_text(problem.b), ", and needs ", gemm.k, " rows to match a, ", shape_text(problem.a)));
  if (size(problem.c, 2) != gemm.m || size(problem.c, 1) != gemm.n)
    return invalid(cat("c is ", shape_text(problem.c), ", and a times b is [", gemm.m, ", ", gemm.n, "]"));
  const auto axes = batch_axes_of(problem);
  if (!axes) return axes.error();
  gemm.set_batch_axes(*axes);
  gemm.normalize();

  const auto epilogue = epilogue_of(problem, a->type, problem.alpha, problem.beta);
  if (!epilogue) return epilogue.error();
  gemm.epilogue = *epilogue;
  if (problem.scales) {
    gemm.epilogue.first_scale = {Role::first_scale};
    gemm.epilogue.second_scale = {Role::second_scale};
  }
  if (problem.min_m < 0 || problem.min_m > gemm.m)
    return invalid(cat("min_m is ", problem.min_m, ", outside 0 to m, ", gemm.m));
  if (problem.min_m && (gemm.a.column != 1 || gemm.c.column != 1))
    return unsupported("min_m needs a and c to be row-major");
  gemm.min_m = problem.min_m;
  return gemm;
}

inline Operands operands_of(const GemmProblem& problem, const Gemm& gemm) {
  const Type out = gemm.c.type;
  const std::size_t scale = problem.scales ? sizeof(float) : 0;
  return {{{"a", true, gemm.a.type, problem.a.bytes(), problem.a, true},
           {"b", true, gemm.b.type, problem.b.bytes(), problem.b},
           {"c", true, out, problem.c.bytes(), problem.c, true},
           {"bias", problem.bias, out, problem.bias ? static_cast<std::size_t>(gemm.n) * size_of(out) : 0},
           {"residual", problem.residual, out, problem.residual ? problem.c.bytes() : 0, problem.c, true},
           {"a_scale", problem.scales, Type::f32, scale},
           {"b_scale", problem.scales, Type::f32, scale}}};
}

inline Pointers pointers_of(const GemmArgs& args) {
  return pointers_in_role_order(args.a, args.b, args.c, args.bias, args.residual, args.a_scale, args.b_scale);
}

/// The m of a run, which may be 0.
inline Result<std::int64_t> rows_of_run(const GemmArgs& args, std::int64_t min_m, std::int64_t m) {
  if (args.m && args.rows) return invalid("m and rows were both given; pass one of them");
  const std::int64_t rows = args.rows.value_or(args.m ? args.m : m);
  if (rows == 0 || rows == m || (min_m && rows >= min_m && rows < m)) return rows;
  return invalid(cat(args.rows ? "rows" : "m", " is ", rows, ", and the problem covers ",
                     min_m ? cat(min_m, " to ") : "only ", m));
}

template <class ConstView, class View>
Result<std::pair<GemmProblem, GemmArgs>> gemm_of_views(const ConstView& a, const ConstView& b, const View& c,
                                                       const BasicGemmOptions<ConstView>& options) {
  if (const auto ok = check_layout("c", c.layout, 2, 4, true); !ok) return ok.error();
  const auto bias = check_vector("bias", options.bias, c.layout.type, c.layout.shape[c.layout.rank - 1]);
  const auto residual = check_residual(options.residual, c.layout);
  const auto a_scale = check_vector("a_scale", options.a_scale, Type::f32, 1),
             b_scale = check_vector("b_scale", options.b_scale, Type::f32, 1);
  for (const auto* present : {&bias, &residual, &a_scale, &b_scale})
    if (!*present) return present->error();
  return std::pair(
      GemmProblem{a.layout, b.layout, c.layout, options.alpha, options.beta, *bias, options.activation,
                  options.compute, *residual, *a_scale || *b_scale, 0, options.slope,
                  options.residual_after_activation},
      GemmArgs{a.data, b.data, c.data, options.bias.data, options.residual.data,
               static_cast<const float*>(options.a_scale.data), static_cast<const float*>(options.b_scale.data)});
}

}}}  // namespace cuload::v1::detail

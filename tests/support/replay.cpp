// Carries out a candidate's steps on the host, which checks a restatement without a GPU.
#include <stdexcept>

#include "support/cases.hpp"

namespace test {
namespace {

using namespace cuload;
using namespace cuload::detail;

class Replayer {
 public:
  Replayer(const Program& program, const Case& problem) : rows_(problem.rows) {
    for (std::size_t role = 0; role < caller_roles; ++role)
      memory_[role] = problem.operand(static_cast<Role>(role));
    bytes(Role::workspace).assign(static_cast<std::size_t>(program.workspace), poison);
    bytes(Role::packed).assign(static_cast<std::size_t>(program.packed), poison);
    for (std::size_t role = 0; role < memory_.size(); ++role) host_.pointers.of[role] = memory_[role].data();
  }

  Bytes& bytes(Role role) { return memory_[static_cast<std::size_t>(role)]; }

  void operator()(Gemm gemm) {
    if (gemm.min_m) gemm.m = rows_;
    const auto last = [&](const Matrix& x, std::int64_t rows, std::int64_t columns) {
      element(x.at, x.type, (gemm.batch - 1) * x.batch + (rows - 1) * x.row + (columns - 1) * x.column);
    };
    last(gemm.a, gemm.m, gemm.k);
    last(gemm.b, gemm.k, gemm.n);
    last(gemm.c, gemm.m, gemm.n);
    evaluate(oracle_of(gemm), host_, host_.pointers.at(gemm.c.at));
  }

  void operator()(const Conv& conv) {
    for (const Tensor* t : {&conv.x, &conv.w, &conv.y})
      element(t->at, conv.type,
              offset_in(*t, {t->shape[0] - 1, t->shape[1] - 1, t->shape[2] - 1, t->shape[3] - 1, t->shape[4] - 1}));
    for (std::size_t d = 0; d < 3; ++d)
      if ((conv.x.shape[2 + d] + conv.padding[d] + conv.padding_end[d] -
           (conv.w.shape[2 + d] - 1) * conv.dilation[d] - 1) /
                  conv.stride[d] +
              1 !=
          conv.y.shape[2 + d])
        throw std::logic_error("a convolution step's shapes do not fit together");
    evaluate(oracle_of(conv), host_, host_.pointers.at(conv.output().at));
  }

  void operator()(const Halves& h) {
    for (std::int64_t z = 0; z < h.batch; ++z)
      for (std::int64_t row = 0; row < h.rows; ++row) {
        const auto input = [&](std::int64_t k) {
          return read(h.from.at, Type::f32, z * h.from.batch + row * h.from.row + k * h.from.column);
        };
        double largest = 0x1p-112;
        for (std::int64_t k = 0; k < h.k; ++k) largest = std::max(largest, std::fabs(input(k)));
        const double scale = std::ldexp(1.0, std::ilogb(largest) - 14);
        write_number(Type::f32, element(h.scales, Type::f32, z * h.rows + row), 0, scale);
        for (std::int64_t k = 0; k < 3 * h.k; ++k) {
          void* half = element(h.to.at, Type::f16, z * h.to.batch + row * h.to.row + k * h.to.column);
          write_number(Type::f16, half, 0, input(k % h.k) / scale);
          if (k / h.k == h.low_part)
            write_number(Type::f16, half, 0, input(k % h.k) / scale - read_number(Type::f16, half, 0));
        }
      }
  }

  void operator()(const Unscale& u) {
    const Gemm& g = u.gemm;
    for (std::int64_t i = 0; i < g.batch * g.m * g.n; ++i) {
      const std::int64_t z = i / (g.m * g.n), m = i / g.n % g.m, n = i % g.n, at = z * g.c.batch + m * g.c.row + n;
      Terms terms;
      terms.add(read(u.product.at, Type::f32, z * u.product.batch + m * u.product.row + n) *
                read(u.row_scales, Type::f32, (g.a.batch ? z * g.m : 0) + m) *
                read(u.column_scales, Type::f32, (g.b.batch ? z * g.n : 0) + n));
      write_number(
          Type::f32, element(g.c.at, Type::f32, at), 0,
          finish(terms, g.epilogue, host_, Type::f32, Type::f32, Compute::f32, at, g.bias_per_row ? m : n).value);
    }
  }

  void operator()(Loop loop) {
    if (loop.ranged) loop.axes[0].size = rows_;
    walk(loop.axes, 0, {}, [&](const Axis& outer) {
      Terms terms;
      walk(loop.sums, 0, outer, [&](Axis at) {
        for (std::size_t b = 0; b < loop.bounds.size(); ++b) {
          const Bound& bound = loop.bounds[b];
          const std::int64_t value = bound.start + at.bound[b];
          if (value < 0 || value % bound.divisor || value / bound.divisor >= bound.limit) return;
          at.in += value / bound.divisor * bound.stride;
        }
        terms.add(read(loop.in, loop.in_type, at.in) *
                  (loop.factor ? read(loop.factor, loop.factor_type, at.factor) : 1));
      });
      const double value =
          finish(terms, loop.epilogue, host_, loop.in_type, loop.out_type, Compute::f32, outer.out, outer.bias)
              .value;
      write_number(loop.out_type, element(loop.out, loop.out_type, outer.out), 0, value);
    });
  }

 private:
  /// Calls `visit` with the offsets of each point of the nest, held in an Axis.
  template <class Visit>
  static void walk(const std::vector<Axis>& axes, std::size_t level, Axis at, const Visit& visit) {
    if (level == axes.size()) return visit(at);
    const Axis& axis = axes[level];
    for (std::int64_t i = 0; i < axis.size; ++i) {
      walk(axes, level + 1, at, visit);
      at.out += axis.out;
      at.in += axis.in;
      at.factor += axis.factor;
      at.bias += axis.bias;
      for (std::size_t b = 0; b < max_bounds; ++b) at.bound[b] += axis.bound[b];
    }
  }

  void* element(const Ref& ref, Type type, std::int64_t index) {
    return &bytes(ref.role).at(static_cast<std::size_t>(ref.plus(index + 1, type).offset - 1)) + 1 - size_of(type);
  }
  double read(const Ref& ref, Type type, std::int64_t index) {
    return read_number(type, element(ref, type, index), 0);
  }

  std::array<Bytes, static_cast<std::size_t>(Role::none)> memory_;
  HostOperands host_;
  std::int64_t rows_;
};

}  // namespace

Bytes replay(const Program& program, const Case& problem) {
  Replayer replayer(program, problem);
  for (const bool once : {true, false})
    for (const Step& step : program.steps)
      if (step.once == once) std::visit(replayer, step.work);
  return replayer.bytes(Role::out);
}

}  // namespace test

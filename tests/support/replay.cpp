// Carries out a candidate's steps with the reference. That checks restatements only: tests/kernels runs the
// kernels.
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
    if (problem.is_in_place) host_.pointers[Role::residual] = host_.pointers[Role::out];
  }

  Memory& memory() { return memory_; }
  Bytes& bytes(Role role) { return memory_[static_cast<std::size_t>(role)]; }

  void operator()(Gemm gemm) {
    if (gemm.min_m) gemm.m = rows_;
    const BatchOffsets end = offsets_in(gemm.batch_axes(), gemm.batch - 1);
    const auto last = [&](const Matrix& x, std::int64_t start, std::int64_t rows, std::int64_t columns) {
      element(x.at, x.type, start + (rows - 1) * x.row + (columns - 1) * x.column);
    };
    last(gemm.a, end.a, gemm.m, gemm.k);
    last(gemm.b, end.b, gemm.k, gemm.n);
    last(gemm.c, end.c, gemm.m, gemm.n);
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

  void operator()(const Halves&) { throw std::logic_error("only a kernel splits into halves"); }
  void operator()(const Packs&) { throw std::logic_error("only a kernel packs for wgmma"); }
  void operator()(const Unscale&) { throw std::logic_error("only a kernel undoes the scales"); }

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

  Memory memory_;
  HostOperands host_;
  std::int64_t rows_;
};

}  // namespace

Bytes replay(const Program& program, const Case& problem, const StepRunner& run) {
  Replayer replayer(program, problem);
  for (const bool once : {true, false})
    for (const Step& step : program.steps) {
      if (step.once != once || (run && run(step, replayer.memory()))) continue;
      if (step.kernel) throw std::logic_error("the reference cannot stand in for the kernel " + step.kernel->name);
      std::visit(replayer, step.work);
    }
  return replayer.bytes(Role::out);
}

}  // namespace test

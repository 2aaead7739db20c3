// Random problems, their operands and their expected outputs.
#include "support/cases.hpp"

#include <cuload/compute/rules/conv.hpp>
#include <cuload/compute/rules/gemm.hpp>

namespace test {

using namespace cuload;
using namespace cuload::detail;

Case::Case(const GemmProblem& problem, unsigned seed, std::size_t stretch) {
  const Gemm gemm = validate(problem).value();
  const std::vector<Task> tasks = tasks_of(gemm, operands_of(problem, gemm));
  task = tasks[stretch % tasks.size()];
  fill(seed);
  expect(task.min_rows ? task.min_rows + seed % (task.rows - task.min_rows + 1) : 0);
}

Case::Case(const ConvProblem& problem, unsigned seed) {
  const Conv conv = validate(problem).value();
  task = tasks_of(conv, operands_of(problem, conv))[0];
  fill(seed);
  expect();
}

void Case::fill(unsigned seed) {
  std::mt19937 random(seed);
  for (std::size_t role = 0; role < caller_roles; ++role) {
    const Operand& given = task.operands[role];
    operands_[role].assign(given.bytes, poison);
    if (static_cast<Role>(role) == Role::out && !task.reads_output) continue;
    for (std::size_t i = 0; i < given.bytes / size_of(given.type); ++i)
      write_number(given.type, operands_[role].data(), i,
                   (static_cast<double>(random()) * 0x1p-31 - 1) * (is_integer(given.type) ? 100 : 1));
  }
}

void Case::use_output_as_residual() {
  if (operand(Role::residual).empty()) return;
  is_in_place = true;
  operand(Role::out) = operand(Role::residual);
  expect(task.min_rows ? rows : 0);
}

void Case::expect(std::int64_t run_rows) {
  rows = run_rows ? run_rows : task.rows;
  HostOperands host;
  for (std::size_t role = 0; role < caller_roles; ++role) host.pointers.of[role] = operands_[role].data();
  Oracle oracle = task.oracle;
  if (run_rows) oracle.shape[1] = run_rows;
  expected_.clear();
  for (std::int64_t i = 0; i < oracle.count(); ++i) expected_.push_back(oracle.expect(host, i));
}

std::string Case::fault(const Bytes& result) const {
  const Type type = task.oracle.type;
  Bytes rest = result;
  for (const Expected& expected : expected_) {
    const auto index = static_cast<std::size_t>(expected.offset);
    const double actual = read_number(type, result.data(), index);
    if ((std::isnan(expected.value) && !may_be_nan) || !expected.accepts(actual))
      return cat("offset ", index, " is ", actual, ", not ", expected.value, " within ", expected.tolerance);
    std::memcpy(&rest[index * size_of(type)], &operand(Role::out)[index * size_of(type)], size_of(type));
  }
  return rest == operand(Role::out) ? "" : "a gap in the output was written to";
}

std::int64_t Problems::size() {
  return one_in(2) ? one_of<std::int64_t>({1, 1, 2, 3, 5, 7, 13, 17, 31, 61, 127, 257, 509, 1021})
                   : one_of<std::int64_t>({4, 8, 16, 24, 32, 40, 64, 72, 128, 200, 256, 512, 1024, 4096});
}

Layout Problems::matrix(Type type, std::int64_t batch, std::int64_t rows, std::int64_t columns, bool row_major) {
  const std::int64_t leading = (row_major ? columns : rows) + one_of<std::int64_t>({0, 0, 0, 0, 1, 8, 16});
  const std::int64_t row = row_major ? leading : 1, column = row_major ? 1 : leading;
  if (!batch) return Layout::strided(type, {rows, columns}, {row, column});
  return Layout::strided(type, {batch, rows, columns},
                         {leading * (row_major ? rows : columns) + one_of({0, 0, 3, 16}), row, column});
}

Layout Problems::with_heads(const Layout& x, std::int64_t outer, std::int64_t heads) {
  const std::int64_t rows = x.shape[0], columns = x.shape[1], leading = std::max(x.strides[0], x.strides[1]);
  const bool row_major = x.strides[1] == 1 && x.strides[0] >= columns;
  const std::int64_t size = leading * (row_major ? rows : columns), gap = one_of({0, 0, 0, 3, 16});
  // The heads follow each other, or lie side by side within each token.
  if (one_in(2))
    return Layout::strided(x.type, {outer, heads, rows, columns},
                           {heads * size + gap, size, x.strides[0], x.strides[1]});
  return Layout::strided(
      x.type, {outer, heads, rows, columns},
      {heads * size + gap, leading, row_major ? heads * leading : 1, row_major ? 1 : heads * leading});
}

template <class Problem>
void Problems::choose_epilogue(Problem& p, Type in) {
  p.bias = random_() % 5 < 3;
  p.residual = one_in(4);
  p.residual_after_activation = one_in(3);
  const ActivationRow& any = activation_rows[random_() % std::size(activation_rows)];
  p.activation = one_of(
      {Activation::none, Activation::relu, is_integer(in) && !any.is_exact ? Activation::relu : any.activation});
  p.slope = one_of({0.01, 0.1, -1.5});
}

GemmProblem Problems::gemm() {
  const Type in = one_of({Type::f16, Type::f16, Type::f16, Type::bf16, Type::bf16, Type::f32, Type::f32, Type::f64,
                          Type::f8_e4m3, Type::i8});
  const Type out = in == Type::i8               ? Type::i32
                   : is_fp8(in)                 ? one_of({Type::f16, Type::bf16, Type::f32})
                   : is_16_bit(in) && one_in(5) ? Type::f32
                                                : in;
  const std::int64_t batch = one_in(6) ? one_of({1, 2, 5}) : 0;
  const std::int64_t heads = !batch && one_in(6) ? one_of({2, 4, 6}) : 0, outer = heads ? one_of({1, 2, 3}) : 0;
  std::int64_t m = 0, n = 0, k = 0;
  while (m == 0 || m * n * (k + 8) * std::max<std::int64_t>(batch + outer * heads, 1) > budget_)
    m = size(), n = size(), k = one_in(60) ? 0 : size();
  // A long k under a small output is past any small budget, and has strategies of its own.
  if (!batch && !heads && budget_ > 50000 && one_in(40))
    m = one_of({33, 40}), n = one_of({40, 47}), k = one_of({384, 1024});
  const bool ranged = one_in(8);
  GemmProblem p = {matrix(in, one_in(4) ? 0 : batch, m, k, ranged || !one_in(4)),
                   matrix(is_fp8(in) && one_in(3) ? Type::f8_e5m2 : in, one_in(4) ? 0 : batch, k, n, one_in(3)),
                   matrix(out, batch, m, n, ranged || !one_in(4))};
  if (heads) {
    p.a = with_heads(p.a, one_in(5) ? 1 : outer, one_in(5) ? one_of({1, 2}) : heads);
    p.b = with_heads(p.b, one_in(5) ? 1 : outer, one_in(2) ? one_of({1, 2}) : heads);
    p.c = with_heads(p.c, outer, heads);
  }
  if (one_in(3)) p.alpha = in == Type::i8 ? 3 : -0.75;
  if (one_in(4)) p.beta = in == Type::i8 ? 2 : 0.5;
  choose_epilogue(p, in);
  if (in == Type::f32) p.compute = one_of({Compute::automatic, Compute::f32, Compute::tf32, Compute::split_f32});
  if (in == Type::f16 && out == in && one_in(10)) p.compute = Compute::f16;
  p.scales = is_fp8(in) && one_in(2);
  if (ranged) p.min_m = one_in(2) ? 1 : (m + 2) / 3;
  return p;
}

Layout Problems::tensor(Type type, const std::vector<std::int64_t>& shape, bool channels_last, bool gaps) {
  Layout layout;
  layout.type = type;
  layout.rank = static_cast<int>(shape.size());
  std::copy(shape.begin(), shape.end(), layout.shape);
  std::vector<int> order;
  if (channels_last) order.push_back(1);
  for (int i = layout.rank; i-- > 0;)
    if (i != 1 || !channels_last) order.push_back(i);
  std::int64_t stride = 1;
  for (const int i : order) {
    layout.strides[i] = stride;
    stride *= layout.shape[i] + (gaps ? one_of({0, 1, 8}) : 0);
  }
  return layout;
}

ConvProblem Problems::conv() {
  for (;;) {
    ConvProblem p;
    // The banded kernel asks for so much at once that chance alone would seldom give it a problem.
    // So do those for NCHW.
    const bool for_bands = one_in(16), for_planes = !for_bands && one_in(5);
    const Type type = for_bands    ? one_of({Type::f16, Type::bf16})
                      : for_planes ? one_of({Type::f16, Type::bf16, Type::f32, Type::f32})
                                   : one_of({Type::f16, Type::f16, Type::bf16, Type::f32});
    const std::size_t dimensions = for_bands || for_planes ? 2 : one_of<std::size_t>({1, 2, 2, 2, 2, 2, 2, 3});
    enum Kind { dense, stem, depthwise, grouped, pointwise, patch };
    const Kind kind = for_bands    ? depthwise
                      : for_planes ? one_of({stem, depthwise, depthwise, grouped, grouped})
                                   : one_of({dense, dense, stem, depthwise, grouped, pointwise, patch});
    const auto channels = [&] { return one_of<std::int64_t>({1, 3, 7, 8, 16, 24, 32, 64, 72, 128}); };
    p.groups = for_bands           ? one_of({8, 8, 16, 24, 40})
               : kind == depthwise ? channels()
               : kind == grouped   ? one_of({2, 3, 4, 8, 16})
                                   : 1;
    const std::int64_t in = kind == depthwise ? 1
                            : kind == stem    ? one_of({1, 3, 3, 4})
                            : kind == grouped ? one_of({2, 4, 8, 16, 32})
                                              : channels();
    const std::int64_t out = for_bands                       ? 1
                             : kind == depthwise             ? one_of({1, 1, 1, 2})
                             : kind == grouped && !one_in(4) ? in
                                                             : channels();
    std::vector<std::int64_t> x = {one_of({1, 1, 2, 3}), in * p.groups}, w = {out * p.groups, in};
    Spatial end = 0;
    const bool square = !one_in(4), asymmetric = one_in(6);
    for (std::size_t d = 0; d < dimensions; ++d) {
      const bool copy = square && d;
      w.push_back(copy                ? w.back()
                  : kind == pointwise ? 1
                  : kind == patch     ? one_of({2, 4, 8})
                  : for_bands         ? one_of({4, 5, 5, 7})
                                      : one_of({1, 2, 3, 3, 3, 5, 7}));
      x.push_back(for_planes ? one_of({4, 7, 8, 14, 16, 24}) : one_of({1, 4, 7, 8, 13, 16, 19, 32, 37}));
      p.stride.values[d] = copy ? p.stride.values[0] : kind == patch ? w.back() : one_of({1, 1, 1, 2, 2, 3});
      p.dilation.values[d] = kind != patch && one_in(8) ? 2 : 1;
      p.padding.values[d] = kind == patch || one_in(for_planes ? 16 : 4) ? 0 : w.back() / 2 + one_in(10);
      end.values[d] = p.padding.values[d] + (asymmetric ? one_of({1, 1, p.padding.values[d] ? -1 : 0}) : 0);
    }
    if (asymmetric) p.padding_end = end;
    const bool last = for_bands || (!for_planes && !one_in(3)), mixed = one_in(8);
    const auto layout = [&](const std::vector<std::int64_t>& shape) {
      return tensor(type, shape, mixed ? one_in(2) : last, mixed && one_in(2));
    };
    p.x = layout(x);
    p.w = layout(w);
    const auto y = conv_output(p);
    if (!y) continue;
    p.y = layout({y->shape, y->shape + y->rank});
    if (one_in(5)) p.direction = one_of({Direction::backward_data, Direction::backward_filter});
    if (p.direction == Direction::forward || (p.direction == Direction::backward_data && one_in(2)))
      choose_epilogue(p, type);
    if (type == Type::f32 && one_in(2)) p.compute = Compute::tf32;
    const Oracle oracle = oracle_of(validate(p).value());
    if (oracle.count() * (oracle.terms + 8) <= budget_) return p;
  }
}

Target typical_target(int capability) {
  const std::int64_t shared_bytes = capability == 75                       ? 64 << 10
                                    : capability == 86 || capability == 89 ? 99 << 10
                                                                           : 163 << 10;
  return {{capability, 132, shared_bytes, 50 << 20}, {Version{13, 0}}};
}

unsigned sweep_size(const char* variable, unsigned usual) {
  const char* text = std::getenv(variable);
  return text ? static_cast<unsigned>(std::stoul(text)) : usual;
}

}  // namespace test

// The host reference against values worked out by hand, and its check against wrong results.
#include <doctest/doctest.h>

#include <numeric>

#include "support/cases.hpp"

using namespace cuload;
using Floats = std::vector<float>;

namespace {
double round_trip(Type type, double value) {
  double storage = 0;
  reference::write(type, &storage, 0, value);
  return reference::read(type, &storage, 0);
}
}  // namespace

TEST_CASE("small floating types round to nearest even, and keep their extremes") {
  CHECK(round_trip(Type::f16, 1 + 0x1p-11) == 1);
  CHECK(round_trip(Type::f16, 1 + 3 * 0x1p-11) == 1 + 0x1p-9);
  CHECK(round_trip(Type::f16, 65519) == 65504);
  CHECK(std::isinf(round_trip(Type::f16, 65520)));
  CHECK(round_trip(Type::f16, -0x1p-24) == -0x1p-24);
  CHECK(round_trip(Type::f16, 0x1p-25) == 0);
  CHECK(round_trip(Type::bf16, 257) == 256);
  CHECK(round_trip(Type::bf16, 259) == 260);
  CHECK(round_trip(Type::f8_e4m3, 450) == 448);
  CHECK(std::isnan(round_trip(Type::f8_e4m3, 500)));
  CHECK(round_trip(Type::f8_e5m2, 57344) == 57344);
  CHECK(round_trip(Type::i8, -300) == -128);
  for (unsigned bits = 0; bits < 1 << 16; ++bits)
    for (const Type type : {Type::f16, Type::bf16}) {
      const auto given = static_cast<std::uint16_t>(bits);
      std::uint16_t again = 0;
      const double value = reference::read(type, &given, 0);
      reference::write(type, &again, 0, value);
      if (!std::isnan(value) && again != given) FAIL(name_of(type), " changes ", bits);
    }
}

TEST_CASE("the reference GEMM applies alpha, beta, bias and ReLU to any mix of layouts") {
  const Floats a = {1, 2, 3, 4, 5, 6}, b_by_columns = {1, 0, -1, 2, 1, 0}, bias = {10, -100};
  Floats c = {2, 4, 77, 6, 8};
  HostGemmOptions options;
  options.alpha = 2;
  options.beta = 0.5;
  options.bias = {bias.data(), Layout::packed(Type::f32, {2})};
  options.activation = Activation::relu;
  reference::gemm({a.data(), Layout::packed(Type::f32, {2, 3})},
                  {b_by_columns.data(), Layout::packed(Type::f32, {2, 3}).transposed()},
                  {c.data(), Layout::strided(Type::f32, {2, 2}, {3, 1})}, options)
      .value();
  CHECK(c == Floats{7, 0, 77, 9, 0});
}

TEST_CASE("GELU is the tanh form") {
  for (const double x : {-3.0, -0.5, 0.0, 1.0, 4.0})
    CHECK(detail::row_of(Activation::gelu).reference(x, 0) ==
          doctest::Approx(0.5 * x * (1 + std::tanh(std::sqrt(2 / std::acos(-1.0)) * (x + 0.044715 * x * x * x))))
              .epsilon(1e-12));
}

TEST_CASE("the reference convolution pads, strides, dilates and groups") {
  const Floats image = {1, 2, 3, 4, 5, 6, 7, 8, 9}, filter = {1, 10, 100, 1000};
  const ConstHostView x = {image.data(), Layout::packed(Type::f32, {1, 1, 3, 3})},
                      w = {filter.data(), Layout::packed(Type::f32, {1, 1, 2, 2})};
  Floats y(4);
  const HostView four = {y.data(), Layout::packed(Type::f32, {1, 1, 2, 2})};
  reference::conv(x, w, four).value();
  CHECK(y == Floats{5421, 6532, 8754, 9865});
  reference::conv(x, w, four, {2, 1}).value();
  CHECK(y == Floats{1000, 3200, 7040, 9865});
  reference::conv(x, w, {y.data(), Layout::packed(Type::f32, {1, 1, 1, 1})}, {1, 0, 2}).value();
  CHECK(y[0] == 9731);
  reference::conv({image.data(), Layout::packed(Type::f32, {1, 4, 1})},
                  {filter.data(), Layout::packed(Type::f32, {2, 2, 1})},
                  {y.data(), Layout::packed(Type::f32, {1, 2, 1})}, {1, 0, 1, 2})
      .value();
  CHECK((y[0] == 21 && y[1] == 4300));
}

TEST_CASE("the backward directions are the adjoints of the forward one") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    ConvProblem p = test::Problems(seed, 20000).conv();
    p = {p.x,        p.w,          p.y,   p.stride,         p.padding,
         p.dilation, p.groups,     false, Activation::none, Compute::automatic,
         false,      p.padding_end};
    p.x.type = p.w.type = p.y.type = Type::f32;
    const auto numbers = [&](const Layout& layout, unsigned step) {
      Floats values(layout.bytes() / 4);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>((i * step + seed) % 7) - 3;
      return values;
    };
    const Floats x = numbers(p.x, 3), w = numbers(p.w, 5), dy = numbers(p.y, 2);
    Floats y(dy.size()), dx(x.size()), dw(w.size());
    reference::conv(p, {x.data(), w.data(), y.data()}).value();
    p.direction = Direction::backward_data;
    reference::conv(p, ConvArgs::backward_data(dy.data(), w.data(), dx.data())).value();
    p.direction = Direction::backward_filter;
    reference::conv(p, ConvArgs::backward_filter(x.data(), dy.data(), dw.data())).value();
    const auto dot = [](const Floats& a, const Floats& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    CHECK(dot(dx, x) == dot(y, dy));
    CHECK(dot(dw, w) == dot(y, dy));
  }
}

TEST_CASE("the check catches one wrong element, wherever it is, and names it") {
  struct Row {
    Type type;
    std::int64_t k;
    double error;
  };
  for (const Row& row :
       {Row{Type::f16, 64, 0.03}, Row{Type::bf16, 64, 0.2}, Row{Type::f16, 4096, 0.2}, Row{Type::f32, 64, 1e-4},
        Row{Type::f32, 4096, 0.03}, Row{Type::f64, 4096, 1e-10}, Row{Type::i8, 64, 1}}) {
    INFO(std::string(name_of(row.type)), " k=", row.k);
    const Type out = row.type == Type::i8 ? Type::i32 : row.type;
    const GemmProblem problem = {Layout::packed(row.type, {3, row.k}), Layout::packed(row.type, {row.k, 5}),
                                 Layout::packed(out, {3, 5})};
    test::Case data(problem);
    test::Bytes c = data.operand(test::Role::out);
    const GemmArgs args = {data.operand(test::Role::first).data(), data.operand(test::Role::second).data(),
                           c.data()};
    reference::gemm(problem, args).value();
    CHECK(reference::check(problem, args, c.data()));
    for (std::size_t i = 0; i < 15; ++i)
      for (const double error : {row.error, -row.error, out == Type::i32 ? 1e6 : std::nan("")}) {
        test::Bytes wrong = c;
        reference::write(out, wrong.data(), i, reference::read(out, c.data(), i) + error);
        const auto verdict = reference::check(problem, args, wrong.data());
        REQUIRE_FALSE(verdict);
        CHECK(verdict.error().code() == ErrorCode::wrong_result);
        CHECK(detail::contains(verdict.error().what(), detail::cat("c[", i / 5, ", ", i % 5, "]")));
      }
  }
}

TEST_CASE("the check tells f32 from inputs rounded to TF32") {
  GemmProblem problem = {Layout::packed(Type::f32, {8, 256}), Layout::packed(Type::f32, {256, 8}),
                         Layout::packed(Type::f32, {8, 8})};
  test::Case data(problem);
  test::Bytes a = data.operand(test::Role::first), c = data.operand(test::Role::out);
  for (std::size_t i = 0; i < a.size() / 4; ++i)
    reference::write(Type::f32, a.data(), i, round_trip(Type::f16, reference::read(Type::f32, a.data(), i)));
  const void* b = data.operand(test::Role::second).data();
  reference::gemm(problem, {a.data(), b, c.data()}).value();
  CHECK_FALSE(reference::check(problem, {data.operand(test::Role::first).data(), b}, c.data()));
  problem.compute = Compute::tf32;
  CHECK(reference::check(problem, {data.operand(test::Role::first).data(), b}, c.data()));
}

TEST_CASE("the check of a convolution names the element in the caller's dimensions") {
  ConvProblem problem = {
      Layout::channels_last(Type::f16, {2, 8, 5, 5}), Layout::channels_last(Type::f16, {4, 8, 3, 3}), {}};
  problem.y = conv_output(problem).value();
  test::Case data(problem);
  test::Bytes y = data.operand(test::Role::out);
  const ConvArgs args = {data.operand(test::Role::first).data(), data.operand(test::Role::second).data(), y.data()};
  reference::conv(problem, args).value();
  CHECK(reference::check(problem, args, y.data()));
  reference::write(Type::f16, y.data(), 71, reference::read(Type::f16, y.data(), 71) + 0.03);
  CHECK(detail::contains(reference::check(problem, args, y.data()).error().what(), "y[1, 3, 2, 2]"));
  CHECK_FALSE(reference::check(problem, args, y.data(), 2));
}

// Bad problems and arguments get an error that names the argument, and empty ones succeed.
#include <doctest/doctest.h>

#include "support/cases.hpp"

using namespace cuload;

namespace {

constexpr std::int64_t huge = std::int64_t{1} << 62;
double memory[4][512];

template <class Problem, class Args>
std::string complaint(Problem problem, Args args, const std::function<void(Problem&, Args&)>& spoil) {
  spoil(problem, args);
  const auto result = reference::check(problem, args, memory[2]);
  return result ? "accepted" : std::string(result.error().what()).substr(8);
}

}  // namespace

#define NAMES(words, change)                                                                \
  do {                                                                                      \
    const std::string message = complaint<decltype(problem), decltype(args)>(               \
        problem, args, []([[maybe_unused]] auto& p, [[maybe_unused]] auto& a) { change; }); \
    CHECK_MESSAGE(detail::starts_with(message, words), message);                            \
  } while (false)

TEST_CASE("a bad GEMM names the argument") {
  GemmProblem problem = {Layout::packed(Type::f16, {2, 3}), Layout::packed(Type::f16, {3, 4}),
                         Layout::packed(Type::f16, {2, 4})};
  GemmArgs args = {memory[0], memory[1], memory[2]};
  NAMES("accepted", );
  NAMES("b is [5, 4], and needs 3 rows", p.b = Layout::packed(Type::f16, {5, 4}));
  NAMES("c is [2, 3]", p.c = p.a);
  NAMES("a has rank 1", p.a.rank = 1);
  NAMES("a has rank 9", p.a = Layout::packed(Type::f16, {1, 1, 1, 1, 1, 1, 1, 1, 1}));
  NAMES("a has a shape and strides", p.a = Layout::strided(Type::f16, {2, 3}, {1}));
  NAMES("a has the negative size", p.a.shape[0] = -2);
  NAMES("b has the negative stride", p.b.strides[0] = -4);
  NAMES("a is too large", p.a = Layout::packed(Type::f16, {huge, huge}));
  NAMES("b is too large", p.b.strides[0] = huge);
  NAMES("a is neither row-major nor column-major", p.a.strides[1] = 2);
  NAMES("c is an output, and its strides", p.c.strides[0] = 2);
  NAMES("b is f32", p.b.type = Type::f32);
  NAMES("c has the type f64", p.c.type = Type::f64);
  NAMES("a has an unknown type", p.a.type = static_cast<Type>(99));
  NAMES("compute is not supported", p.compute = Compute::tf32);
  NAMES("alpha is not finite", p.alpha = std::nan(""));
  NAMES("accepted", p.residual = true; p.beta = 1; a.residual = memory[3]);
  NAMES("residual is the same memory as result", p.residual = true; a.residual = a.c);
  NAMES("activation has an unknown value",
        p.activation = static_cast<Activation>(std::size(detail::activation_rows)));
  NAMES("activation has an unknown value", p.activation = static_cast<Activation>(-1));
  NAMES("activation silu is not supported with i8", p.a.type = p.b.type = Type::i8; p.c.type = Type::i32;
        p.activation = Activation::silu);
  NAMES("slope is not finite", p.activation = Activation::leaky_relu; p.slope = 1e39);
  NAMES("accepted", p.slope = std::nan(""));
  NAMES("scales are for fp8", p.scales = true);
  NAMES("min_m is 3", p.min_m = 3);
  NAMES("a has a batch of 2", p.a = Layout::packed(Type::f16, {2, 2, 3}));
  NAMES("a is null", a.a = nullptr);
  NAMES("c is null", p.beta = 1; a.c = nullptr);
  NAMES("bias is null", p.bias = true);
  NAMES("bias was given", a.bias = memory[3]);
  NAMES("b is not aligned", a.b = static_cast<const char*>(a.b) + 1);
  NAMES("c and a are the same memory", a.a = a.c);
  NAMES("m is 1", a.m = 1);
  NAMES("rows is 1, and the problem covers only 2", a.rows = 1);
  NAMES("rows is -1, and the problem covers 1 to 2", p.min_m = 1; a.rows = -1);
  NAMES("m and rows were both given", a.m = 2; a.rows = 2);
  NAMES("accepted", a = {}; a.rows = 0);
  NAMES("min_m needs a and c to be row-major", p.min_m = 1; p.c = Layout::packed(Type::f16, {4, 2}).transposed());
}

TEST_CASE("a bad batch names the argument") {
  GemmProblem problem = {Layout::packed(Type::f16, {2, 6, 2, 3}), Layout::packed(Type::f16, {2, 2, 3, 4}),
                         Layout::packed(Type::f16, {2, 6, 2, 4})};
  GemmArgs args = {memory[0], memory[1], memory[2]};
  NAMES("accepted", );
  NAMES("accepted", p.min_m = 1);
  NAMES("a has rank 5", p.a = Layout::packed(Type::f16, {1, 2, 6, 2, 3}));
  NAMES("a has a batch of 3, and c one of 2", p.a.shape[0] = 3);
  NAMES("a has a batch of 2, and c one of 1", p.c = Layout::packed(Type::f16, {6, 2, 4}));
  NAMES("b has 4 heads, which does not divide c's 6", p.b.shape[1] = 4);
  NAMES("b has 0 heads", p.b.shape[1] = 0);
  NAMES("a has 3 heads and b has 2", p.a.shape[1] = 3);
  NAMES("c is an output, and its strides", p.c.strides[0] = 0);
  NAMES("accepted", p.a.shape[1] = p.c.shape[1] = 0);
  NAMES("b has a batch of 2, and c one of 6", p.a = Layout::packed(Type::f16, {6, 2, 3});
        p.b = Layout::packed(Type::f16, {2, 3, 4}); p.c = Layout::packed(Type::f16, {6, 2, 4}));
}

TEST_CASE("a bad convolution names the argument") {
  ConvProblem problem = {Layout::packed(Type::f32, {1, 4, 5, 5}), Layout::packed(Type::f32, {2, 4, 3, 3}),
                         Layout::packed(Type::f32, {1, 2, 3, 3})};
  ConvArgs args = {memory[0], memory[1], memory[2]};
  NAMES("accepted", );
  NAMES("y is [1, 2, 3, 3], and the convolution gives [1, 2, 5, 5]", p.padding = 1);
  NAMES("w is [2, 4, 3, 3], and needs 2 channels", p.groups = 2);
  NAMES("groups is 3", p.groups = 3);
  NAMES("groups is 0", p.groups = 0);
  NAMES("stride needs", p.stride = 0);
  NAMES("padding needs", p.padding = huge);
  NAMES("dilation needs", p.dilation = Spatial(1, -1));
  NAMES("w reaches over 7", p.dilation = 3);
  NAMES("w has rank 3", p.w.rank = 3);
  NAMES("x is too large", p.x = Layout::packed(Type::f32, {huge, 4, 5, 5}));
  constexpr std::int64_t deep = std::int64_t{1} << 31;
  NAMES("the convolution is too large", p.x = Layout::packed(Type::f32, {3, deep, 1, 8}); p.padding = 16384;
        p.w = Layout::packed(Type::f32, {1, deep, 1, 1}); p.y = conv_output(p).value());
  NAMES("x has the type f64", p.x.type = Type::f64);
  NAMES("w is f16", p.w.type = Type::f16);
  NAMES("w is null", a.w = nullptr);
  NAMES("dy, dx or dw was given", a.dx = memory[3]);
  NAMES("bias, residual and activation are for the forward", p.bias = true;
        p.direction = Direction::backward_filter);
  NAMES("bias is null", p.bias = true; p.direction = Direction::backward_data;
        a = ConvArgs::backward_data(memory[0], memory[1], memory[2]));
  NAMES("slope is not finite", p.activation = Activation::leaky_relu; p.slope = std::nan(""));
}

TEST_CASE("a view that does not fit names itself") {
  const Layout square = Layout::packed(Type::f32, {2, 2});
  HostGemmOptions options;
  options.bias = {memory[3], Layout::packed(Type::f32, {3})};
  CHECK(detail::contains(
      reference::gemm({memory[0], square}, {memory[1], square}, {memory[2], square}, options).error().what(),
      "bias must be 2 packed"));
  options = {};
  options.residual = {memory[3], square.transposed()};
  CHECK(detail::contains(
      reference::gemm({memory[0], square}, {memory[1], square}, {memory[2], square}, options).error().what(),
      "residual must"));
  static_assert(!std::is_convertible_v<HostView, DeviceView> &&
                !std::is_convertible_v<ConstDeviceView, DeviceView>);
}

TEST_CASE("empty problems succeed, and an empty sum leaves the epilogue") {
  CHECK(reference::gemm(
      {Layout::packed(Type::f32, {0, 3}), Layout::packed(Type::f32, {3, 4}), Layout::packed(Type::f32, {0, 4})},
      {}));
  CHECK(reference::conv({Layout::packed(Type::f32, {0, 1, 3}), Layout::packed(Type::f32, {1, 1, 2}),
                         Layout::packed(Type::f32, {0, 1, 2})},
                        {}));
  float c = 3;
  reference::gemm({Layout::packed(Type::f32, {1, 0}), Layout::packed(Type::f32, {0, 1}),
                   Layout::packed(Type::f32, {1, 1}), 1, 2},
                  {nullptr, nullptr, &c})
      .value();
  CHECK(c == 6);
}

TEST_CASE("conv_output follows the input's order in memory") {
  ConvProblem problem = {
      Layout::channels_last(Type::f16, {2, 3, 9, 8}), Layout::channels_last(Type::f16, {5, 3, 3, 3}), {}, {2, 1}};
  const Layout last = conv_output(problem).value();
  CHECK(detail::shape_text(last) == "[2, 5, 4, 6]");
  CHECK((last.strides[1] == 1 && last.strides[3] == 5));
  problem.x = Layout::packed(Type::f16, {2, 3, 9, 8});
  CHECK(conv_output(problem)->strides[3] == 1);
}

// Every candidate for the layers of real models: residuals in place, transposed convolutions and grouped queries.
#include "candidates.hpp"

using namespace cuload;

namespace {

template <class Problem>
void check_in_place(const Problem& problem) {
  test::Case data(problem);
  data.use_output_as_residual();
  INFO(data.task.key);
  test::check_candidates(data, "");
}

ConvProblem residual_block(Layout (*order)(Type, std::initializer_list<std::int64_t>), Type type,
                           Activation activation) {
  const Layout image = order(type, {2, 32, 10, 10});
  return {image, order(type, {32, 32, 3, 3}), image, 1, 1, 1, 1, true, activation, Compute::automatic, true};
}

}  // namespace

TEST_CASE("gpu: a convolution may add its own output, before the activation") {
  NEEDS_GPU();
  check_in_place(residual_block(Layout::channels_last, Type::f16, Activation::relu));
  check_in_place(residual_block(Layout::packed, Type::f32, Activation::relu));
}

TEST_CASE("gpu: a convolution may add its own output, after the activation") {
  NEEDS_GPU();
  ConvProblem problem = residual_block(Layout::channels_last, Type::f16, Activation::silu);
  problem.residual_after_activation = true;
  check_in_place(problem);
}

TEST_CASE("gpu: a depthwise 1 x 1 convolution of a few pixels in NCHW finds each channel") {
  NEEDS_GPU();
  const Layout image = Layout::packed(Type::f16, {1, 64, 4, 4});
  const test::Case data(ConvProblem{image, Layout::packed(Type::f16, {64, 1, 1, 1}), image, 1, 0, 1, 64});
  test::check_candidates(data, "", true);
}

TEST_CASE("gpu: a transposed convolution takes a bias, an activation and a residual") {
  NEEDS_GPU();
  for (const bool has_residual : {false, true}) {
    ConvProblem problem = {Layout::channels_last(Type::f16, {2, 16, 12, 12}),
                           Layout::channels_last(Type::f16, {24, 16, 4, 4}),
                           Layout::channels_last(Type::f16, {2, 24, 6, 6}),
                           2,
                           1,
                           1,
                           1,
                           true,
                           Activation::leaky_relu,
                           Compute::automatic,
                           has_residual};
    problem.direction = Direction::backward_data;
    problem.slope = 0.2;
    check_in_place(problem);
  }
}

TEST_CASE("gpu: grouped queries over views take every epilogue") {
  NEEDS_GPU();
  for (const Type type : {Type::bf16, Type::f32})
    for (const bool b_along_k : {true, false}) {
      const Layout queries = Layout::strided(type, {3, 4, 40, 40}, {40LL * 240, 40, 240, 1});
      const Layout keys = Layout::strided(type, {3, 2, 40, 40}, {40LL * 240, 40, 240, 1});
      GemmProblem problem = {queries,
                             b_along_k ? keys.transposed() : keys,
                             queries,
                             0.5,
                             b_along_k ? 2.0 : 0.0,
                             true,
                             Activation::relu,
                             Compute::automatic,
                             true};
      problem.min_m = b_along_k ? 0 : 33;
      check_in_place(problem);
    }
}

// Products with two batch dimensions, a range of m, or no rows, in the reference.
#include <doctest/doctest.h>

#include "support/cases.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

std::vector<double> counting(const Layout& layout, int modulus) {
  std::vector<double> values(layout.bytes() / sizeof(double));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * i + i) % modulus - 5;
  return values;
}

/// The element of `x` that belongs to c's batch and head, worked out as the header words it.
std::size_t index_in(const Layout& x, const Layout& c, std::int64_t batch, std::int64_t head, std::int64_t row,
                     std::int64_t column) {
  std::int64_t at = row * x.strides[x.rank - 2] + column * x.strides[x.rank - 1];
  if (x.rank > 2) at += head * x.shape[x.rank - 3] / c.shape[1] * x.strides[x.rank - 3];
  if (x.rank > 3 && x.shape[0] > 1) at += batch * x.strides[0];
  return static_cast<std::size_t>(at);
}

}  // namespace

TEST_CASE("the reference shares a and b along batches and groups of heads") {
  const auto layouts = [](std::int64_t rows, std::int64_t columns) {
    std::vector<Layout> all = {Layout::packed(Type::f64, {rows, columns}),
                               Layout::packed(Type::f64, {4, rows, columns}),
                               Layout::packed(Type::f64, {1, 8, rows, columns}),
                               Layout::strided(Type::f64, {3, 8, rows, columns}, {50, 0, columns, 1}),
                               Layout::strided(Type::f64, {3, 8, rows, columns}, {200, columns, 8 * columns, 1})};
    for (const std::int64_t heads : {1, 2, 4, 8})
      all.push_back(Layout::packed(Type::f64, {3, heads, rows, columns}));
    return all;
  };
  for (const Layout& a : layouts(2, 3))
    for (const Layout& b : layouts(3, 4))
      for (const Layout& c : {layouts(2, 4)[4], layouts(2, 4).back()}) {
        INFO(shape_text(a), " by ", shape_text(b));
        const std::vector<double> left = counting(a, 11), right = counting(b, 13);
        std::vector<double> actual = counting(c, 7), expected = actual;
        for (std::int64_t i = 0; i < 3LL * 8 * 2 * 4; ++i) {
          const std::int64_t batch = i / 64, head = i / 8 % 8, row = i / 4 % 2, column = i % 4;
          double& sum = expected[index_in(c, c, batch, head, row, column)] = 0;
          for (std::int64_t k = 0; k < 3; ++k)
            sum += left[index_in(a, c, batch, head, row, k)] * right[index_in(b, c, batch, head, k, column)];
        }
        reference::gemm({left.data(), a}, {right.data(), b}, {actual.data(), c}).value();
        CHECK(actual == expected);
      }
}

TEST_CASE("batch dimensions that continue each other become one, with the key of rank 3") {
  const auto work = [](const Layout& a, const Layout& b, const Layout& c) {
    return validate(GemmProblem{a, b, c}).value();
  };
  const Layout four = Layout::packed(Type::f16, {2, 3, 8, 8}), three = Layout::packed(Type::f16, {6, 8, 8});
  CHECK(work(four, four, four).text() == work(three, three, three).text());
  const Gemm apart = work(four, Layout::packed(Type::f16, {3, 8, 8}), four);
  CHECK((apart.batch == 6 && !apart.has_one_batch_stride()));
  CHECK(apart.text() != work(three, three, three).text());
}

TEST_CASE("a batch with a range of m leaves the other rows alone, and the check names all four indices") {
  GemmProblem problem = {Layout::packed(Type::f64, {2, 2, 3, 1}), Layout::packed(Type::f64, {1, 1}),
                         Layout::packed(Type::f64, {2, 2, 3, 1})};
  problem.min_m = 1;
  const double a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, b = 2;
  std::vector<double> c(12, -1);
  GemmArgs args = {a, &b, c.data()};
  args.rows = 0;
  reference::gemm(problem, args).value();
  CHECK(c == std::vector<double>(12, -1));
  args.rows = 2;
  reference::gemm(problem, args).value();
  CHECK(c == std::vector<double>{2, 4, -1, 8, 10, -1, 14, 16, -1, 20, 22, -1});
  c[7] = 0;
  CHECK(contains(reference::check(problem, args, c.data()).error().what(), "c[1, 0, 1, 0]"));
  reference::gemm(problem, {a, &b, c.data()}).value();
  CHECK(c[11] == 24);
}

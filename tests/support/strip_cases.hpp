// Problems for the kernels that walk down strips of an image, with edges that random ones seldom have.
#pragma once

#include "support/cases.hpp"

namespace test {

struct StripCase {
  const char* strategy;
  Case problem;
};

/// Each comes three times. After the first, one input is infinite, and outputs that do not read them must not
/// change.
inline std::vector<StripCase> strip_cases() {
  using namespace cuload;
  struct Row {
    Type type;
    std::int64_t images, channels, height, width, filters, rows, columns, stride, padding, dilation;
    bool residual;
  };
  // Without filters of its own, a row is depthwise.
  const Row rows[] = {
      {Type::f16, 3, 24, 9, 14, 0, 7, 7, 1, 3, 1, false}, {Type::f16, 1, 8, 8, 75, 0, 7, 7, 1, 0, 1, false},
      {Type::f16, 9, 40, 3, 5, 0, 7, 7, 1, 3, 1, false},  {Type::bf16, 2, 16, 15, 19, 0, 5, 5, 2, 2, 1, true},
      {Type::f16, 2, 8, 10, 11, 0, 3, 5, 1, 4, 2, true},  {Type::f16, 2, 3, 21, 38, 40, 7, 7, 2, 3, 1, false},
      {Type::f16, 1, 3, 11, 37, 8, 7, 7, 2, 3, 1, false}, {Type::bf16, 2, 3, 9, 20, 96, 4, 4, 4, 0, 1, false},
      {Type::f16, 3, 3, 7, 13, 72, 3, 3, 1, 1, 1, true},  {Type::f16, 1, 1, 9, 34, 16, 3, 2, 2, 4, 1, false}};
  std::vector<StripCase> cases;
  for (const Row& row : rows) {
    const bool is_stem = row.filters > 0;
    ConvProblem p = {Layout::channels_last(row.type, {row.images, row.channels, row.height, row.width}),
                     Layout::channels_last(row.type, {is_stem ? row.filters : row.channels,
                                                      is_stem ? row.channels : 1, row.rows, row.columns}),
                     {},
                     row.stride,
                     row.padding,
                     row.dilation,
                     is_stem ? 1 : row.channels,
                     true};
    p.residual = row.residual;
    p.y = conv_output(p).value();
    const Case problem(p);
    cases.push_back({is_stem ? "stem" : "banded", problem});
    // The last channel of one pixel, and the first of another.
    const std::int64_t pixel = row.height / 2 * row.width + row.width / 2;
    for (const std::int64_t at : {pixel * row.channels - 1, (pixel - row.width + 1) * row.channels}) {
      Case spoilt = problem;
      detail::write_number(row.type, spoilt.operand(Role::first).data(), static_cast<std::size_t>(at), HUGE_VAL);
      spoilt.expect();
      cases.push_back({cases.back().strategy, spoilt});
    }
  }
  return cases;
}

}  // namespace test

// Offers kernels/depthwise_planar.cuh.
#pragma once

#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The outputs of a row that one lane can take, at most `limit`. 0 if not even one's inputs are aligned.
inline std::int64_t planar_width(const Conv& c, const Target& target, std::int64_t limit) {
  return std::min({pixel_width(c.x, c.type, target, 8) / c.stride[2], pixel_width(c.y, c.type, target, limit),
                   address_width(c.epilogue, c.type, target)});
}

/// The weights and a strip's inputs must fit in registers.
inline bool suits_planar(const Conv& c, const Target& target) {
  return c.groups == c.out_channels() && c.x.strides[4] == 1 && c.y.strides[4] == 1 && c.w.is_packed(false) &&
         c.stride[1] <= 2 && c.stride[2] <= 2 && c.x.shape[4] == c.stride[2] * c.y.shape[4] &&
         std::max({reach_of(c, 1, 1), reach_of(c, 1, 2), c.padding[2] + 1}) <= 7 && planar_width(c, target, 1) == 1;
}

inline Program planar_program(const Conv& c, std::int64_t height, std::int64_t vector) {
  const std::int64_t loaded = vector * c.stride[2], right = reach_of(c, vector, 2) - c.padding[2] - loaded;
  const std::int64_t margin = ceil_div(std::max(c.padding[2], right), loaded);
  const std::string kernel = instance("depthwise_planar", kernel_type(c.type), filter_type(c),
                                      instance("PlanarTile", height, vector, c.padding[2], margin));
  KernelCall call = tiled_conv_call("depthwise_planar.cuh", kernel, c, height, vector, c.out_channels());
  const std::int64_t lanes =
      c.batch() * c.out_channels() * ceil_div(c.y.shape[3], height) * (c.y.shape[4] / vector);
  call.grid[0] = ceil_div(lanes, 4 * (32 - 2 * margin));
  call.threads = 128;
  Program program = {cat("planar:", height, "x", vector), {{c, call}}};
  program.gains_by_fixing = true;
  return program;
}

inline void offer_planar(const Conv& c, const Target& target, Programs& programs) {
  if (!suits_planar(c, target)) return;
  // A large filter gains by the rows that a tall strip shares, and a small one by more lanes.
  const bool is_large = c.taps() > 9 && c.stride[1] == 1;
  const std::int64_t vector = planar_width(c, target, is_large ? 4 : 8 / c.stride[2]);
  const std::int64_t tall = vector <= 2 && c.y.shape[3] % 14 == 0 && !target.few_kernels ? 14 : 7;
  const bool is_narrow = vector <= 2 && c.stride[1] == 1;
  programs.push_back(planar_program(c, is_large ? tall : is_narrow ? 7 : 4, vector));
  programs.push_back(planar_program(c, is_large || is_narrow ? 4 : 7, std::min<std::int64_t>(vector, 4)));
}

}}}  // namespace cuload::v1::detail

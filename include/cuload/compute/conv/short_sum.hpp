// Offers kernels/short_sum.cuh.
#pragma once

#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline Program short_sum_program(const Conv& c, std::int64_t pixels, std::int64_t filters) {
  const std::int64_t channels = c.taps() > 1 ? 1 : 16 / pixels, filter_blocks = ceil_div(c.out_channels(), filters);
  const std::string kernel = instance("short_sum", kernel_type(c.type), filter_type(c),
                                      instance("ShortSumTile", pixels, filters, channels));
  KernelCall call = tiled_conv_call("short_sum.cuh", kernel, c, 1, 1, filter_blocks);
  call.grid[0] = ceil_div(c.pixels(), 128 * pixels) * filter_blocks;
  call.threads = 128;
  call.shared_bytes = 4 * filters * (round_up(c.in_channels(), channels) * c.taps() + 1);
  Program program = {cat("short-sum:", pixels, "x", filters), {{c, call}}};
  program.gains_by_fixing = true;
  return program;
}

/// With 16 bits, the window kernel is ahead of it.
inline void offer_short_sum(const Conv& c, const Target& target, Programs& programs) {
  if (!suits_own_kernels(c, target) || c.type != Type::f32 || c.groups > 1 || c.y.strides[4] != 1 ||
      c.y.strides[1] == 1 || c.w.shape[4] > 7 || c.in_channels() * c.taps() > 160)
    return;
  Programs both = {short_sum_program(c, 4, 16), short_sum_program(c, 2, 8)};
  if (both[0].steps[0].kernel->grid[0] < 4 * target.multiprocessors) std::swap(both[0], both[1]);
  programs.insert(programs.end(), both.begin(), both.end());
}

}}}  // namespace cuload::v1::detail

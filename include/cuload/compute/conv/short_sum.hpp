// Offers kernels/short_sum.cuh.
#pragma once

#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline Program short_sum_program(const Conv& c, std::int64_t pixels, std::int64_t filters) {
  // What a thread has registers for. A window of several taps is not worth padding the channels for.
  const std::int64_t loads = c.taps() > 1 ? 36 : 16;
  const std::int64_t rows = c.taps() * pixels <= loads ? c.w.shape[3] : 1;
  const std::int64_t channels =
      common_width(floor_power_of_two(loads / (c.taps() * pixels)), {c.taps() > 1 ? c.w.shape[1] : 0});
  const std::int64_t group_blocks = ceil_div(c.out_channels() / c.groups, filters),
                     filter_blocks = c.groups * group_blocks;
  const std::string kernel = instance("short_sum", kernel_type(c.type), filter_type(c),
                                      instance("ShortSumTile", pixels, filters, channels, rows));
  const sizes::ShortSumSizes<std::int64_t> all = {sizes_of(c), divisor(filter_blocks), divisor(group_blocks)};
  KernelCall call = conv_call("short_sum.cuh", kernel, c, all);
  call.grid[0] = ceil_div(c.pixels(), 128 * pixels) * filter_blocks;
  call.threads = 128;
  call.shared_bytes = 4 * filters * (round_up(c.w.shape[1], channels) * c.taps() + 1);
  Program program = {cat("short-sum:", pixels, "x", filters), {{c, call}}};
  program.gains_by_fixing = true;
  return program;
}

/// With 16 bits, the window kernel is ahead of it.
inline void offer_short_sum(const Conv& c, const Target& target, Programs& programs) {
  const std::int64_t in_group = c.w.shape[1], out_group = c.out_channels() / c.groups;
  if (!suits_own_kernels(c, target) || c.type != Type::f32 || (c.groups > 1 && in_group == 1) ||
      c.x.strides[4] != 1 || c.y.strides[4] != 1 || c.y.strides[1] == 1 || c.w.shape[4] > 11 ||
      in_group * c.taps() > (c.groups > 1 || in_group <= 4 ? 384 : 160))
    return;
  if (out_group <= 4) return programs.push_back(short_sum_program(c, 4, 4));
  // More filters share each load, as long as their blocks fill the GPU and the group fills them.
  const auto pays = [&](std::int64_t filters) {
    const std::int64_t blocks = ceil_div(c.pixels(), 256) * c.groups * ceil_div(out_group, filters);
    return 8 * blocks >= filters * target.multiprocessors && 8 * round_up(out_group, filters) <= 9 * out_group;
  };
  const std::int64_t filters = pays(32) && (in_group <= 4 || c.taps() == 1) ? 32 : pays(16) ? 16 : 8;
  programs.push_back(short_sum_program(c, 2, filters));
  programs.push_back(filters > 8 ? short_sum_program(c, 2, filters / 2) : short_sum_program(c, 4, 8));
}

}}}  // namespace cuload::v1::detail

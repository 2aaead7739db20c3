// A flat convolution's sizes and strides, as the constants that its kernels are written against.
#pragma once

#include "../device/kernel_source.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool suits_own_kernels(const Conv& c, const Target& target) {
  return target.has_nvrtc && c.direction == Direction::forward && c.flat() &&
         !(std::max(c.x.shape[3], c.x.shape[4]) >> 24) && !(c.out_channels() >> 16);
}

/// The channels that one access of a tensor may take, at most `limit`.
inline std::int64_t channel_width(const Tensor& t, Type type, const Target& target, std::int64_t limit) {
  std::int64_t strides = 0;
  for (const std::size_t i : {0U, 2U, 3U, 4U}) strides |= t.shape[i] > 1 ? t.strides[i] : 0;
  return t.strides[1] == 1 ? common_width(address_width(t.at, type, target), {limit, t.shape[1], strides}) : 1;
}

/// How many blocks of each of `columns` share `tiles` evenly, if all are to be on the GPU at once.
inline std::int64_t resident_blocks(std::int64_t tiles, std::int64_t columns, std::int64_t per_multiprocessor,
                                    const Target& target) {
  return ceil_div(
      tiles, ceil_div(tiles, std::max<std::int64_t>(per_multiprocessor * target.multiprocessors / columns, 1)));
}

inline KernelSource conv_source(const Conv& c) {
  // Generous, because offsets are also formed for the padding and for tiles that hang over the edge.
  std::int64_t span = c.y.count();
  for (const Tensor* t : {&c.x, &c.w, &c.y})
    for (std::size_t i = 0; i < 5; ++i)
      span += (t->shape[i] + (i > 2 ? c.padding[i - 2] + c.padding_end[i - 2] + 64 * c.stride[i - 2] : 0)) *
              t->strides[i] / 4;
  KernelSource source(c.type, c.type, c.epilogue, span * 2);
  source.set({{"IMAGES", c.batch()},
              {"IN_H", c.x.shape[3]},
              {"IN_W", c.x.shape[4]},
              {"OUT_H", c.y.shape[3]},
              {"OUT_W", c.y.shape[4]},
              {"CG", c.w.shape[1]},
              {"KG", c.out_channels() / c.groups},
              {"CHANNELS", c.out_channels()},
              {"R", c.w.shape[3]},
              {"S", c.w.shape[4]},
              {"STRIDE_H", c.stride[1]},
              {"STRIDE_W", c.stride[2]},
              {"PAD_H", c.padding[1]},
              {"PAD_W", c.padding[2]},
              {"DILATE_H", c.dilation[1]},
              {"DILATE_W", c.dilation[2]},
              {"X_N", c.x.strides[0]},
              {"X_C", c.x.strides[1]},
              {"X_H", c.x.strides[3]},
              {"X_W", c.x.strides[4]},
              {"W_K", c.w.strides[0]},
              {"W_C", c.w.strides[1]},
              {"W_R", c.w.strides[3]},
              {"W_S", c.w.strides[4]},
              {"Y_N", c.y.strides[0]},
              {"Y_C", c.y.strides[1]},
              {"Y_H", c.y.strides[3]},
              {"Y_W", c.y.strides[4]}});
  return source;
}

}}}  // namespace cuload::v1::detail

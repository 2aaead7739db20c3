// A flat convolution's sizes and strides, as its kernels take them.
#pragma once

#include "../program/kernel_call.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool suits_own_kernels(const Conv& c, const Target& target) {
  return target.has_nvrtc && c.direction == Direction::forward && c.flat() &&
         !(std::max(c.x.shape[3], c.x.shape[4]) >> 24) && !(c.out_channels() >> 16);
}

/// The outputs that one access may take, at most `limit`. The epilogue reads as many at once.
inline std::int64_t output_width(const Conv& c, const Target& target, std::int64_t limit) {
  return common_width(channel_width(c.y, c.type, target, limit),
                      {address_width(c.epilogue.bias, c.type, target), address_width(c.epilogue, c.type, target)});
}

/// The rows (`d` = 1) or the columns (2) of the input that some neighbouring outputs read.
inline std::int64_t reach_of(const Conv& c, std::int64_t outputs, std::size_t d) {
  return (outputs - 1) * c.stride[d] + (c.w.shape[2 + d] - 1) * c.dilation[d] + 1;
}

/// How many blocks of each of `columns` share `tiles` evenly, if all are to be on the GPU at once.
inline std::int64_t resident_blocks(std::int64_t tiles, std::int64_t columns, std::int64_t per_multiprocessor,
                                    const Target& target) {
  return ceil_div(
      tiles, ceil_div(tiles, std::max<std::int64_t>(per_multiprocessor * target.multiprocessors / columns, 1)));
}

inline std::int64_t span_of(const Conv& c) {
  // Generous, because offsets are also formed for the padding and for tiles that hang over the edge.
  std::int64_t span = c.y.count();
  for (const Tensor* t : {&c.x, &c.w, &c.y})
    for (std::size_t i = 0; i < 5; ++i)
      span += (t->shape[i] + (i > 2 ? c.padding[i - 2] + c.padding_end[i - 2] + 64 * c.stride[i - 2] : 0)) *
              t->strides[i] / 4;
  return 2 * span;
}

inline sizes::ConvSizes<std::int64_t> sizes_of(const Conv& c) {
  return {c.batch(),
          c.x.shape[3],
          c.x.shape[4],
          c.out_channels(),
          c.padding[1],
          c.padding[2],
          divisor(c.y.shape[3]),
          divisor(c.y.shape[4]),
          divisor(c.w.shape[1]),
          divisor(c.out_channels() / c.groups),
          strides_of(c.x),
          strides_of(c.w),
          strides_of(c.y)};
}

inline std::string filter_type(const Conv& c) {
  return instance("Filter", c.w.shape[3], c.w.shape[4], c.stride[1], c.stride[2], c.dilation[1], c.dilation[2]);
}

/// The launch of a kernel on a convolution's operands. Its grid is still to be set.
template <class Sizes>
KernelCall conv_call(const char* file, const std::string& kernel, const Conv& c, const Sizes& all) {
  KernelCall call = call_of(file, kernel, kernel_type(c.type), c.epilogue, all, span_of(c));
  call.out = c.y.at, call.first = c.x.at, call.second = c.w.at;
  return call;
}

/// The same for a kernel that cuts the output into tiles of `height` by `width`.
inline KernelCall tiled_conv_call(const char* file, const std::string& kernel, const Conv& c, std::int64_t height,
                                  std::int64_t width, std::int64_t lanes = 1) {
  const sizes::TiledConvSizes<std::int64_t> all = {sizes_of(c), divisor(ceil_div(c.y.shape[3], height)),
                                                   divisor(ceil_div(c.y.shape[4], width)), divisor(lanes)};
  return conv_call(file, kernel, c, all);
}

}}}  // namespace cuload::v1::detail

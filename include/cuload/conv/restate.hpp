// Restates a convolution for cuDNN's tensor-core engines, which want channels last and in multiples of 8.
#pragma once

#include "plain.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline bool wants_tensor_cores(const Conv& c) { return is_16_bit(c.type) || c.compute == Compute::tf32; }

inline void offer_relayout(const Conv& c, const Target& target, Programs& programs) {
  if (!wants_tensor_cores(c) || c.groups > 1) return;
  const std::int64_t unit = 16 / width_of(c.type);
  const bool ragged = c.in_channels() % unit || c.out_channels() % unit;
  if (!ragged && (c.is_packed(true) || !c.is_packed(false))) return;
  programs.push_back(
      cudnn_program(ragged ? "pad-channels+cudnn" : "channels-last+cudnn", c, target, true, true, unit));
  programs.back().choices = 3;
}

/// Folds each stride by stride block of pixels into channels. A strided stem with 3 channels so becomes a dense
/// convolution with a smaller filter, and far less of it is padding.
inline void offer_space_to_depth(const Conv& c, const Target& target, Programs& programs) {
  const std::int64_t block = c.stride[1] * c.stride[2];
  if (!wants_tensor_cores(c) || c.direction != Direction::forward || !c.flat() || c.groups > 1 ||
      c.in_channels() > 4 || block == 1 || c.taps() <= block || volume(c.dilation) > 1)
    return;
  std::int64_t channels = c.in_channels();
  while (block * channels % 8) ++channels;
  Program program = {"space-to-depth+cudnn"};
  Conv inner = c;
  inner.stride = {1, 1, 1};
  inner.padding = inner.padding_end = {};
  inner.x.shape[1] = inner.w.shape[1] = block * channels;
  for (std::size_t i = 3; i < 5; ++i) {
    inner.w.shape[i] = ceil_div(c.w.shape[i], c.stride[i - 2]);
    inner.x.shape[i] = c.y.shape[i] + inner.w.shape[i] - 1;
  }
  const auto fold = [&](Tensor& to, const Tensor& from, const Triple& padding, bool constant) {
    to = to.packed(true, program.reserve(to.count(), c.type, constant));
    program.add(Loop{to.at,
                     from.at,
                     c.type,
                     c.type,
                     {{to.shape[0], to.strides[0], from.strides[0]},
                      Axis{to.shape[3], to.strides[3]}.bounded(0, c.stride[1]),
                      Axis{to.shape[4], to.strides[4]}.bounded(1, c.stride[2]),
                      Axis{c.stride[1], c.stride[2] * channels}.bounded(0, 1),
                      Axis{c.stride[2], channels}.bounded(1, 1),
                      Axis{channels, 1}.bounded(2, 1)},
                     {{-padding[1], from.shape[3], from.strides[3]},
                      {-padding[2], from.shape[4], from.strides[4]},
                      {0, from.shape[1], from.strides[1]}}});
  };
  fold(inner.w, c.w, {}, target.constant_second);
  fold(inner.x, c.x, c.padding, false);
  const bool copy_out = !c.y.is_packed(true) || target.alignment < 16;
  if (copy_out) {
    inner.y = c.y.packed(true, program.reserve(c.y.count(), c.type));
    inner.epilogue = {};
  }
  program.add(inner);
  if (copy_out) program.add(copy_tensor(c.y, inner.y, c.type, c.epilogue));
  program.choices = 2;
  programs.push_back(std::move(program));
}

}}}  // namespace cuload::v1::detail

// The strategies that give a convolution to cuDNN: as it is, with the epilogue apart, or copied into another
// layout.
#pragma once

#include "../gemm/plain.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Gives cuDNN the convolution with every tensor packed in one order, copying those that are not, and with its
/// channels padded to a multiple of `channel_unit`. Unless `fuse` is set, the epilogue is a step of its own.
///
/// Tensors that lack 16-byte alignment are copied too. Some engines accept less, and then fault or compute wrongly.
inline Program cudnn_program(const char* name, const Conv& conv, const Target& target, bool channels_last,
                             bool fuse, std::int64_t channel_unit = 1) {
  Program program = {name};
  Conv inner = conv;
  const std::int64_t in = round_up(conv.in_channels(), channel_unit),
                     out = round_up(conv.out_channels(), channel_unit);
  inner.x.shape[1] = in;
  inner.w.shape[1] = in / conv.groups;
  inner.w.shape[0] = inner.y.shape[1] = out;
  std::optional<Loop> last;
  for (const auto& [ours, theirs] :
       {std::pair(&inner.x, &conv.x), std::pair(&inner.w, &conv.w), std::pair(&inner.y, &conv.y)}) {
    if (ours->shape == theirs->shape && theirs->is_packed(channels_last) && target.alignment >= 16) continue;
    const bool constant = target.constant_second && theirs->at.role == Role::second;
    *ours = ours->packed(channels_last, program.reserve(ours->count(), conv.type, constant));
    if (theirs == &conv.output())
      last = copy_tensor(*theirs, *ours, conv.type, conv.epilogue);
    else
      program.add(copy_tensor(*ours, *theirs, conv.type));
  }
  // Where the output is copied anyway, that copy applies the epilogue for free.
  if (!last && !fuse && !conv.epilogue.empty()) last = copy_tensor(conv.y, conv.y, conv.type, conv.epilogue);
  if (last) inner.epilogue = {};
  program.add(inner);
  if (last) program.add(*last);
  return program;
}

inline void offer_vendor(const Conv& conv, const Target& target, Programs& programs) {
  const bool as_given = (conv.is_packed(true) || conv.is_packed(false)) && target.alignment >= 16;
  const bool channels_last =
      as_given ? conv.is_packed(true) : is_16_bit(conv.type) || conv.output().is_packed(true);
  programs.push_back(cudnn_program(as_given ? "cudnn" : "repack+cudnn", conv, target, channels_last, true));
  programs.back().choices = 6;
  if (conv.epilogue.empty() || !conv.y.is_packed(channels_last) || target.alignment < 16) return;
  programs.push_back(
      cudnn_program(as_given ? "cudnn+epilogue" : "repack+cudnn+epilogue", conv, target, channels_last, false));
  programs.back().choices = 3;
}

}}}  // namespace cuload::v1::detail

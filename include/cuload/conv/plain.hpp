// The strategies that give a convolution to cuDNN: as it is, with the epilogue apart, or copied into another
// layout.
#pragma once

#include "../gemm/plain.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Gives cuDNN the convolution with every tensor packed in one order, copying those that are not or that lack
/// `alignment`, and with its channels padded to a multiple of `channel_unit`. Unless `fuse` is set, the epilogue is
/// a step of its own.
inline Program cudnn_program(const char* name, const Conv& conv, const Target& target, bool channels_last,
                             bool fuse, std::int64_t channel_unit = 1, std::int64_t alignment = 1) {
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
    const bool aligned = theirs->at.alignment(target.alignment, conv.type) >= alignment;
    if (ours->shape == theirs->shape && theirs->is_packed(channels_last) && aligned) continue;
    const bool constant = target.constant_second && theirs->at.role == Role::second;
    *ours = ours->packed(channels_last, program.reserve(ours->count(), conv.type, constant));
    if (theirs == &conv.output())
      last = copy_tensor(*theirs, *ours, conv.type, conv.epilogue);
    else
      program.add(copy_tensor(*ours, *theirs, conv.type));
  }
  // A copy of the output is needed anyway then, and applies the epilogue for free.
  if (!last && !fuse && !conv.epilogue.empty()) last = copy_tensor(conv.y, conv.y, conv.type, conv.epilogue);
  if (last) inner.epilogue = {};
  program.add(inner);
  if (last) program.add(*last);
  return program;
}

inline void offer_vendor(const Conv& conv, const Target& target, Programs& programs) {
  const bool as_given = conv.is_packed(true) || conv.is_packed(false);
  const bool channels_last =
      as_given ? conv.is_packed(true) : is_16_bit(conv.type) || conv.output().is_packed(true);
  programs.push_back(cudnn_program(as_given ? "cudnn" : "repack+cudnn", conv, target, channels_last, true));
  programs.back().choices = 6;
  // Few of cuDNN's engines take less than 16 bytes of alignment, and some of those refuse only when they run.
  if (target.alignment < 16) {
    programs.push_back(cudnn_program("align+cudnn", conv, target, channels_last, false, 1, 16));
    programs.back().choices = 2;
  }
  if (conv.epilogue.empty() || !conv.y.is_packed(channels_last)) return;
  programs.push_back(
      cudnn_program(as_given ? "cudnn+epilogue" : "repack+cudnn+epilogue", conv, target, channels_last, false));
  programs.back().choices = 4;
}

}}}  // namespace cuload::v1::detail

// What the host tells sm90/hopper_pack.cuh.
#pragma once

#include "../kernels/sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {

/// A block copies so many rows by so many channels.
constexpr int pack_side = 64;

/// A row holds the channels of one pixel, or of one tap of a filter.
template <class Index>
struct PackedTensor {
  Index rows, channels;
  /// Whether each run gives the count of rows.
  Index is_ranged;
  Divisor<Index> width, height, slabs;
  ImageStrides<Index> from;
  /// Whether the channels are contiguous, and can be loaded 16 bytes at a time.
  Index in_vectors;
  /// Where the copy begins, and the length of a row or of each of its thirds, in units of 16 bytes.
  Index to, pitch;
};

template <class Index>
struct PackSizes {
  /// The blocks before `first_blocks` copy the first tensor, and any others the second.
  Index first_blocks;
  PackedTensor<Index> tensors[2];
};

}}}}  // namespace cuload::v1::detail::sizes

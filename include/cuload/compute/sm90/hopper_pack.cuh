// Copies an image and its filters, in one launch, into rows of channels that tensor copies can reach.
#pragma once

#include "../kernels/epilogue.cuh"
#include "hopper_pack_sizes.cuh"
#include "hopper_thirds.cuh"

namespace cuload { namespace kernels {

/// `In` is u16 or u32 for a plain copy, or `thirds`. Channels past the last are filled with zeros.
template <class In, class Finish, class Known>
__global__ void __launch_bounds__(256) pack(uint4* out, const void* first, const void* second, const Finish,
                                            i64 run_rows, const PackSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  using Bits = typename Choose<is_same<In, u16>, u16, u32>::Type;
  // A piece is 16 bytes of the copy.
  constexpr int planes = is_same<In, thirds> ? 3 : 1, unit = is_same<In, u32> ? 4 : 8, pieces = pack_side / unit;
  constexpr int own = 16, vector = 16 / sizeof(Bits);
  __shared__ uint4 tile[planes][pack_side][pieces + 1];
  const PackSizes<Index> s = Known::sizes(given);
  const bool is_second = static_cast<Index>(blockIdx.x) >= s.first_blocks;
  const PackedTensor<Index> t = is_second ? s.tensors[1] : s.tensors[0];
  const Division<Index> block = divide(blockIdx.x - (is_second ? s.first_blocks : 0), t.slabs);
  const Index rows = (t.is_ranged ? static_cast<Index>(run_rows) : t.rows) - block.quotient * pack_side;

  // Lanes lie along what is contiguous.
  const int row = t.from.channel == 1 ? threadIdx.x / 4 : threadIdx.x % pack_side;
  const int group = t.from.channel == 1 ? threadIdx.x % 4 : threadIdx.x / pack_side;
  const Division<Index> x = divide(block.quotient * pack_side + row, t.width), y = divide(x.quotient, t.height);
  const Index channel = block.remainder * pack_side + group * own, left = row < rows ? t.channels - channel : 0;
  const Bits* const from = static_cast<const Bits*>(is_second ? second : first) +
                           (y.quotient * t.from.outer + y.remainder * t.from.row + x.remainder * t.from.column +
                            channel * t.from.channel);
  begin<256>();
  u32 numbers[own];
  if (t.in_vectors) {
    FOR_UNROLLED(i, own / vector) {
      const Raw<16> raw = load_if<16>(i * vector < left, from + i * vector);
      FOR_UNROLLED(e, vector) numbers[i * vector + e] = get<Bits>(raw, e);
    }
  } else {
    FOR_UNROLLED(i, own) numbers[i] = load_if<sizeof(Bits)>(i < left, from + i * t.from.channel).words[0];
  }
  FOR_UNROLLED(i, own / unit) {
    Raw<16> parts[planes];
    if constexpr (planes == 3)
      split_into_thirds(parts, numbers + 8 * i);
    else
      FOR_UNROLLED(j, 4)
        parts[0].words[j] =
            unit == 4 ? numbers[4 * i + j] : numbers[8 * i + 2 * j] | numbers[8 * i + 2 * j + 1] << 16;
    FOR_UNROLLED(plane, planes) store(&tile[plane][row][group * (own / unit) + i], parts[plane]);
  }
  __syncthreads();

  const int piece = threadIdx.x % pieces;
  const Index column = block.remainder * pieces + piece;
  FOR_UNROLLED(i, pack_side * pieces / 256) {
    const int to_row = threadIdx.x / pieces + i * (256 / pieces);
    if (to_row >= rows || column >= t.pitch) continue;
    FOR_UNROLLED(plane, planes)
      out[t.to + ((block.quotient * pack_side + to_row) * planes + plane) * t.pitch + column] =
          tile[plane][to_row][piece];
  }
}

}}  // namespace cuload::kernels

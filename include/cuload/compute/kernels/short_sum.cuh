// Convolution in plain f32 where each output has few terms, as in a stem, a narrow layer or a small group, and
// pixels are contiguous. Lanes lie along the pixels, and all read the same weights.
#pragma once

#include "epilogue.cuh"

namespace cuload { namespace kernels {

/// A thread computes `Pixels` by `Filters` outputs, and loads `Rows` of the filter's window for `Channels` at a
/// time.
template <int Pixels, int Filters, int Channels, int Rows>
struct ShortSumTile {
  static constexpr int pixels = Pixels, filters = Filters, channels = Channels, rows = Rows, threads = 128;
};

template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::pixels* Tile::filters > 32 ? 3 : 4)
    short_sum(In* out, const In* in, const In* filters, const Finish epilogue, i64,
              const ShortSumSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  const ShortSumSizes<Index> sizes = Known::sizes(given);
  const ConvSizes<Index>& s = sizes.conv;
  const Division<Index> block = divide(blockIdx.x, sizes.filter_blocks);
  const Division<Index> group = divide(block.remainder, sizes.group_blocks);
  const Index first_filter = group.quotient * s.group_outputs.value + group.remainder * Tile::filters;
  const Index filters_left = s.group_outputs.value - group.remainder * Tile::filters;
  const int channels = static_cast<int>(s.group_inputs.value);
  const int padded = (channels + Tile::channels - 1) / Tile::channels * Tile::channels;

  Index in_at[Tile::pixels], out_at[Tile::pixels];
  int top[Tile::pixels], left[Tile::pixels];
  bool exists[Tile::pixels];
  FOR_UNROLLED(p, Tile::pixels) {
    const Division<Index> x =
        divide((block.quotient * Tile::pixels + p) * Tile::threads + threadIdx.x, s.out_width);
    const Division<Index> y = divide(x.quotient, s.out_height);
    exists[p] = y.quotient < s.images;
    const Index image = exists[p] ? y.quotient : 0;
    top[p] = static_cast<int>(y.remainder * Taps::stride_down - s.pad_top);
    left[p] = static_cast<int>(x.remainder * Taps::stride_across - s.pad_left);
    in_at[p] = image * s.x.outer + top[p] * s.x.row + left[p];
    out_at[p] = image * s.y.outer + y.remainder * s.y.row + x.remainder + first_filter * s.y.channel;
  }
  in += group.quotient * s.group_inputs.value * s.x.channel;
  begin<Tile::threads>();
  // By channel, tap and filter, and then the biases.
  float* const weights = reinterpret_cast<float*>(dynamic_shared_memory());
  const int terms = padded * Taps::taps;
#pragma unroll 4
  for (int i = threadIdx.x; i < terms * Tile::filters; i += Tile::threads) {
    const int term = i / Tile::filters, channel = term / Taps::taps, tap = term % Taps::taps;
    const Index filter = first_filter + i % Tile::filters;
    weights[i] =
        get<In>(load_if<sizeof(In)>(channel < channels && i % Tile::filters < filters_left,
                                    filters + (filter * s.w.outer + channel * s.w.channel +
                                               tap / Taps::width * s.w.row + tap % Taps::width * s.w.column)),
                0);
  }
  if (Finish::has_bias && threadIdx.x < Tile::filters && static_cast<Index>(threadIdx.x) < filters_left)
    weights[terms * Tile::filters + threadIdx.x] = epilogue.bias_at(first_filter + threadIdx.x);
  __syncthreads();

  float sums[Tile::filters][Tile::pixels] = {};
#pragma unroll 1
  for (int channel = 0; channel < padded; channel += Tile::channels)
#pragma unroll 1
    for (int row = 0; row < Taps::height; row += Tile::rows) {
      constexpr int taps = Tile::rows * Taps::width;
      Raw<sizeof(In)> inputs[Tile::channels][taps][Tile::pixels];
      FOR_UNROLLED(c, Tile::channels)
        FOR_UNROLLED(t, taps)
          FOR_UNROLLED(p, Tile::pixels) {
            const int down = (row + t / Taps::width) * Taps::dilation_down,
                      across = t % Taps::width * Taps::dilation_across;
            const bool inside = is_below(top[p] + down, s.in_height) && is_below(left[p] + across, s.in_width);
            inputs[c][t][p] =
                load_if<sizeof(In)>(inside && (c == 0 || channel + c < channels),
                                    in + (in_at[p] + (channel + c) * s.x.channel + down * s.x.row) + across);
          }
      FOR_UNROLLED(c, Tile::channels)
        FOR_UNROLLED(t, taps) {
          float own[Tile::filters];
          read<Tile::filters>(own, weights + ((channel + c) * Taps::taps + row * Taps::width + t) * Tile::filters);
          FOR_UNROLLED(f, Tile::filters)
            FOR_UNROLLED(p, Tile::pixels) sums[f][p] += own[f] * get<In>(inputs[c][t][p], 0);
        }
    }

  // The residual may be the output, so each store would hold the next load back. Four filters' are loaded at once.
  FOR_UNROLLED(quad, Tile::filters / 4) {
    const auto is_wanted = [&](int f, int p) { return exists[p] && f < filters_left; };
    FOR_UNROLLED(i, 4 * Tile::pixels) {
      const int f = 4 * quad + i / Tile::pixels, p = i % Tile::pixels;
      sums[f][p] = epilogue.finish_one(sums[f][p], Finish::has_bias ? weights[terms * Tile::filters + f] : -0.0F,
                                       out_at[p] + f * s.y.channel, is_wanted(f, p));
    }
    FOR_UNROLLED(i, 4 * Tile::pixels) {
      const int f = 4 * quad + i / Tile::pixels, p = i % Tile::pixels;
      if (is_wanted(f, p)) write<1>(out + (out_at[p] + f * s.y.channel), &sums[f][p]);
    }
  }
}

}}  // namespace cuload::kernels

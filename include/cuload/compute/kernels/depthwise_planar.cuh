// Depthwise convolution with contiguous rows, as in NCHW. A lane loads one vector from each row of a strip, and
// gets what lies to its left and right from the lanes beside it. So each input is loaded once, and in whole lines.
#pragma once

#include "epilogue.cuh"

namespace cuload { namespace kernels {

/// A lane computes `Height` by `Vector` outputs. The `Margin` lanes at each end of a warp only load.
template <int Height, int Vector, int PadLeft, int Margin>
struct PlanarTile {
  static constexpr int height = Height, vector = Vector, pad_left = PadLeft, margin = Margin, threads = 128;
};

/// Each row of the input is as many strides long as one of the output has pixels.
template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, 4)
    depthwise_planar(In* out, const In* in, const In* filters, const Finish epilogue, i64,
                     const TiledConvSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  constexpr int loaded = Tile::vector * Taps::stride_across, bytes = loaded * sizeof(In);
  constexpr int rows = Taps::rows_for(Tile::height), columns = Taps::columns_for(Tile::vector);
  const TiledConvSizes<Index> tiled = Known::sizes(given);
  const ConvSizes<Index>& s = tiled.conv;
  const int lane = threadIdx.x % 32;
  const Index warp = static_cast<Index>(blockIdx.x) * (Tile::threads / 32) + threadIdx.x / 32;
  const Index index = warp * (32 - 2 * Tile::margin) + lane - Tile::margin;
  const Division<Index> x = divide(index < 0 ? 0 : index, tiled.tiles_across);
  const Division<Index> y = divide(x.quotient, tiled.tiles_down), plane = divide(y.quotient, tiled.lanes);
  const bool exists = plane.quotient < s.images,
             writes = exists && is_below(lane - Tile::margin, 32 - 2 * Tile::margin);
  const Index image = exists ? plane.quotient : 0, channel = plane.remainder, top = y.remainder * Tile::height;
  const auto first_row = static_cast<int>(top * Taps::stride_down - s.pad_top);
  in += image * s.x.outer + channel * s.x.channel + first_row * s.x.row + x.remainder * loaded;
  begin<Tile::threads>();
  Raw<bytes> own[rows];
  FOR_UNROLLED(row, rows) own[row] = load_if<bytes>(is_below(first_row + row, s.in_height), in + row * s.x.row);
  float weights[Taps::taps];
  FOR_UNROLLED(tap, Taps::taps) weights[tap] = read(filters + channel * Taps::taps + tap);
  float biases[Tile::vector];
  FOR_UNROLLED(i, Tile::vector) biases[i] = i ? biases[0] : epilogue.bias_at(channel);

  float sums[Tile::height][Tile::vector] = {};
  FOR_UNROLLED(row, rows) {
    float inputs[columns];
    Raw<bytes> beside = {};
    FOR_UNROLLED(i, columns) {
      const int at = i - Tile::pad_left + Tile::margin * loaded, lanes = at / loaded - Tile::margin,
                e = at % loaded;
      const int word = e * sizeof(In) / 4;
      if (lanes && (i == 0 || e * sizeof(In) % 4 == 0)) {
        const u32 bits = __shfl_sync(~0U, own[row].words[word], (lane + lanes) & 31);
        beside.words[word] = is_below(x.remainder + lanes, tiled.tiles_across.value) ? bits : 0;
      }
      inputs[i] = lanes ? get<In>(beside, e) : get<In>(own[row], e);
    }
    FOR_UNROLLED(r, Taps::height) {
      const int reach = row - r * Taps::dilation_down, down = reach / Taps::stride_down;
      if (reach < 0 || reach % Taps::stride_down || down >= Tile::height) continue;
      FOR_UNROLLED(t, Taps::width)
        FOR_UNROLLED(i, Tile::vector) {
          sums[down][i] +=
              weights[r * Taps::width + t] * inputs[i * Taps::stride_across + t * Taps::dilation_across];
        }
    }
  }
  const Index corner = image * s.y.outer + channel * s.y.channel + top * s.y.row + x.remainder * Tile::vector;
  FOR_UNROLLED(down, Tile::height) {
    const bool wanted = writes && top + down < s.out_height.value;
    epilogue.template finish<Tile::vector>(sums[down], biases, corner + down * s.y.row, wanted);
    if (wanted) write<Tile::vector>(out + (corner + down * s.y.row), sums[down]);
  }
}

}}  // namespace cuload::kernels

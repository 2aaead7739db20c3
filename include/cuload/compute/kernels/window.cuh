// Convolutions whose filters fit in shared memory: stems, small groups and narrow layers. A block keeps its filters
// there for good, and walks over tiles of the output. It loads each tile's window of the input once, and feeds the
// tensor cores every tap from that. It multiplies floats as TF32.
#pragma once

#include "epilogue.cuh"

namespace cuload { namespace kernels {

/// The channels of one group, and a block's share of them: `BlockGroups` groups, with `BlockOutputs` outputs of
/// each.
template <class In, int Inputs, int Outputs, int BlockGroups, int BlockOutputs>
struct WindowChannels {
  static constexpr int inputs = Inputs, outputs = Outputs, block_groups = BlockGroups, block_outputs = BlockOutputs;
  /// In shared memory the inputs are padded to whole pieces of 8 bytes, and a step of the sum takes four pieces.
  static constexpr int piece = 8 / sizeof(In), pieces = (Inputs + piece - 1) / piece, padded = pieces * piece;
  static constexpr int splits = (Outputs + BlockOutputs - 1) / BlockOutputs;

  static_assert(BlockOutputs % 8 == 0 && (BlockGroups == 1 || splits == 1));
};

/// A block's pixels. A warp has `WarpM` by `WarpN` tiles of 16 pixels by 8 channels.
template <int Height, int Width, int WarpM, int WarpN, int Threads, int Blocks>
struct WindowTile {
  static constexpr int height = Height, width = Width, pixels = Height * Width;
  static constexpr int warp_m = WarpM, warp_n = WarpN, threads = Threads, blocks = Blocks;

  static_assert(Threads % 32 == 0 && Threads <= 1024);
};

/// How one tensor is moved: `Vector` channels at once, and `Pitch` elements to a pixel or a filter in shared
/// memory. In an output that is not `ChannelsLast`, pixels and channels trade these roles.
template <int Vector, int Pitch, bool ChannelsLast>
struct WindowAccess {
  static constexpr int vector = Vector, pitch = Pitch;
  static constexpr bool channels_last = ChannelsLast;
};

/// Some channels on their way from global to shared memory: a vector, or a piece that is gathered number by number.
template <class In, int Vector, class Channels>
struct ChannelUnit {
  static constexpr int size = Vector > 1 ? Vector : Channels::piece;
  Raw<Vector * sizeof(In)> parts[size / Vector];

  template <class Index>
  CULOAD_DEVICE void fetch(bool wanted, const In* from, Index step, int channel) {
    FOR_UNROLLED(e, size / Vector) {
      const bool exists = Channels::inputs < size
                              ? e < Channels::inputs
                              : Channels::inputs == Channels::padded || channel + e < Channels::inputs;
      parts[e] = load_if<Vector * sizeof(In)>(wanted && exists, from + e * step);
    }
  }

  CULOAD_DEVICE void keep(In* to) const {
    Raw<size * sizeof(In)> raw;
    FOR_UNROLLED(i, static_cast<int>(sizeof raw / 4)) {
      if constexpr (is_same<In, float>)
        raw.words[i] = round_to_tf32(parts[i / Vector].words[i % Vector]);
      else if constexpr (Vector > 1)
        raw.words[i] = parts[0].words[i];
      else
        raw.words[i] = parts[2 * i].words[0] | parts[2 * i + 1].words[0] << 16;
    }
    store(to, raw);
  }
};

/// Copies a block's filters into shared memory, each padded with zeros to `Steps` steps.
template <class Taps, class Channels, class W, int Steps, int Threads, class In, class Index>
CULOAD_DEVICE void stage_filters(In* staged, const In* filters, Index first_group, Index first_output,
                                 const ConvSizes<Index>& s) {
  using Unit = ChannelUnit<In, W::vector, Channels>;
  constexpr int units = Steps * 4 * Channels::piece / Unit::size,
                count = Channels::block_groups * Channels::block_outputs * units;
  constexpr int turns = (count + Threads - 1) / Threads;
  constexpr int batch = W::vector == 1 ? 12 / Unit::size : turns <= 13 ? turns : turns <= 26 ? (turns + 1) / 2 : 8;
#pragma unroll 1
  for (int start = threadIdx.x; start < count; start += batch * Threads) {
    Unit own[batch];
    FOR_UNROLLED(u, batch) {
      const u32 i = start + u * Threads, row = i / units;
      const int tap = i % units * Unit::size / Channels::padded,
                channel = i % units * Unit::size % Channels::padded;
      const Index output = first_output + row % Channels::block_outputs;
      const Index filter = (first_group + row / Channels::block_outputs) * Channels::outputs + output;
      own[u].fetch(i < count && output < Channels::outputs && tap < Taps::taps,
                   filters + filter * s.w.outer + channel * s.w.channel + tap / Taps::width * s.w.row +
                       tap % Taps::width * s.w.column,
                   s.w.channel, channel);
    }
    FOR_UNROLLED(u, batch) {
      const u32 i = start + u * Threads;
      if (i < count) own[u].keep(staged + i / units * W::pitch + i % units * Unit::size);
    }
  }
}

/// Where a tile of the output begins.
template <class Tile, class Index>
struct WindowPlace {
  Index image;
  int top, left;

  CULOAD_DEVICE WindowPlace(Index tile, const TiledConvSizes<Index>& tiled) {
    const Division<Index> x = divide(tile, tiled.tiles_across), y = divide(x.quotient, tiled.tiles_down);
    image = y.quotient;
    top = static_cast<int>(y.remainder) * Tile::height;
    left = static_cast<int>(x.remainder) * Tile::width;
  }
};

/// The next tile's window of the input, held in registers while the present one is multiplied.
template <class In, class Taps, class Channels, class Tile, class X>
struct NextWindow {
  using Unit = ChannelUnit<In, X::vector, Channels>;
  static constexpr int width = Taps::columns_for(Tile::width), pixels = Taps::rows_for(Tile::height) * width;
  static constexpr int units = Channels::block_groups * Channels::padded / Unit::size;
  static constexpr int turns = (pixels * units + Tile::threads - 1) / Tile::threads;
  Unit own[turns];

  /// The thread's place in the window on one turn. Threads lie along whatever is contiguous in the input.
  struct Spot {
    bool live;
    u32 pixel, channel;
  };
  static CULOAD_DEVICE Spot spot(int turn) {
    const u32 i = turn * Tile::threads + threadIdx.x;
    return {(turn + 1) * Tile::threads <= pixels * units || i < pixels * units,
            X::channels_last ? i / units : i % pixels, (X::channels_last ? i % units : i / pixels) * Unit::size};
  }

  template <class Index>
  CULOAD_DEVICE void fetch(const In* in, const WindowPlace<Tile, Index>& place, const ConvSizes<Index>& s) {
    const auto top = static_cast<int>(place.top * Taps::stride_down - s.pad_top),
               left = static_cast<int>(place.left * Taps::stride_across - s.pad_left);
    const Index step = X::channels_last ? 1 : s.x.channel;
    const In* const corner = in + (place.image * s.x.outer + top * s.x.row + left * s.x.column);
    FOR_UNROLLED(turn, turns) {
      const Spot at = spot(turn);
      const int y = at.pixel / width, x = at.pixel % width;
      const Index channel = Channels::inputs == Channels::padded
                                ? at.channel
                                : at.channel / Channels::padded * Channels::inputs + at.channel % Channels::padded;
      own[turn].fetch(at.live && is_below(top + y, s.in_height) && is_below(left + x, s.in_width),
                      corner + (y * s.x.row + x * s.x.column + channel * step), step,
                      at.channel % Channels::padded);
    }
  }

  CULOAD_DEVICE void keep(In* window) const {
    FOR_UNROLLED(turn, turns) {
      const Spot at = spot(turn);
      if (at.live) own[turn].keep(window + at.pixel * X::pitch + at.channel);
    }
  }
};

/// Adds up every tap for a warp's tiles. `pixels` are the windows of the thread's rows, and `filter` its column.
template <class In, class Taps, class Channels, class Tile, class X, class W, int Steps>
CULOAD_DEVICE void multiply_window(float (&sums)[Tile::warp_m][Tile::warp_n][4], const In* const* pixels,
                                   const In* filter, u32 zero) {
  constexpr int tiles = Tile::warp_m * Tile::warp_n, real_pieces = Taps::taps * Channels::pieces;
  // Where a step stays within one tap, only the channel depends on the thread.
  constexpr bool within_tap = Channels::pieces % 4 == 0;
  const int own_piece = threadIdx.x % 4;
  const auto add_step = [&](int step, bool is_real) {
    const u32 piece = 4 * step + (within_tap ? 0 : own_piece), tap = piece / Channels::pieces;
    const int row = tap / Taps::width * Taps::dilation_down, column = tap % Taps::width * Taps::dilation_across;
    const int offset = (row * Taps::columns_for(Tile::width) + column) * X::pitch +
                       (piece % Channels::pieces + (within_tap ? own_piece : 0)) * Channels::piece;
    Raw<16> left[Tile::warp_m];
    FOR_UNROLLED(i, Tile::warp_m) {
      left[i] = left_fragment(load_if<8>(is_real, pixels[2 * i] + offset).words,
                              load_if<8>(is_real, pixels[2 * i + 1] + offset).words, zero);
    }
    FOR_UNROLLED(j, Tile::warp_n) {
      const Raw<8> right = load<8>(filter + 8 * j * W::pitch + 4 * Channels::piece * step);
      FOR_UNROLLED(i, Tile::warp_m) mma<In>(sums[i][j], left[i], right.words);
    }
  };
#pragma unroll(Steps* tiles <= 80 ? Steps : tiles > 16 ? 2 : 4)
  for (int step = 0; step < real_pieces / 4; ++step) add_step(step, true);
  // Past the last tap the weights are zero, and so must the inputs be: zero times infinity is NaN.
  if constexpr (real_pieces % 4 != 0) add_step(Steps - 1, own_piece < real_pieces % 4);
}

template <class In, class Taps, class Channels, class Tile, class X, class W, class Y, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
    window(In* out, const In* in, const In* filters, const Finish epilogue, i64 rows,
           const TiledConvSizes<typename Known::Index> given) {
  using Index = typename Known::Index;
  using Next = NextWindow<In, Taps, Channels, Tile, X>;
  static_assert(!Finish::is_scaled, "the sums start from the bias");
  constexpr int steps = (Taps::taps * Channels::pieces + 3) / 4, warp_pixels = 16 * Tile::warp_m;
  constexpr int warps_n = Channels::block_outputs / (8 * Tile::warp_n),
                warps_m = Tile::threads / 32 / (Channels::block_groups * warps_n);
  const TiledConvSizes<Index> tiled = Known::sizes(given);
  const ConvSizes<Index>& s = tiled.conv;
  In* const staged = reinterpret_cast<In*>(dynamic_shared_memory());
  In* const inputs = staged + Channels::block_groups * Channels::block_outputs * W::pitch;
  In* const result = inputs + (Next::pixels * X::pitch + 7) / 8 * 8;
  const int row_lane = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2, warp = threadIdx.x / 32;
  const int own_output = warp / warps_m % warps_n * 8 * Tile::warp_n, own_group = warp / (warps_m * warps_n);
  const Index first_group = blockIdx.y / Channels::splits * Channels::block_groups;
  const Index first_output = blockIdx.y % Channels::splits * Channels::block_outputs;
  const Index tiles = s.images * tiled.tiles_down.value * tiled.tiles_across.value,
              out_step = Y::channels_last ? 1 : s.y.channel;
  in += first_group * Channels::inputs * s.x.channel;
  begin<Tile::threads>();

  Next next;
  next.fetch(in, WindowPlace<Tile, Index>(blockIdx.x, tiled), s);
  stage_filters<Taps, Channels, W, steps, Tile::threads>(staged, filters, first_group, first_output, s);
  const Index first_channel = first_group * Channels::outputs + first_output;
  const int own_channel = own_group * Channels::outputs + own_output + pair;
  const auto exists = [&](int j, int e) {
    return Channels::outputs % Channels::block_outputs == 0 ||
           first_output + own_output + 8 * j + pair + e < Channels::outputs;
  };
  float biases[Tile::warp_n][2];
  FOR_UNROLLED(j, Tile::warp_n)
    FOR_UNROLLED(e, 2) {
      biases[j][e] =
          Finish::has_bias && exists(j, e) ? epilogue.bias_at(first_channel + own_channel + 8 * j + e) : 0;
    }

#pragma unroll 1
  for (Index tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    next.keep(inputs);
    __syncthreads();
    if (tile + static_cast<Index>(gridDim.x) < tiles)
      next.fetch(in, WindowPlace<Tile, Index>(tile + gridDim.x, tiled), s);
    const WindowPlace<Tile, Index> place(tile, tiled);
    const Index corner =
        place.image * s.y.outer + place.top * s.y.row + place.left * s.y.column + first_channel * out_step;
    const auto out_at = [&](u32 pixel) {
      return corner + static_cast<Index>(pixel / Tile::width) * s.y.row +
             static_cast<Index>(pixel % Tile::width) * s.y.column;
    };
    const auto in_image = [&](u32 pixel) {
      return (Known::surely_divides(s.out_height.value, Tile::height) ||
              place.top + static_cast<int>(pixel / Tile::width) < s.out_height.value) &&
             (Known::surely_divides(s.out_width.value, Tile::width) ||
              place.left + static_cast<int>(pixel % Tile::width) < s.out_width.value);
    };

#pragma unroll 1
    for (int first = warp % warps_m * warp_pixels; first < Tile::pixels; first += warps_m * warp_pixels) {
      const In* pixels[2 * Tile::warp_m];
      FOR_UNROLLED(i, 2 * Tile::warp_m) {
        const u32 pixel =
            Tile::pixels % warp_pixels ? min(first + 8 * i + row_lane, Tile::pixels - 1) : first + 8 * i + row_lane;
        pixels[i] =
            inputs + own_group * Channels::padded +
            (pixel / Tile::width * Taps::stride_down * Next::width + pixel % Tile::width * Taps::stride_across) *
                X::pitch;
      }
      float sums[Tile::warp_m][Tile::warp_n][4];
      FOR_UNROLLED(i, Tile::warp_m)
        FOR_UNROLLED(j, Tile::warp_n)
          FOR_UNROLLED(e, 4) sums[i][j][e] = biases[j][e % 2];
      multiply_window<In, Taps, Channels, Tile, X, W, steps>(
          sums, pixels,
          staged + (own_group * Channels::block_outputs + own_output + row_lane) * W::pitch +
              pair / 2 * Channels::piece,
          hidden_zero(rows));
      FOR_UNROLLED(i, 2 * Tile::warp_m) {
        const int pixel = first + 8 * i + row_lane;
        if (Tile::pixels % warp_pixels && pixel >= Tile::pixels) continue;
        FOR_UNROLLED(j, Tile::warp_n) {
          float two[2];
          FOR_UNROLLED(e, 2) {
            two[e] = epilogue.finish_one(sums[i / 2][j][i % 2 * 2 + e], -0.0F,
                                         out_at(pixel) + (own_channel + 8 * j + e) * out_step,
                                         exists(j, e) && in_image(pixel));
          }
          if (!exists(j, 0)) continue;
          if constexpr (Y::channels_last)
            write<2>(result + pixel * Y::pitch + own_channel + 8 * j, two);
          else
            FOR_UNROLLED(e, 2) write<1>(result + (own_channel + 8 * j + e) * Y::pitch + pixel, two + e);
        }
      }
    }
    __syncthreads();

    // The tile leaves through shared memory, so that it is written in whole vectors.
    constexpr bool whole_groups = Channels::block_groups > 1 || Channels::outputs < Channels::block_outputs;
    constexpr u32 channels = whole_groups ? Channels::block_groups * Channels::outputs : Channels::block_outputs;
    constexpr u32 vectors = (Y::channels_last ? channels : Tile::pixels) / Y::vector,
                  count = Tile::pixels * channels / Y::vector;
#pragma unroll 4
    for (u32 turn = 0; turn < (count + Tile::threads - 1) / Tile::threads; ++turn) {
      const u32 i = turn * Tile::threads + threadIdx.x, line = i / vectors, in_line = i % vectors * Y::vector;
      const u32 pixel = Y::channels_last ? line : in_line;
      const Index channel = Y::channels_last ? in_line : line;
      const bool is_channel = Channels::splits == 1 || Channels::outputs % Channels::block_outputs == 0 ||
                              first_output + channel < Channels::outputs;
      if ((count % Tile::threads == 0 || i < count) && in_image(pixel) && is_channel)
        store(out + (out_at(pixel) + channel * out_step),
              load<Y::vector * sizeof(In)>(result + line * Y::pitch + in_line));
    }
  }
}

}}  // namespace cuload::kernels

// What the warps of sm90/hopper_conv.cuh share: the form of a tile, where each lies, and the block's barriers.
#pragma once

#include "hopper_sizes.cuh"
#include "hopper_thirds.cuh"
#include "hopper_wgmma.cuh"

namespace cuload { namespace kernels {

using Plan = HopperSizes<int>;

struct HopperMaps {
  TensorMap x, w, y, inputs[2];
};

template <class Element>
struct Operands {
  Element* out;
  const Element *x, *w;
};

/// The channels that a step multiplies. A pixel has a row of them in shared memory, or one for each of the thirds.
template <class In>
struct Slab {
  using Element = typename Choose<is_same<In, tf32> || is_same<In, thirds>, float, In>::Type;
  static constexpr int channels = 128 / sizeof(Element);
  static constexpr int planes = is_same<In, thirds> ? 3 : 1, row_bytes = planes > 1 ? 64 : 128;
};

/// What threads move, and in vectors of how many numbers. 0 leaves it to tensor copies. A block has at most
/// `Threads`: two warpgroups, a warp that loads filters, and one that loads windows or several that gather them.
/// With `AlongPixels`, the output's pixels are contiguous.
template <int Gathered = 0, int Written = 0, bool AlongPixels = false, int Threads = 320>
struct HopperAccess {
  static constexpr int gathered = Gathered, written = Written, most_threads = Threads;
  static constexpr bool along_pixels = AlongPixels;
  /// Whether tensor copies move both images with their pixels innermost, which one tap of 16 bits allows.
  static constexpr bool is_planar = AlongPixels && Written == 0;
};

/// A warpgroup computes `Stack` blocks of 64 rows and `Width` columns. The rows are filters or pixels. `Blocks` fit
/// on a multiprocessor. A step takes `StepTaps` taps, and `Splits` says whether a cluster shares the channels.
template <bool FiltersAreRows, int Stack, int Width, int StepTaps, bool Splits, int Blocks, bool HasOneTap,
          class Moves = HopperAccess<>>
struct HopperForm {
  using Access = Moves;
  static constexpr bool filters_are_rows = FiltersAreRows, splits = Splits, has_one_tap = HasOneTap;
  static constexpr int stack = Stack, width = Width, step_taps = StepTaps, blocks = Blocks;

  static_assert(Stack * Width * Blocks <= 256 && (Stack == 1 || !FiltersAreRows));
  static_assert(!Splits || (!FiltersAreRows && Stack == 1));
};

struct SlotBarriers {
  u64 full, empty;
};

/// The start of shared memory.
struct Control {
  SlotBarriers windows[hopper_window_slots], filters[hopper_filter_slots];
  /// For each team: that it may begin to multiply, and that the epilogue's inputs have arrived.
  u64 turn[2], inputs[2];
  /// That the sums of the cluster's other blocks have arrived.
  u64 partial_sums;
  /// For each of wgmma's pixels, where its output is staged, in units of 16 bytes.
  u16 staged_at[512];
  alignas(8) float biases[2][256];
};
static_assert(sizeof(Control) <= hopper_control_bytes);

CULOAD_DEVICE Control& control() { return *reinterpret_cast<Control*>(dynamic_shared_memory()); }

/// A thread's place in a ring.
struct RingCursor {
  int slot = 0, parity = 0;

  CULOAD_DEVICE void advance(int slots) {
    if (++slot == slots) slot = 0, parity ^= 1;
  }
  CULOAD_DEVICE void skip(int count, int slots) {
    const u32 laps = static_cast<u32>(slot + count) / static_cast<u32>(slots);
    slot += count - static_cast<int>(laps) * slots;
    parity ^= laps & 1;
  }
};

/// The tiles and the channels that fall to this block.
struct BlockShare {
  int first_tile, tile_step, part, first_channel, end_channel;

  CULOAD_DEVICE explicit BlockShare(const Plan& s) {
    const Division<int> block = divide(blockIdx.x, s.split);
    first_tile = block.quotient;
    tile_step = divide(gridDim.x, s.split).quotient;
    part = block.remainder;
    first_channel = part * s.channels_per_part;
    end_channel = min(first_channel + s.channels_per_part, s.channels);
  }
};

struct TilePlace {
  /// In the output.
  Corner corner;
  int pixel_tile;

  CULOAD_DEVICE TilePlace(int tile, const Plan& s) {
    const Division<int> index = divide(tile, s.inner_tiles);
    pixel_tile = s.pixels_first ? index.remainder : index.quotient;
    const Division<int> x = divide(pixel_tile, s.tiles_across), y = divide(x.quotient, s.tiles_down);
    corner = {(s.pixels_first ? index.quotient : index.remainder) * s.filters, x.remainder * s.tile_width.value,
              y.remainder * s.tile_height.value, y.quotient * s.tile_images};
  }
};

/// The filter that gives an output, among those of all groups.
CULOAD_DEVICE int filter_of(const Corner& out, const Plan& s) {
  return divide(out.image, s.filter_sets).remainder * s.out_channels + out.channel;
}

/// In one of the caller's images.
CULOAD_DEVICE i64 offset_of(const Corner& at, const ImageStrides<int>& strides, const Plan& s) {
  const Division<int> x = divide(at.x, s.image_pixels);
  return static_cast<i64>(strides.outer) * (at.image + x.quotient) + static_cast<i64>(strides.row) * at.y +
         static_cast<i64>(strides.column) * x.remainder + static_cast<i64>(strides.channel) * at.channel;
}

/// A thread of the warps that multiply.
struct Member {
  int team, group;
  /// Within the team.
  int thread, threads;

  CULOAD_DEVICE Member(int warp, const Plan& s)
      : team(s.teams > 1 ? warp / 4 : 0),
        group(warp / 4 - team),
        thread(threadIdx.x - 128 * team),
        threads(128 * s.groups) {}

  CULOAD_DEVICE void sync() const {
    // With constant names a block reserves three barriers, and not all sixteen.
    if (team)
      sync_threads(2, threads);
    else
      sync_threads(1, threads);
  }
};

/// A thread's share of a tile's biases. It loads them before the product, which hides the wait.
template <class Form, class Finish>
class TileBiases {
  using Out = typename Finish::Out;
  static constexpr int turns = Form::filters_are_rows || Form::width <= 128 ? 1 : 2;

 public:
  CULOAD_DEVICE TileBiases(const Plan& s, const Finish& epilogue, const Member& member, const Corner& corner) {
    FOR_UNROLLED(i, turns) {
      const int own = member.thread + i * member.threads;
      biases_[i] =
          load_if<sizeof(Out)>(Finish::has_bias && own < s.own_filters && corner.channel + own < s.out_channels,
                               epilogue.bias + (filter_of(corner, s) + own));
    }
  }

  /// Puts them in `Control::biases`, once the team has read the last tile's.
  CULOAD_DEVICE void share(const Member& member) const {
    FOR_UNROLLED(i, Finish::has_bias ? turns : 0) {
      const int own = member.thread + i * member.threads;
      if (own < 256) control().biases[member.team][own] = get<Out>(biases_[i], 0);
    }
  }

 private:
  Raw<sizeof(Out)> biases_[turns];
};

/// Where in its tile wgmma's `index`-th pixel of a block lies. It also computes pixels of the border.
CULOAD_DEVICE Corner pixel_in_tile(int block, u32 index, const Plan& s) {
  const Division<int> x = divide(block * s.block_step + index / 8 * s.run_step + index % 8, s.pitch);
  const Division<int> y = divide(x.quotient, s.window_height);
  return {0, x.remainder, y.remainder, y.quotient};
}
CULOAD_DEVICE bool is_in_tile(const Corner& pixel, const Plan& s) {
  return (pixel.x < s.tile_width.value) & (pixel.y < s.tile_height.value) & (pixel.image < s.tile_images);
}

}}  // namespace cuload::kernels

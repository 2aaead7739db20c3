// Fills the windows from an image whose pixels are contiguous, as in NCHW. Tensor copies cannot turn such an image,
// nor reach most of its rows, so some warps load it number by number and store it as a tensor copy would.
#pragma once

#include "hopper_tile.cuh"

namespace cuload { namespace kernels {

/// What one lane holds of a window: `Vector` neighbouring pixels, and as many of their channels as 64 registers do.
template <class In, int Vector>
class GatheredPixels {
  using Rows = Slab<In>;
  using Bits = typename Choose<sizeof(typename Rows::Element) == 2, u16, u32>::Type;
  static constexpr int bytes = Vector * sizeof(Bits), most_loads = 256 / (bytes < 4 ? 4 : bytes);
  static constexpr int loads = most_loads < Rows::channels ? most_loads : Rows::channels;
  /// The channels in 16 bytes of a row, which are a piece.
  static constexpr int unit = 16 * Rows::channels / Rows::row_bytes;

 public:
  /// So many neighbouring lanes have the same pixels, and take turns at their pieces.
  static constexpr int sharers = Rows::channels / loads;

  /// `from` is the first channel of the lane's first piece. `exists` is asked for the channels from there on.
  template <class Exists>
  CULOAD_DEVICE void load_all(const typename Rows::Element* from, i64 stride, Exists exists) {
    FOR_UNROLLED(i, loads) {
      raws_[i] = load_if<bytes>(exists(i / unit * unit * sharers + i % unit), from);
      step_on(from, (i + 1) % unit ? stride : stride * (1 + unit * (sharers - 1)));
    }
  }

  static CULOAD_DEVICE int first_channel(int sharer) { return sharer * unit; }

  CULOAD_DEVICE void store_rows(char* slot, int first_row, int sharer, int plane_bytes) const {
    FOR_UNROLLED(pixel, Vector) {
      const int row = (first_row + pixel) * Rows::row_bytes;
      const int swizzled = (row ^ (row >> 3 & (Rows::row_bytes - 16))) ^ 16 * sharer;
      FOR_UNROLLED(piece, loads / unit) {
        u32 numbers[unit];
        FOR_UNROLLED(i, unit) {
          const Raw<bytes>& raw = raws_[piece * unit + i];
          numbers[i] = Vector == 1 ? raw.words[0] : get<Bits>(raw, pixel);
        }
        Raw<16> parts[Rows::planes];
        if constexpr (is_same<In, thirds>)
          split_into_thirds(parts, numbers);
        else if constexpr (is_same<In, tf32>)
          FOR_UNROLLED(i, 4) parts[0].words[i] = round_to_tf32(numbers[i]);
        else
          FOR_UNROLLED(i, 4) parts[0].words[i] = __byte_perm(numbers[2 * i], numbers[2 * i + 1], 0x5410);
        FOR_UNROLLED(plane, Rows::planes)
          store(slot + plane * plane_bytes + (swizzled ^ 16 * sharers * piece), parts[plane]);
      }
    }
  }

 private:
  Raw<bytes> raws_[loads];
};

/// For one of the warps that gather. A window is cut into as many items as it takes warps, and these take the items
/// of all windows in turn. So they load several small windows at once.
template <class In, class Form>
CULOAD_DEVICE void gather_windows(const Plan& s, const BlockShare& share, const typename Slab<In>::Element* x,
                                  int warp) {
  using Pixels = GatheredPixels<In, Form::Access::gathered>;
  const int lane = threadIdx.x % 32, sharer = lane % Pixels::sharers;
  RingCursor cursor;
  int item = warp;
  wait_for_previous_kernel();
#pragma unroll 1
  for (int tile = share.first_tile; tile < s.tiles; tile += share.tile_step) {
    const Corner out = TilePlace(tile, s).corner;
#pragma unroll 1
    for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
      for (int window = 0; window < (Form::has_one_tap ? 1 : s.windows);
           ++window, item -= s.gather_items, cursor.advance(s.window_ring.slots))
#pragma unroll 1
        for (; item < s.gather_items; item += s.gather_warps) {
          const int row = (32 * item + lane) / Pixels::sharers * Form::Access::gathered;
          const Division<int> across = divide(row, s.pitch), down = divide(across.quotient, s.window_height);
          const Corner at = {channel + Pixels::first_channel(sharer),
                             (out.x + across.remainder) * s.stride_across + s.window_left[window],
                             (out.y + down.remainder) * s.stride_down + s.window_top[window],
                             out.image + down.quotient};
          const bool is_loaded = down.quotient < s.tile_images;
          const bool inside =
              is_loaded && is_below(at.x, s.in_width) && is_below(at.y, s.in_height) && at.image < s.images;
          const auto* const from = x + offset_of(at, s.x, s);
          const int left = inside ? s.channels - at.channel : 0;
          Pixels pixels;
          if (channel + Slab<In>::channels <= s.channels)
            pixels.load_all(from, s.x.channel, [=](int) { return inside; });
          else
            pixels.load_all(from, s.x.channel, [=](int own) { return own < left; });
          SlotBarriers& barriers = control().windows[cursor.slot];
          barrier_wait(shared_address(&barriers.empty), cursor.parity ^ 1);
          if (is_loaded)
            pixels.store_rows(dynamic_shared_memory() + s.window_ring.at + cursor.slot * s.window_ring.slot_bytes,
                              row, sharer, s.plane_bytes);
          publish_shared_memory();
          barrier_arrive(shared_address(&barriers.full));
        }
  }
}

}}  // namespace cuload::kernels

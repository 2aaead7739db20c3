// Finishes a tile whose output is f32, or has contiguous pixels as in NCHW. The sums pass through shared memory, a
// few filters at a time, so that threads can read the residual and write the output along what is contiguous.
#pragma once

#include "../kernels/epilogue.cuh"
#include "hopper_tile.cuh"

namespace cuload { namespace kernels {

/// One output's sum in plain f32, from the caller's own tensors.
CULOAD_DEVICE float plain_sum(const Corner& out, const float* x, const float* w, const Plan& s) {
  float sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < s.taps; ++tap) {
    const Division<int> at = divide(tap, s.filter_width);
    const Corner in = {0, out.x * s.stride_across + s.window_left[0] + at.remainder * s.dilation_across,
                       out.y * s.stride_down + s.window_top[0] + at.quotient * s.dilation_down, out.image};
    if (!is_below(in.x, s.in_width) || !is_below(in.y, s.in_height)) continue;
    const float* pixel = x + offset_of(in, s.x, s);
    const float* weight = w + (static_cast<i64>(s.w.outer) * out.channel + static_cast<i64>(s.w.row) * at.quotient +
                               static_cast<i64>(s.w.column) * at.remainder);
    // NaN stays, so data that is full of it costs little.
#pragma unroll 1
    for (int i = 0; i < s.channels && sum == sum; ++i, pixel += s.x.channel, weight += s.w.channel)
      sum = fmaf(*pixel, *weight, sum);
  }
  return sum;
}

/// Serves one team for one tile.
template <class In, class Form, class Finish>
class TileScatterer {
 public:
  using Out = typename Finish::Out;

  CULOAD_DEVICE TileScatterer(const Plan& s, const HopperMaps&, const Finish& epilogue, const Member& member,
                              const Corner& corner)
      : s_(s), epilogue_(epilogue), member_(member), corner_(corner), biases_(s, epilogue, member, corner) {}

  /// What `Control::staged_at` holds for a pixel of the tile.
  static CULOAD_DEVICE int staged_at(int pixel, const Plan& s) {
    return along_pixels ? pixel : pixel * s.staged_pitch;
  }

  /// `width` is the output's.
  template <class Sums>
  CULOAD_DEVICE void write(const Sums& sums, const Operands<Out>& operands, int width, int) const {
#pragma unroll 1
    for (int chunk = 0; chunk < (turned ? 2 : (s_.own_filters + chunk_filters - 1) / chunk_filters); ++chunk) {
      member_.sync();
      if (chunk == 0) biases_.share(member_);
      bool is_finite = true;
      // An index that is not a constant would move the sums out of their registers.
      FOR_UNROLLED(i, turned ? 2 : (Form::width + chunk_filters - 1) / chunk_filters)
        if (i == chunk) is_finite = stage(sums, i);
      if constexpr (is_same<In, thirds>) {
        if (!member_.all_agree(is_finite)) sum_again(chunk, operands, width), member_.sync();
      } else {
        member_.sync();
      }
      finish(chunk, operands.out, width);
    }
  }

 private:
  static constexpr bool turned = Form::filters_are_rows, along_pixels = Form::Access::along_pixels;
  static constexpr int vector = Form::Access::written, chunk_filters = scattered_filters<Form::stack>;
  static constexpr int inputs = Finish::has_addend + Finish::has_residual;
  /// A thread has the loads of so many vectors in flight.
  static constexpr int batch = Form::stack * Form::width > 192 || inputs > 1 ? 2
                               : inputs && vector * sizeof(Out) <= 4 && Form::blocks == 1 ? 8
                                                                                          : 4;

  [[nodiscard]] CULOAD_DEVICE float* staging() const {
    return reinterpret_cast<float*>(dynamic_shared_memory() + s_.staging_at + member_.team * s_.staging_bytes);
  }
  [[nodiscard]] CULOAD_DEVICE int filter_step() const { return along_pixels ? s_.staged_pitch : 1; }
  [[nodiscard]] CULOAD_DEVICE int pixels() const {
    return s_.tile_images * s_.tile_height.value * s_.tile_width.value;
  }
  [[nodiscard]] CULOAD_DEVICE int staged_filters() const {
    return turned ? 32 * s_.groups : min(chunk_filters, s_.own_filters);
  }

  /// Where filters are rows, a chunk has the upper or the lower 8 of each warp's 16.
  static CULOAD_DEVICE int filter_in_tile(int chunk, int staged) {
    return turned ? (staged & ~7) + staged + 8 * chunk : chunk * chunk_filters + staged;
  }

  [[nodiscard]] CULOAD_DEVICE Corner place_of(int pixel, int filter) const {
    const Division<int> across = divide(pixel, s_.tile_width), down = divide(across.quotient, s_.tile_height);
    return {corner_.channel + filter, corner_.x + across.remainder, corner_.y + down.remainder,
            corner_.image + down.quotient};
  }
  [[nodiscard]] CULOAD_DEVICE bool exists(const Corner& at, int width) const {
    return at.x < width && at.y < s_.height && at.image < s_.images &&
           at.channel < min(corner_.channel + s_.own_filters, s_.out_channels);
  }

  /// Returns false if a sum of thirds has overflowed.
  template <class Sums>
  CULOAD_DEVICE bool stage(const Sums& sums, int chunk) const {
    const int lane = threadIdx.x % 32, warp = member_.thread / 32;
    bool is_finite = true;
    const auto put = [&](float& staged, float sum) {
      if constexpr (is_same<In, thirds>) {
        const bool fits = fabsf(sum) < thirds_most_sum;
        is_finite &= fits;
        sum = fits ? sum * thirds_unscale : __uint_as_float(0x7FFFFFFF);
      }
      staged = sum;
    };
    if constexpr (turned) {
      float* const row = staging() + (8 * warp + lane / 4) * filter_step();
      const u32* const pairs = reinterpret_cast<const u32*>(control().staged_at) + lane % 4;
      FOR_UNROLLED(j, Form::width / 8) {
        const u32 pair = pairs[4 * j];
        put(row[pair & 0xFFFF], sums[0][4 * j + 2 * chunk]);
        put(row[pair >> 16], sums[0][4 * j + 2 * chunk + 1]);
      }
    } else {
      FOR_UNROLLED(i, Form::stack)
        FOR_UNROLLED(half, 2) {
          const int pixel = 64 * (member_.group * Form::stack + i) + warp % 4 * 16 + 8 * half + lane / 4;
          float* const first = staging() + control().staged_at[pixel] + lane % 4 * 2 * filter_step();
          FOR_UNROLLED(j, chunk_filters / 8) {
            const int run = chunk * (chunk_filters / 8) + j;
            if (run >= Form::width / 8) break;
            FOR_UNROLLED(e, 2) put(first[(8 * j + e) * filter_step()], sums[i][4 * run + 2 * half + e]);
          }
        }
    }
    return is_finite;
  }

  CULOAD_DEVICE void sum_again(int chunk, const Operands<Out>& operands, int width) const {
#pragma unroll 1
    for (int i = member_.thread; i < pixels() * staged_filters(); i += member_.threads) {
      const int pixel = i % pixels(), filter = i / pixels();
      float& staged = staging()[staged_at(pixel, s_) + filter * filter_step()];
      const Corner at = place_of(pixel, filter_in_tile(chunk, filter));
      if (staged != staged && exists(at, width)) staged = plain_sum(at, operands.x, operands.w, s_);
    }
  }

  /// The staging is lines of vectors. `Plan::lanes` threads share a line, and each keeps to its place in the lines.
  CULOAD_DEVICE void finish(int chunk, Out* out, int width) const {
    const Division<int> own = divide(member_.thread, s_.lanes);
    const int step = divide(member_.threads, s_.lanes).quotient;
    const int lines = along_pixels ? staged_filters() : pixels(), length = along_pixels ? pixels() : staged_filters();
    if (own.quotient >= step) return;
#pragma unroll 1
    for (int place = own.remainder * vector; place < length; place += s_.lanes.value * vector)
#pragma unroll 1
      for (int first_line = own.quotient; first_line < lines; first_line += batch * step) {
        const auto filter_of = [&](int line) { return filter_in_tile(chunk, along_pixels ? line : place); };
        i64 offsets[batch];
        bool wanted[batch];
        Raw<vector * sizeof(Out)> addends[batch], residuals[batch];
        FOR_UNROLLED(i, batch) {
          const int line = first_line + i * step;
          const Corner at = place_of(along_pixels ? place : line, filter_of(line));
          offsets[i] = offset_of(at, s_.y, s_);
          wanted[i] = line < lines && exists(at, width);
          addends[i] = load_if<vector * sizeof(Out)>(Finish::has_addend && wanted[i], epilogue_.addend + offsets[i]);
          residuals[i] =
              load_if<vector * sizeof(Out)>(Finish::has_residual && wanted[i], epilogue_.residual + offsets[i]);
        }
        // Those that are not wanted read the first line, so that no branch keeps the lines from overlapping.
        FOR_UNROLLED(i, batch) {
          const int line = wanted[i] ? first_line + i * step : 0;
          const float* const biases = control().biases[member_.team] + filter_of(line);
          float values[vector];
          read<vector>(values, staging() + line * s_.staged_pitch + place);
          FOR_UNROLLED(e, vector)
            values[e] = epilogue_.apply(values[e], Finish::has_bias ? biases[along_pixels ? 0 : e] : -0.0F,
                                        get<Out>(addends[i], e), get<Out>(residuals[i], e));
          if (wanted[i]) kernels::write<vector>(out + offsets[i], values);
        }
      }
  }

  const Plan& s_;
  const Finish& epilogue_;
  const Member& member_;
  Corner corner_;
  TileBiases<Form, Finish> biases_;
};

}}  // namespace cuload::kernels

// Finishes a tile whose output is f32, or has contiguous pixels as in NCHW. Each warp passes its sums through a
// little shared memory, so that it can read the residual and write the output along what is contiguous.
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
    const float* weight =
        w + (static_cast<i64>(s.w.outer) * filter_of(out, s) + static_cast<i64>(s.w.row) * at.quotient +
             static_cast<i64>(s.w.column) * at.remainder);
    // NaN stays, so data that is full of it costs little.
#pragma unroll 1
    for (int i = 0; i < s.channels && sum == sum; ++i, pixel += s.x.channel, weight += s.w.channel)
      sum = fmaf(*pixel, *weight, sum);
  }
  return sum;
}

/// Serves one warp for one tile. A patch is 16 of wgmma's rows by 32 of its columns, and is staged as lines along
/// what is contiguous in the output. A lane then finishes one vector in each of several lines.
template <class In, class Form, class Finish>
class TileScatterer {
 public:
  using Out = typename Finish::Out;

  /// Has what the epilogue reads fetched into L2, which overlaps the product. `width` is the output's.
  CULOAD_DEVICE TileScatterer(const Plan& s, const HopperMaps&, const Finish& epilogue, const Member& member,
                              const Corner& corner, int width)
      : s_(s),
        epilogue_(epilogue),
        member_(member),
        corner_(corner),
        width_(width),
        filters_(min(s.own_filters, s.out_channels - corner.channel)),
        biases_(s, epilogue, member, corner) {
    const int lane = threadIdx.x % 32;
#pragma unroll 1
    for (int patch = 0; patch < (Finish::has_addend || Finish::has_residual ? own_patches() : 0); ++patch) {
      const Place place = place_of(patch, 16 * lane / length, 16 * lane % length);
      if (!place.has_pixel || place.filter >= filters_) continue;
      if (Finish::has_addend) prefetch_sector(epilogue.addend + offset_of(place.at, s.y, s));
      if (Finish::has_residual) prefetch_sector(epilogue.residual + offset_of(place.at, s.y, s));
    }
  }

  template <class Sums>
  CULOAD_DEVICE void write(const Sums& sums, const Operands<Out>& operands, int) const {
    // Until then the team may read the last tile's biases, or rings that the staging lies over.
    member_.sync();
    if (Finish::has_bias) biases_.share(member_), member_.sync();
#pragma unroll 1
    for (int patch = 0; patch < own_patches(); ++patch) {
      const Vectors own(*this, patch);
      if (along_pixels && !__any_sync(~0U, own.exists(0))) continue;
      Raw<bytes> addends[turns] = {}, residuals[turns] = {};
      if (Finish::has_addend) own.load_all(addends, epilogue_.addend);
      if (Finish::has_residual) own.load_all(residuals, epilogue_.residual);
      __syncwarp();
      bool fits = true;
      // An index that is not a constant would move the sums out of their registers.
      FOR_UNROLLED(i, Form::stack * patches_across)
        if (i == patch) fits = stage(sums[i / patches_across], i % patches_across);
      __syncwarp();
      if constexpr (is_same<In, thirds>)
        if (!__all_sync(~0U, fits)) sum_again(patch, operands);
      finish(own, addends, residuals, operands.out);
    }
  }

 private:
  static constexpr bool turned = Form::filters_are_rows, along_pixels = Form::Access::along_pixels;
  static constexpr bool along_columns = turned == along_pixels;
  static constexpr int vector = Form::Access::written, bytes = vector * sizeof(Out), turns = 16 / vector;
  static constexpr int length = along_columns ? 32 : 16, pitch = along_columns ? 40 : 20;
  static constexpr int lanes = length / vector, lines_in_turn = 32 / lanes;
  static constexpr int patches_across = (Form::width + 31) / 32;
  static_assert(4 * pitch * 512 / length == scatter_staging_bytes);

  struct Place {
    /// In the tile.
    int filter;
    Corner at;
    bool has_pixel;
  };

  /// Where a lane's vectors of one patch lie in the output.
  class Vectors {
   public:
    static CULOAD_DEVICE int line(int turn) { return threadIdx.x % 32 / lanes + turn * lines_in_turn; }
    static CULOAD_DEVICE int in_line() { return threadIdx.x % lanes * vector; }

    /// Along pixels a lane keeps to one pixel. Along filters each lane works one line's out for all.
    CULOAD_DEVICE Vectors(const TileScatterer& tile, int patch) : step_(i64{lines_in_turn} * tile.s_.y.channel) {
      const Place place = along_pixels ? tile.place_of(patch, line(0), in_line())
                                       : tile.place_of(patch, threadIdx.x % (512 / length), 0);
      offset_ = offset_of(place.at, tile.s_.y, tile.s_);
      if (!along_pixels) lines_ = __ballot_sync(~0U, place.has_pixel) >> line(0);
      filter = place.filter + (along_pixels ? 0 : in_line());
      filters_left_ = !along_pixels || place.has_pixel ? tile.filters_ - filter : 0;
    }

    [[nodiscard]] CULOAD_DEVICE bool exists(int turn) const {
      return along_pixels ? turn * lines_in_turn < filters_left_
                          : filters_left_ > 0 && (lines_ >> turn * lines_in_turn & 1);
    }

    /// `visit` gets the turn, whether its vector exists, and its address.
    template <class T, class Visit>
    CULOAD_DEVICE void each(T* tensor, int first, int count, Visit visit) const {
      T* start = tensor + (along_pixels ? offset_ + first * step_ : in_line());
      FOR_UNROLLED(i, count) {
        const int turn = first + i;
        if constexpr (along_pixels) {
          visit(turn, exists(turn), start);
          step_on(start, step_);
        } else {
          visit(turn, exists(turn), start + __shfl_sync(~0U, offset_, line(turn)));
        }
      }
    }

    CULOAD_DEVICE void load_all(Raw<bytes>* raws, const Out* tensor) const {
      each(tensor, 0, turns,
           [&](int turn, bool exists, const Out* at) { raws[turn] = load_if<bytes>(exists, at); });
    }

    /// That of the first vector, in the tile.
    int filter;

   private:
    i64 offset_, step_;
    int filters_left_;
    /// A bit for each line from the lane's first on that has a pixel.
    u32 lines_ = 0;
  };

  [[nodiscard]] CULOAD_DEVICE int own_patches() const {
    return Form::splits ? (s_.own_filters + 31) / 32 : Form::stack * patches_across;
  }

  [[nodiscard]] CULOAD_DEVICE float* staging() const {
    return reinterpret_cast<float*>(dynamic_shared_memory() + s_.staging_at) +
           threadIdx.x / 32 * (scatter_staging_bytes / 4);
  }

  [[nodiscard]] CULOAD_DEVICE Place place_of(int patch, int line, int in_line) const {
    const int block = member_.group * Form::stack + patch / patches_across;
    const int row = threadIdx.x / 32 % 4 * 16 + (along_columns ? line : in_line);
    const int column = 32 * (patch % patches_across) + (along_columns ? in_line : line);
    const int filter = turned ? 64 * block + row : column;
    const Corner pixel = turned ? pixel_in_tile(0, column, s_) : pixel_in_tile(block, row, s_);
    const Corner at = {corner_.channel + filter, corner_.x + pixel.x, corner_.y + pixel.y,
                       corner_.image + pixel.image};
    return {filter, at, is_in_tile(pixel, s_) & (at.x < width_) & (at.y < s_.height) & (at.image < s_.images)};
  }

  /// Returns false if a sum of thirds has overflowed.
  CULOAD_DEVICE bool stage(const float* sums, int across) const {
    const int row = threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    float* const first = staging() + (along_columns ? row * pitch + column : column * pitch + row);
    bool fits = true;
    FOR_UNROLLED(i, 8) {
      const int run = i / 2, half = i % 2;
      if (32 * across + 8 * run >= Form::width) break;
      float two[2] = {sums[16 * across + 2 * i], sums[16 * across + 2 * i + 1]};
      if constexpr (is_same<In, thirds>)
        FOR_UNROLLED(e, 2) two[e] *= thirds_unscale, fits &= fabsf(two[e]) < thirds_most_sum;
      if constexpr (along_columns)
        kernels::write<2>(first + 8 * half * pitch + 8 * run, two);
      else
        FOR_UNROLLED(e, 2) first[(8 * run + e) * pitch + 8 * half] = two[e];
    }
    return fits;
  }

  CULOAD_DEVICE void sum_again(int patch, const Operands<Out>& operands) const {
#pragma unroll 1
    for (u32 i = threadIdx.x % 32; i < 512; i += 32) {
      const Place place = place_of(patch, i / length, i % length);
      float& staged = staging()[i / length * pitch + i % length];
      if (place.has_pixel && place.filter < filters_ && !(fabsf(staged) < thirds_most_sum))
        staged = plain_sum(place.at, operands.x, operands.w, s_);
    }
    __syncwarp();
  }

  /// No load can pass a store, so eight results come before their stores.
  CULOAD_DEVICE void finish(const Vectors& own, const Raw<bytes>* addends, const Raw<bytes>* residuals,
                            Out* out) const {
    const float* const staged = staging() + Vectors::line(0) * pitch + Vectors::in_line();
    const float* const biases = control().biases[member_.team] + own.filter;
    FOR_UNROLLED(half, 2) {
      Raw<bytes> results[turns];
      FOR_UNROLLED(i, turns / 2) {
        const int turn = half * turns / 2 + i;
        float values[vector];
        read<vector>(values, staged + turn * lines_in_turn * pitch);
        FOR_UNROLLED(e, vector) {
          const float bias = Finish::has_bias ? biases[along_pixels ? turn * lines_in_turn : e] : -0.0F;
          // An exact activation may divide, which takes many times as long for the zeros beyond the output's edge.
          if (sizeof(Out) == 4 && !own.exists(turn)) values[e] = 1;
          values[e] = epilogue_.apply(values[e], bias, get<Out>(addends[turn], e), get<Out>(residuals[turn], e));
        }
        results[turn] = rounded<vector, Out>(values);
      }
      own.each(out, half * turns / 2, turns / 2,
               [&](int turn, bool exists, Out* at) { store_if(exists, at, results[turn]); });
    }
  }

  const Plan& s_;
  const Finish& epilogue_;
  const Member& member_;
  Corner corner_;
  int width_, filters_;
  TileBiases<Form, Finish> biases_;
};

}}  // namespace cuload::kernels

// Finishes a tile of 16-bit numbers that tensor copies can store. It is staged in shared memory as a box of the
// output, in the place where the same box of a residual has arrived meanwhile.
//
// This speaks of channels last, where a row of the staging is a pixel. In a planar tile, pixels and filters change
// places.
#pragma once

#include "../kernels/epilogue.cuh"
#include "hopper_tile.cuh"

namespace cuload { namespace kernels {

/// The offset of a pixel's first filter within a chunk, with the swizzle of tensor copies.
CULOAD_DEVICE int staged_row(int pixel, const Plan& s) {
  const int offset = pixel << (s.chunk_shift + 1);
  return offset ^ (offset >> 3 & ((2 << s.chunk_shift) - 16));
}
CULOAD_DEVICE int staged_offset(int row, int filter, const Plan& s) {
  return (filter >> s.chunk_shift) * s.chunk_bytes + (row ^ 2 * (filter & ((1 << s.chunk_shift) - 1)));
}

/// Fills `Control::staged_at`. The pixels of the border go to a spare row at the end.
template <class Form>
CULOAD_DEVICE void map_pixels(const Plan& s, int threads) {
  if constexpr (Form::Access::is_planar) {
    for (int i = threadIdx.x; i < s.filters + 8; i += threads)
      control().staged_at[i] = static_cast<u16>(staged_row(i, s) / 16);
    return;
  }
  const int width = s.tile_width.value, height = s.tile_height.value;
  const int count = Form::filters_are_rows ? Form::width + 8 : 64 * Form::stack * s.groups;
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += threads) {
    const Corner at = Form::filters_are_rows ? pixel_in_tile(0, i, s) : pixel_in_tile(i / 64, i % 64, s);
    const int pixel =
        is_in_tile(at, s) ? (at.image * height + at.y) * width + at.x : s.tile_images * height * width;
    control().staged_at[i] = static_cast<u16>(staged_row(pixel, s) / 16);
  }
}

/// Serves one team for one tile.
template <class Form, class Finish>
class TileWriter {
 public:
  using Out = typename Finish::Out;

  /// Starts the loads that the epilogue needs, so that they overlap the product. `width` is the output's.
  CULOAD_DEVICE TileWriter(const Plan& s, const HopperMaps& maps, const Finish& epilogue, const Member& member,
                           const Corner& corner, int width)
      : s_(s),
        maps_(maps),
        epilogue_(epilogue),
        member_(member),
        corner_(corner),
        width_(width),
        staging_(dynamic_shared_memory() + s.staging_at + member.team * (inputs > 1 ? 2 : 1) * s.staging_bytes),
        biases_(s, epilogue, member, corner) {
    if (inputs == 0 || member.thread != 0 || s.is_ragged) return;
    wait_for_stores();
    const u32 barrier = shared_address(&control().inputs[member.team]);
    const int chunks = ((row_length() - 1) >> s.chunk_shift) + 1;
    barrier_expect(barrier, inputs * chunks * ((is_planar ? s.own_filters : pixels()) << (s.chunk_shift + 1)));
    FOR_UNROLLED(i, inputs) {
      each_chunk([&](const Corner& at, u32 staged) {
        load_box(staged + i * s.staging_bytes, maps.inputs[i], at, barrier);
      });
    }
  }

  /// `parity` is that of the team's count of tiles so far.
  template <class Sums>
  CULOAD_DEVICE void write(const Sums& sums, const Operands<Out>& operands, int parity) const {
    biases_.share(member_);
    if (member_.thread == 0) wait_for_stores();
    member_.sync();
    if (inputs && !is_planar && s_.is_ragged) {
      if (Finish::has_addend) copy_ragged<true>(const_cast<Out*>(epilogue_.addend), staging_);
      if (Finish::has_residual) copy_ragged<true>(const_cast<Out*>(epilogue_.residual), last_input());
      member_.sync();
    } else if (inputs) {
      barrier_wait(shared_address(&control().inputs[member_.team]), parity);
    }
    FOR_UNROLLED(i, Form::stack) stage(sums[i], member_.group * Form::stack + i);
    publish_shared_memory();
    member_.sync();
    if (!is_planar && s_.is_ragged) {
      copy_ragged<false>(operands.out, staging_);
    } else if (member_.thread == 0) {
      each_chunk([&](const Corner& at, u32 staged) { store_box(maps_.y, at, staged); });
      commit_stores();
    }
  }

 private:
  static constexpr bool is_planar = Form::Access::is_planar;
  static constexpr int inputs = Finish::has_addend + Finish::has_residual;

  CULOAD_DEVICE int pixels() const { return s_.tile_images * s_.tile_height.value * s_.tile_width.value; }
  CULOAD_DEVICE int row_length() const { return is_planar ? s_.tile_width.value : s_.own_filters; }
  CULOAD_DEVICE char* last_input() const { return staging_ + (inputs - 1) * s_.staging_bytes; }

  template <class Visit>
  CULOAD_DEVICE void each_chunk(Visit visit) const {
    u32 staged = shared_address(staging_);
#pragma unroll 1
    for (int along = 0; along < row_length(); along += 1 << s_.chunk_shift, staged += s_.chunk_bytes)
      visit(is_planar ? Corner{corner_.x + along, corner_.channel, 0, corner_.image}
                      : Corner{corner_.channel + along, corner_.x, corner_.y, corner_.image},
            staged);
  }

  /// Finishes one block of 64 rows, 16 columns at a time.
  CULOAD_DEVICE void stage(const float* sums, int block) const {
    constexpr bool by_row = Form::filters_are_rows, turned = by_row != is_planar;
    const int lane = threadIdx.x % 32, first_row = 64 * block + threadIdx.x / 32 % 4 * 16;
    const float* const biases = control().biases[member_.team] + (by_row ? first_row + lane / 4 : lane % 4 * 2);
    // This lane gives the address of one row of an 8 x 8 matrix.
    const int row = first_row + (lane & 8), column = lane / 16 * 8;
    const u16* const rows_at = control().staged_at + (turned ? column : row) + lane % 8;
    FOR_UNROLLED(j, (Form::width + 8) / 16) {
      if (Form::splits && j && 16 * j >= s_.own_filters) break;
      const int offset = turned ? block * s_.chunk_bytes + (16 * rows_at[16 * j] ^ 2 * (row % 64))
                                : staged_offset(16 * rows_at[0], 16 * j + column, s_);
      Raw<16> addends = {}, residuals = {}, results = {};
      if (Finish::has_addend) addends = load_matrices<turned>(shared_address(staging_) + offset);
      if (Finish::has_residual) residuals = load_matrices<turned>(shared_address(last_input()) + offset);
      FOR_UNROLLED(i, 16 * j + 8 < Form::width ? 4 : 2) {
        float values[2];
        FOR_UNROLLED(e, 2) {
          const float bias = Finish::has_bias ? biases[by_row ? i % 2 * 8 : 16 * j + i / 2 * 8 + e] : -0.0F;
          values[e] = epilogue_.apply(sums[8 * j + 2 * i + e], bias, get<Out>(addends, 2 * i + e),
                                      get<Out>(residuals, 2 * i + e));
        }
        results.words[i] = pack_two<Out>(values[0], values[1]);
      }
      store_matrices<turned>(shared_address(staging_) + offset, results);
    }
  }

  /// Moves the tile number by number, between the staging and a tensor that is laid out like the output.
  template <bool Inward>
  CULOAD_DEVICE void copy_ragged(Out* tensor, char* staging) const {
    const int filters = min(s_.own_filters, s_.out_channels - corner_.channel);
    // Lanes lie along what is contiguous: 32 filters if there are many, and else the pixels.
    const int lane_bits = s_.y.channel == 1 && filters >= 16 ? 5 : 0;
#pragma unroll 1
    for (int pixel = member_.thread >> lane_bits; pixel < pixels(); pixel += member_.threads >> lane_bits) {
      const Division<int> across = divide(pixel, s_.tile_width), down = divide(across.quotient, s_.tile_height);
      const int x = corner_.x + across.remainder, y = corner_.y + down.remainder,
                image = corner_.image + down.quotient;
      if (x >= width_ || y >= s_.height || image >= s_.images) continue;
      Out* const first =
          tensor + (image * s_.y.outer + y * s_.y.row + x * s_.y.column + corner_.channel * s_.y.channel);
      const int row = staged_row(pixel, s_);
#pragma unroll 4
      for (int filter = member_.thread & ((1 << lane_bits) - 1); filter < filters; filter += 1 << lane_bits) {
        Out &staged = *reinterpret_cast<Out*>(staging + staged_offset(row, filter, s_)),
            &stored = first[filter * s_.y.channel];
        if constexpr (Inward)
          staged = stored;
        else
          stored = staged;
      }
    }
  }

  const Plan& s_;
  const HopperMaps& maps_;
  const Finish& epilogue_;
  const Member& member_;
  Corner corner_;
  int width_;
  char* staging_;
  TileBiases<Form, Finish> biases_;
};

}}  // namespace cuload::kernels

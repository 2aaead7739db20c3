// Carries windows of the image and taps of the filters through shared memory into wgmma.
//
// A step is one or a few taps of one slab. A window is the tile's pixels with their border, and each tap reads
// it from a later row. With a stride there is a window for each remainder of the tap's offset.
#pragma once

#include "hopper_tile.cuh"

namespace cuload { namespace kernels {

CULOAD_DEVICE u32 slot_address(const RingSizes<int>& ring, int slot) {
  return shared_address(&control()) + ring.at + slot * ring.slot_bytes;
}

/// Waits until the cursor's slot is free, and has `boxes` copied into it. Each lies `box_step` further
/// along the innermost dimension than the last, and `box_bytes` further in the slot.
CULOAD_DEVICE void fill_slot(RingCursor& cursor, const RingSizes<int>& ring, SlotBarriers* barriers,
                             const TensorMap& map, Corner corner, int boxes = 1, int box_step = 0,
                             int box_bytes = 0) {
  const u32 full = shared_address(&barriers[cursor.slot].full);
  barrier_wait(shared_address(&barriers[cursor.slot].empty), cursor.parity ^ 1);
  barrier_expect(full, ring.loaded_bytes);
  for (int box = 0; box < boxes; ++box, corner.channel += box_step)
    load_box(slot_address(ring, cursor.slot) + box * box_bytes, map, corner, full);
  cursor.advance(ring.slots);
}

/// For one thread.
template <class In, class Form>
CULOAD_DEVICE void load_windows(const Plan& s, const BlockShare& share, const TensorMap& map) {
  RingCursor cursor;
  Corner out = TilePlace(share.first_tile, s).corner;
  wait_for_previous_kernel();
  for (int tile = share.first_tile; tile < s.tiles; out = TilePlace(tile += share.tile_step, s).corner)
#pragma unroll 1
    for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
      for (int i = 0; i < (Form::has_one_tap ? 1 : s.windows); ++i)
        if constexpr (Form::Access::is_planar)
          fill_slot(cursor, s.window_ring, control().windows, map, {out.x, channel, 0, out.image},
                    s.tile_width.value / 64, 64, 64 * 128);
        else
          fill_slot(cursor, s.window_ring, control().windows, map,
                    {channel, out.x * s.stride_across + s.window_left[i], out.y * s.stride_down + s.window_top[i],
                     out.image},
                    Slab<In>::planes, s.plane_channels, s.plane_bytes);
}

CULOAD_DEVICE Corner filter_corner(int channel, int step, int filter, const Plan& s) {
  return {channel, filter, s.step_codes[step] & 0xFF, 0};
}

/// For one thread.
template <class In, class Form>
CULOAD_DEVICE void load_filters(const Plan& s, const BlockShare& share, const TensorMap& map) {
  // The tiles that need the same filters share the work of fetching them.
  const TilePlace first(share.first_tile, s);
#pragma unroll 1
  for (int step = first.pixel_tile; step < s.prefetch_steps; step += s.pixel_tiles)
    prefetch_box(map, filter_corner(share.first_channel + step / s.steps * Slab<In>::channels, step % s.steps,
                                    first.corner.channel, s));
  wait_for_previous_kernel();
  RingCursor cursor;
  for (int tile = share.first_tile; tile < s.tiles; tile += share.tile_step) {
    const int filter = filter_of(TilePlace(tile, s).corner, s);
#pragma unroll 1
    for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
      for (int step = 0; step < (Form::has_one_tap ? 1 : s.steps); ++step)
        fill_slot(cursor, s.filter_ring, control().filters, map, filter_corner(channel, step, filter, s));
    if (s.keeps_filters) break;
  }
}

/// A team's side of the rings.
template <class In, class Form>
class Multiplier {
 public:
  using Sums = float[Form::stack][Form::width / 2];

  CULOAD_DEVICE Multiplier(const Plan& s, const BlockShare& share, const Member& member)
      : s_(s), share_(share), member_(member), turn_parity_(member.team ^ 1) {
    const int first_pixel = Form::filters_are_rows ? 0 : member.group * Form::stack * s.block_step;
    const int first_filter = Form::filters_are_rows ? 64 * member.group : 0;
    first_window_ = matrix_start(slot_address(s.window_ring, 0) + Rows::row_bytes * first_pixel);
    first_filters_ = matrix_start(slot_address(s.filter_ring, 0) + Rows::row_bytes * first_filter);
    if (member.team) skip_tile();
  }

  /// Computes the team's next tile.
  CULOAD_DEVICE void multiply(Sums& sums) {
    if (s_.teams > 1) barrier_wait(shared_address(&control().turn[member_.team]), turn_parity_);
    turn_parity_ ^= 1;
    // The barriers of the slots that the step in flight still reads, or 0.
    u32 held_window = 0, held_filters = 0;
    int adds = 0;
    if constexpr (is_same<In, thirds>)
      FOR_UNROLLED(i, Form::stack)
        FOR_UNROLLED(j, Form::width / 2) sums[i][j] = 0;
#pragma unroll 1
    for (int channel = share_.first_channel; channel < share_.end_channel; channel += Rows::channels) {
      int step = 0;
#pragma unroll 1
      for (int window = 0; window < (Form::has_one_tap ? 1 : s_.windows); ++window) {
        barrier_wait(shared_address(&control().windows[window_.slot].full), window_.parity);
        const u32 pixels = first_window_ + window_.slot * (s_.window_ring.slot_bytes >> 4);
#pragma unroll 1
        do {
          const u32 shifted = Form::has_one_tap ? pixels : pixels + (s_.step_codes[step] >> 8);
          const u32 filters = first_filters_ + filter_.slot * (s_.filter_ring.slot_bytes >> 4);
          barrier_wait(shared_address(&control().filters[filter_.slot].full), filter_.parity & ~s_.keeps_filters);
          if constexpr (is_same<In, thirds>) {
            add_thirds(sums, shifted, filters, Form::has_one_tap || step + 1 == s_.window_ends[window]);
          } else {
            if (share_.end_channel - channel > Rows::channels / 2)
              start_step<4>(sums, shifted, filters, adds);
            else
              start_step<2>(sums, shifted, filters, adds);
            wgmma_wait<1>();
            barrier_release(held_filters), barrier_release(held_window);
            held_filters = shared_address(&control().filters[filter_.slot].empty), held_window = 0;
          }
          filter_.advance(s_.filter_ring.slots);
          adds = 1;
        } while (!Form::has_one_tap && ++step < s_.window_ends[window]);
        if (!is_same<In, thirds>) held_window = shared_address(&control().windows[window_.slot].empty);
        window_.advance(s_.window_ring.slots);
      }
    }
    // Warps that gather skip slots, and can tell the laps apart only if slots are released in their order.
    const u32 other_turn = shared_address(&control().turn[member_.team ^ 1]);
    if (s_.teams > 1 && !Form::Access::gathered) barrier_release(other_turn);
    wgmma_wait<0>();
    barrier_release(held_filters), barrier_release(held_window);
    if (s_.teams > 1 && Form::Access::gathered) barrier_release(other_turn);
    FOR_UNROLLED(i, Form::stack)
      FOR_UNROLLED(j, Form::width / 2) hold_until_here(sums[i][j]);
    if (s_.teams > 1) skip_tile();
  }

 private:
  using Rows = Slab<In>;
  /// A row, as descriptors count.
  static constexpr int row = Rows::row_bytes / 16;

  /// Starts the product of the `k`-th 32 bytes of a window's rows and those of the `matrix`-th filters of a slot.
  CULOAD_DEVICE void start(Sums& sums, u32 pixels, u32 filters, int matrix, int k, int adds) const {
    FOR_UNROLLED(i, Form::stack) {
      constexpr bool turns = Form::Access::is_planar;
      const u32 block = pixels + row * i * s_.block_step;
      const u64 x = turns ? turned_descriptor(block + 128 * k)
                          : matrix_descriptor<Rows::row_bytes>(block + 2 * k, s_.run_step);
      const u64 w = matrix_descriptor<Rows::row_bytes>(
          filters + row * matrix * (Form::filters_are_rows ? s_.filters : Form::width) + 2 * k, 8);
      Wgmma<Form::width>::template run<In, turns && !Form::filters_are_rows, turns && Form::filters_are_rows>(
          sums[i], Form::filters_are_rows ? w : x, Form::filters_are_rows ? x : w, adds);
    }
  }

  /// Starts the products of `Depth` quarters of a slab, for neighbouring taps of one row of the filter.
  template <int Depth>
  CULOAD_DEVICE void start_step(Sums& sums, u32 pixels, u32 filters, int adds) const {
    wgmma_begin();
    FOR_UNROLLED(tap, Form::step_taps)
      FOR_UNROLLED(k, Depth) start(sums, pixels + row * tap, filters, tap, k, tap || k ? 1 : adds);
    wgmma_commit();
  }

  /// A whole step of thirds. The three smallest of their nine products lie below f32's last bit. Tensor cores cut
  /// their sums off and never round up, so each step begins at zero with its smallest products, and is added here.
  CULOAD_DEVICE void add_thirds(Sums& sums, u32 pixels, u32 filters, bool ends_window) const {
    Sums step;
    if constexpr (sums_need_values)
      FOR_UNROLLED(i, Form::stack)
        FOR_UNROLLED(j, Form::width / 2) step[i][j] = 0;
    wgmma_begin();
    FOR_UNROLLED(turn, 3)
      FOR_UNROLLED(of_x, 3 - turn)
        FOR_UNROLLED(k, 2)
          start(step, pixels + of_x * (s_.plane_bytes >> 4), filters, 2 - turn - of_x, k, turn || of_x || k);
    wgmma_commit();
    wgmma_wait<0>();
    barrier_release(shared_address(&control().filters[filter_.slot].empty));
    barrier_release(ends_window ? shared_address(&control().windows[window_.slot].empty) : 0);
    FOR_UNROLLED(i, Form::stack)
      FOR_UNROLLED(j, Form::width / 2) hold_until_here(step[i][j]), sums[i][j] += step[i][j];
  }

  /// Passes over the slots of the other team's tile.
  CULOAD_DEVICE void skip_tile() {
    const int slabs = (share_.end_channel - share_.first_channel + Rows::channels - 1) / Rows::channels;
    window_.skip(slabs * s_.windows, s_.window_ring.slots);
    filter_.skip(slabs * s_.steps, s_.filter_ring.slots);
  }

  const Plan& s_;
  const BlockShare& share_;
  const Member& member_;
  RingCursor window_, filter_;
  u32 first_window_, first_filters_;
  int turn_parity_;
};

/// Adds up the sums of a cluster's blocks. Each is left with its own filters' totals, in its first sums. The order
/// is fixed, so the result is the same in every run. The rings are no longer needed, and lend their memory.
template <int Count>
CULOAD_DEVICE void add_across_cluster(float (&sums)[Count], const Plan& s, int part, const Member& member) {
  float4* const slots = reinterpret_cast<float4*>(dynamic_shared_memory() + hopper_control_bytes) + member.thread;
  const int own_runs = s.own_filters / 8;
  const u32 barrier = shared_address(&control().partial_sums);
  if (member.thread == 0) barrier_expect(barrier, (s.split.value - 1) * own_runs * member.threads * 16);
  sync_cluster();
  int owner = 0, run = 0;
  FOR_UNROLLED(j, Count / 4) {
    float4* const slot = slots + (part * own_runs + run) * member.threads;
    if (owner == part)
      *slot = float4{sums[4 * j], sums[4 * j + 1], sums[4 * j + 2], sums[4 * j + 3]};
    else
      send_to_block(owner, shared_address(slot), sums + 4 * j, barrier);
    if (++run == own_runs) run = 0, ++owner;
  }
  barrier_wait(barrier, 0);
  FOR_UNROLLED(i, Count / 2) sums[i] = -0.0F;
#pragma unroll 1
  for (int from = 0; from < s.split.value; ++from)
    FOR_UNROLLED(j, Count / 8) {
      if (j >= own_runs) break;
      const float4 v = slots[(from * own_runs + j) * member.threads];
      sums[4 * j] += v.x, sums[4 * j + 1] += v.y, sums[4 * j + 2] += v.z, sums[4 * j + 3] += v.w;
    }
}

}}  // namespace cuload::kernels

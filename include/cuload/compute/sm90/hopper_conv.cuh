// Convolution on Hopper's wgmma. A matrix product is the case of one tap and one row of pixels.
//
// Blocks stay for many tiles. Two threads keep tensor copies ahead of the warps that multiply, and with two teams
// one finishes a tile while the other has the tensor cores. The filter, the tile and the rings are all arguments.
#pragma once

#include "hopper_gather.cuh"
#include "hopper_output.cuh"
#include "hopper_pipeline.cuh"
#include "hopper_scatter.cuh"

namespace cuload { namespace kernels {

/// For the two warps that load.
CULOAD_DEVICE void init_barriers(const Plan& s, int loader) {
  const int lane = threadIdx.x % 32, team_warps = 4 * s.groups;
  SlotBarriers* const slots = loader ? control().filters : control().windows;
#pragma unroll 1
  for (int i = lane; i < (loader ? s.filter_ring.slots : s.window_ring.slots); i += 32) {
    barrier_init(shared_address(&slots[i].full), loader || !s.gather_items ? 1 : 32 * s.gather_items);
    barrier_init(shared_address(&slots[i].empty), team_warps);
  }
  if (lane == 0) {
    barrier_init(shared_address(&control().turn[loader]), team_warps);
    barrier_init(shared_address(&control().inputs[loader]), 1);
    if (loader) barrier_init(shared_address(&control().partial_sums), 1);
  }
  publish_barriers();
  __syncwarp();
}

/// Where rows or images share their padding, that of the last lies past the box that is loaded.
template <int Planes>
CULOAD_DEVICE void clear_window_ends(const Plan& s, int threads) {
  const RingSizes<int>& ring = s.window_ring;
#pragma unroll 1
  for (int at = ring.loaded_bytes / Planes + 16 * threadIdx.x; at < s.plane_bytes; at += 16 * threads)
#pragma unroll 1
    for (int plane = 0; plane < ring.slots * Planes; ++plane)
      store(dynamic_shared_memory() + ring.at + plane * s.plane_bytes + at, Raw<16>{});
}

/// For each multiprocessor, the launch whose block began there last and still runs.
__device__ u32 launch_on[256];

/// Where the kernel before leaves room on only some multiprocessors, those get two blocks. The next kernel would
/// then start two on each of the others, and so on down a whole network, at half the speed. So a block that finds
/// another of its launch beside it lets the next kernel start only when it has ended. For one thread of each block.
CULOAD_DEVICE bool enter_multiprocessor() {
  return atomicExch(launch_on + multiprocessor() % 256, launch_number()) != launch_number();
}
CULOAD_DEVICE void leave_multiprocessor() { atomicCAS(launch_on + multiprocessor() % 256, launch_number(), 0); }

/// `In` is half, bfloat16, tf32 or thirds. `x` and `w` are the caller's own, whatever the tensor copies read.
template <class In, class Form, class Finish, class Known>
__global__ void __launch_bounds__(Form::Access::most_threads, Form::blocks)
    hopper_conv(typename Finish::Out* out, const typename Finish::Out* x, const typename Finish::Out* w,
                const Finish epilogue, i64 rows, const __grid_constant__ Plan s,
                const __grid_constant__ HopperMaps maps) {
  using Access = typename Form::Access;
  using Writer =
      typename Choose<Access::written != 0, TileScatterer<In, Form, Finish>, TileWriter<Form, Finish>>::Type;
  static_assert(!Known::is_fixed && is_same<typename Slab<In>::Element, typename Finish::Out>);
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0), team_threads = 128 * s.groups * s.teams;
  // Loader 1 has the filters, and all others the windows.
  const int loader = warp - team_threads / 32;
  const BlockShare share(s);
  if (loader >= 0) {
    const bool leads = threadIdx.x % 32 == 0, gathers = Access::gathered && loader != 1;
    if (leads && !gathers) prefetch_map(loader ? maps.w : maps.x);
    if (loader < 2) init_barriers(s, loader);
    if constexpr (Access::gathered != 0)
      if (gathers) {
        sync_threads(0, blockDim.x);
        return gather_windows<In, Form>(s, share, x, max(loader - 1, 0));
      }
    arrive_with_threads(0, blockDim.x);
    if (!Access::gathered && leads && loader == 0) load_windows<In, Form>(s, share, maps.x);
    if (leads && loader == 1) load_filters<In, Form>(s, share, maps.w);
    return;
  }
  const bool is_alone = !s.minds_crowding || (threadIdx.x == 0 && enter_multiprocessor());
  if (!Access::written && threadIdx.x == 0 && !s.is_ragged) prefetch_map(maps.y);
  if (!Access::is_planar) clear_window_ends<Slab<In>::planes>(s, team_threads);
  if (!Access::written) map_pixels<Form>(s, team_threads);
  publish_shared_memory();
  sync_threads(0, blockDim.x);
  const Member member(warp, s);
  Multiplier<In, Form> multiplier(s, share, member);
  // In this order at most two kernels overlap. With more, blocks of one would pile up on the same multiprocessors.
  wait_for_previous_kernel();
  if (is_alone) let_next_kernel_start();
  int parity = 0;
#pragma unroll 1
  for (int tile = share.first_tile + member.team * share.tile_step; tile < s.tiles;
       tile += s.teams * share.tile_step, parity ^= 1) {
    Corner corner = TilePlace(tile, s).corner;
    corner.channel += share.part * s.own_filters;
    const Writer writer(s, maps, epilogue, member, corner, s.is_ranged ? static_cast<int>(rows) : s.width);
    typename Multiplier<In, Form>::Sums sums;
    if constexpr (sums_need_values)
      FOR_UNROLLED(i, Form::stack)
        FOR_UNROLLED(j, Form::width / 2) sums[i][j] = 0;
    multiplier.multiply(sums);
    if constexpr (Form::splits)
      if (s.split.value > 1) add_across_cluster(sums[0], s, share.part, member);
    writer.write(sums, {out, x, w}, parity);
  }
  if (s.minds_crowding && threadIdx.x == 0) leave_multiprocessor();
  if (!Access::written && member.thread == 0) wait_for_stores();
}

}}  // namespace cuload::kernels

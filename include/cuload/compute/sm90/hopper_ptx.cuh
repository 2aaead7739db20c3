// Wrappers for Hopper's barriers, tensor copies and clusters. Addresses of type u32 are in shared memory.
#pragma once

#include "../kernels/common.cuh"

namespace cuload { namespace kernels {

/// CUtensorMap.
struct alignas(64) TensorMap {
  char bytes[128];
};

/// The first element of a box, innermost first.
struct Corner {
  int channel, x, y, image;
};

CULOAD_DEVICE u32 shared_address(const void* pointer) {
  return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

CULOAD_DEVICE u32 multiprocessor() {
  u32 index;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
  return index;
}
/// Never 0. Launches that overlap have different ones.
CULOAD_DEVICE u32 launch_number() {
  u64 grid;
  asm("mov.u64 %0, %%gridid;" : "=l"(grid));
  return static_cast<u32>(grid) | 1U << 31;
}

CULOAD_DEVICE void barrier_init(u32 barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}
CULOAD_DEVICE void barrier_arrive(u32 barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}
/// One arrival for a whole warp, unless `barrier` is 0.
CULOAD_DEVICE void barrier_release(u32 barrier) {
  asm volatile(
      "{.reg .pred one, go; elect.sync _|one, 0xFFFFFFFF; setp.ne.and.b32 go, %0, 0, one; "
      "@go mbarrier.arrive.shared::cta.b64 _, [%0];}" ::"r"(barrier)
      : "memory");
}
/// Arrives, and makes the phase wait for tensor copies of so many bytes.
CULOAD_DEVICE void barrier_expect(u32 barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}
/// Waits for the end of a phase of this parity. On a new barrier, parity 1 counts as ended.
CULOAD_DEVICE void barrier_wait(u32 barrier, int parity) {
  asm volatile(
      "{.reg .pred ended; retry: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @!ended bra retry;}" ::
          "r"(barrier),
      "r"(parity)
      : "memory");
}

CULOAD_DEVICE void sync_threads(int name, int count) {
  asm volatile("bar.sync %0, %1;" ::"r"(name), "r"(count) : "memory");
}
/// Counts towards a `sync_threads`, without waiting.
CULOAD_DEVICE void arrive_with_threads(int name, int count) {
  asm volatile("bar.arrive %0, %1;" ::"r"(name), "r"(count) : "memory");
}
/// Among the cluster's threads that have not exited. It orders no accesses of memory.
CULOAD_DEVICE void sync_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

/// Makes new barriers known to the copy engine and to the cluster.
CULOAD_DEVICE void publish_barriers() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }

/// Orders this thread's accesses of shared memory before those of tensor copies and of wgmma.
CULOAD_DEVICE void publish_shared_memory() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

CULOAD_DEVICE void prefetch_map(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

/// What lies outside the tensor arrives as zeros.
CULOAD_DEVICE void load_box(u32 to, const TensorMap& map, const Corner& at, u32 barrier) {
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], "
      "[%6];" ::"r"(to),
      "l"(&map), "r"(at.channel), "r"(at.x), "r"(at.y), "r"(at.image), "r"(barrier)
      : "memory");
}

/// Into L2, which every write passes through. So it is safe while the kernel before this one still runs.
CULOAD_DEVICE void prefetch_box(const TensorMap& map, const Corner& at) {
  asm volatile("cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];" ::"l"(&map), "r"(at.channel),
               "r"(at.x), "r"(at.y), "r"(at.image));
}

/// What lies outside the tensor is dropped.
CULOAD_DEVICE void store_box(const TensorMap& map, const Corner& at, u32 from) {
  asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];" ::"l"(&map),
               "r"(at.channel), "r"(at.x), "r"(at.y), "r"(at.image), "r"(from)
               : "memory");
}
CULOAD_DEVICE void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
/// Waits until this thread's `store_box` calls have read their shared memory.
CULOAD_DEVICE void wait_for_stores() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }

/// Writes to `address` in the cluster's block number `block`, and counts the bytes at that block's `barrier`.
CULOAD_DEVICE void send_to_block(int block, u32 address, const float* four, u32 barrier) {
  asm volatile(
      "{.reg .u32 to, counter; mapa.shared::cluster.u32 to, %0, %1; mapa.shared::cluster.u32 counter, %6, %1; "
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [to], {%2, %3, %4, %5}, [counter];}" ::"r"(
          address),
      "r"(block), "f"(four[0]), "f"(four[1]), "f"(four[2]), "f"(four[3]), "r"(barrier)
      : "memory");
}

CULOAD_DEVICE void prefetch_sector(const void* at) { asm volatile("prefetch.global.L2 [%0];" ::"l"(at)); }

/// Steps a pointer on. Left to itself the compiler keeps each multiple of the step in registers of its own.
template <class T>
CULOAD_DEVICE void step_on(T*& pointer, i64 elements) {
  asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(elements * i64{sizeof(T)}));
  __builtin_assume(__isGlobal(pointer));
}

/// To global memory. Given an `if`, the compiler would branch around the store and all that leads to it.
template <int Bytes>
CULOAD_DEVICE void store_if(bool wanted, void* to, const Raw<Bytes>& raw) {
  const u32 *const w = raw.words, go = wanted;
#define CULOAD_STORE_IF(what, ...) \
  asm volatile("{.reg .pred go; setp.ne.b32 go, %0, 0; @go st.global." what ";}" ::"r"(go), "l"(to), __VA_ARGS__)
  if constexpr (Bytes == 16)
    CULOAD_STORE_IF("v4.b32 [%1], {%2, %3, %4, %5}", "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]));
  else if constexpr (Bytes == 8)
    CULOAD_STORE_IF("v2.b32 [%1], {%2, %3}", "r"(w[0]), "r"(w[1]));
  else if constexpr (Bytes == 4)
    CULOAD_STORE_IF("b32 [%1], %2", "r"(w[0]));
  else
    CULOAD_STORE_IF("b16 [%1], %2", "r"(w[0]));
#undef CULOAD_STORE_IF
}

/// A warp moves four 8 x 8 matrices of 16-bit numbers. Lane 8i + r gives the address of row r of matrix i.
template <bool Transposed>
CULOAD_DEVICE Raw<16> load_matrices(u32 row) {
  Raw<16> raw;
  u32* const w = raw.words;
  if constexpr (Transposed)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(row));
  else
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(row));
  return raw;
}

template <bool Transposed>
CULOAD_DEVICE void store_matrices(u32 row, const Raw<16>& raw) {
  const u32* const w = raw.words;
  if constexpr (Transposed)
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w[0]),
                 "r"(w[1]), "r"(w[2]), "r"(w[3]));
  else
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w[0]),
                 "r"(w[1]), "r"(w[2]), "r"(w[3]));
}

}}  // namespace cuload::kernels

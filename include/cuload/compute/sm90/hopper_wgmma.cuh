// wgmma, the product that four warps compute together from shared memory, at every width.
#pragma once

#include "hopper_ptx.cuh"

namespace cuload { namespace kernels {

/// The type of f32 numbers that are multiplied as TF32.
struct tf32 {};

/// Where a matrix begins, as its descriptor says it. Adding 1 moves it by 16 bytes.
CULOAD_DEVICE u32 matrix_start(u32 address) { return 1U << 16 | (address >> 4 & 0x3FFF); }

/// A matrix whose rows have `RowBytes`, swizzled as tensor copies leave them, in runs of 8 rows that begin
/// `run_step` rows apart. The swizzle follows the address, so it may begin at any row.
template <int RowBytes>
CULOAD_DEVICE u64 matrix_descriptor(u32 start, int run_step) {
  static_assert(RowBytes == 128 || RowBytes == 64);
  constexpr u32 swizzle = (RowBytes == 128 ? 1U : 2U) << 30;
  u64 descriptor;
  asm("mov.b64 %0, {%1, %2};" : "=l"(descriptor) : "r"(start), "r"(swizzle | RowBytes / 16 * run_step));
  return descriptor;
}

/// A matrix of 16-bit numbers that lies turned, in squares of 64 channels by 64 pixels. A row of memory is one
/// channel's pixels, so 16 channels further is 128 units on.
CULOAD_DEVICE u64 turned_descriptor(u32 start) {
  constexpr u32 next_square = 512;
  return matrix_descriptor<128>(start + ((next_square - 1) << 16), 8);
}

CULOAD_DEVICE void wgmma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
CULOAD_DEVICE void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int StillRunning>
CULOAD_DEVICE void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(StillRunning) : "memory");
}

/// A first wgmma ignores what its sums hold. Before CUDA 12.9, ptxas still makes each wgmma wait for the last
/// (C7515) unless they have a value.
constexpr bool sums_need_values = 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ < 1209;

/// Keeps the compiler from reading a sum before the wait that completes it.
CULOAD_DEVICE void hold_until_here(float& sum) { asm volatile("" : "+f"(sum)::"memory"); }

/// sums = a b' + (adds ? sums : 0), for 32 bytes of each of 64 and of `Width` rows. Thread 32w + 4g + t holds
/// in sums[4j + 2h + e] the row 16w + 8h + g and the column 8j + 2t + e.
template <int Width>
struct Wgmma;

// An asm statement must spell out each operand. These list the sums beyond the first four.
// clang-format off
#define CULOAD_SUMS_8(X)
#define CULOAD_SUMS_16(X) CULOAD_SUMS_8(X) X(4, 5, 6, 7)
#define CULOAD_SUMS_24(X) CULOAD_SUMS_16(X) X(8, 9, 10, 11)
#define CULOAD_SUMS_32(X) CULOAD_SUMS_24(X) X(12, 13, 14, 15)
#define CULOAD_SUMS_40(X) CULOAD_SUMS_32(X) X(16, 17, 18, 19)
#define CULOAD_SUMS_48(X) CULOAD_SUMS_40(X) X(20, 21, 22, 23)
#define CULOAD_SUMS_56(X) CULOAD_SUMS_48(X) X(24, 25, 26, 27)
#define CULOAD_SUMS_64(X) CULOAD_SUMS_56(X) X(28, 29, 30, 31)
#define CULOAD_SUMS_72(X) CULOAD_SUMS_64(X) X(32, 33, 34, 35)
#define CULOAD_SUMS_80(X) CULOAD_SUMS_72(X) X(36, 37, 38, 39)
#define CULOAD_SUMS_88(X) CULOAD_SUMS_80(X) X(40, 41, 42, 43)
#define CULOAD_SUMS_96(X) CULOAD_SUMS_88(X) X(44, 45, 46, 47)
#define CULOAD_SUMS_104(X) CULOAD_SUMS_96(X) X(48, 49, 50, 51)
#define CULOAD_SUMS_112(X) CULOAD_SUMS_104(X) X(52, 53, 54, 55)
#define CULOAD_SUMS_120(X) CULOAD_SUMS_112(X) X(56, 57, 58, 59)
#define CULOAD_SUMS_128(X) CULOAD_SUMS_120(X) X(60, 61, 62, 63)
#define CULOAD_SUMS_136(X) CULOAD_SUMS_128(X) X(64, 65, 66, 67)
#define CULOAD_SUMS_144(X) CULOAD_SUMS_136(X) X(68, 69, 70, 71)
#define CULOAD_SUMS_152(X) CULOAD_SUMS_144(X) X(72, 73, 74, 75)
#define CULOAD_SUMS_160(X) CULOAD_SUMS_152(X) X(76, 77, 78, 79)
#define CULOAD_SUMS_168(X) CULOAD_SUMS_160(X) X(80, 81, 82, 83)
#define CULOAD_SUMS_176(X) CULOAD_SUMS_168(X) X(84, 85, 86, 87)
#define CULOAD_SUMS_184(X) CULOAD_SUMS_176(X) X(88, 89, 90, 91)
#define CULOAD_SUMS_192(X) CULOAD_SUMS_184(X) X(92, 93, 94, 95)
#define CULOAD_SUMS_200(X) CULOAD_SUMS_192(X) X(96, 97, 98, 99)
#define CULOAD_SUMS_208(X) CULOAD_SUMS_200(X) X(100, 101, 102, 103)
#define CULOAD_SUMS_216(X) CULOAD_SUMS_208(X) X(104, 105, 106, 107)
#define CULOAD_SUMS_224(X) CULOAD_SUMS_216(X) X(108, 109, 110, 111)
#define CULOAD_SUMS_232(X) CULOAD_SUMS_224(X) X(112, 113, 114, 115)
#define CULOAD_SUMS_240(X) CULOAD_SUMS_232(X) X(116, 117, 118, 119)
#define CULOAD_SUMS_248(X) CULOAD_SUMS_240(X) X(120, 121, 122, 123)
#define CULOAD_SUMS_256(X) CULOAD_SUMS_248(X) X(124, 125, 126, 127)
#define CULOAD_NAMES(i, j, k, l) ", %" #i ", %" #j ", %" #k ", %" #l
#define CULOAD_VALUES(i, j, k, l) , "+f"(sums[i]), "+f"(sums[j]), "+f"(sums[k]), "+f"(sums[l])
#define CULOAD_WGMMA_OF(types, turns, width, a_at, b_at, adds_at)                                              \
  asm volatile("{.reg .pred adds; setp.ne.b32 adds, %" #adds_at ", 0; "                                        \
               "wgmma.mma_async.sync.aligned.m64n" #width types " {%0, %1, %2, %3"                             \
               CULOAD_SUMS_##width(CULOAD_NAMES) "}, %" #a_at ", %" #b_at ", adds, 1, 1" turns ";}"            \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) CULOAD_SUMS_##width(CULOAD_VALUES) \
               : "l"(a), "l"(b), "r"(adds), "n"(int{TurnsA}), "n"(int{TurnsB}))
#define CULOAD_WGMMA(width, a_at, b_at, adds_at, turn_a, turn_b)                                        \
  template <> struct Wgmma<width> {                                                                     \
    template <class In, bool TurnsA = false, bool TurnsB = false>                                       \
    static CULOAD_DEVICE void run(float* sums, u64 a, u64 b, int adds) {                                \
      if constexpr (is_same<In, tf32>)                                                                  \
        CULOAD_WGMMA_OF("k8.f32.tf32.tf32", "", width, a_at, b_at, adds_at);                            \
      else if constexpr (is_same<In, half>)                                                             \
        CULOAD_WGMMA_OF("k16.f32.f16.f16", ", %" #turn_a ", %" #turn_b, width, a_at, b_at, adds_at);    \
      else                                                                                              \
        CULOAD_WGMMA_OF("k16.f32.bf16.bf16", ", %" #turn_a ", %" #turn_b, width, a_at, b_at, adds_at);  \
    }                                                                                                   \
  };
CULOAD_WGMMA(8, 4, 5, 6, 7, 8) CULOAD_WGMMA(16, 8, 9, 10, 11, 12)
CULOAD_WGMMA(24, 12, 13, 14, 15, 16) CULOAD_WGMMA(32, 16, 17, 18, 19, 20)
CULOAD_WGMMA(40, 20, 21, 22, 23, 24) CULOAD_WGMMA(48, 24, 25, 26, 27, 28)
CULOAD_WGMMA(56, 28, 29, 30, 31, 32) CULOAD_WGMMA(64, 32, 33, 34, 35, 36)
CULOAD_WGMMA(72, 36, 37, 38, 39, 40) CULOAD_WGMMA(80, 40, 41, 42, 43, 44)
CULOAD_WGMMA(88, 44, 45, 46, 47, 48) CULOAD_WGMMA(96, 48, 49, 50, 51, 52)
CULOAD_WGMMA(104, 52, 53, 54, 55, 56) CULOAD_WGMMA(112, 56, 57, 58, 59, 60)
CULOAD_WGMMA(120, 60, 61, 62, 63, 64) CULOAD_WGMMA(128, 64, 65, 66, 67, 68)
CULOAD_WGMMA(136, 68, 69, 70, 71, 72) CULOAD_WGMMA(144, 72, 73, 74, 75, 76)
CULOAD_WGMMA(152, 76, 77, 78, 79, 80) CULOAD_WGMMA(160, 80, 81, 82, 83, 84)
CULOAD_WGMMA(168, 84, 85, 86, 87, 88) CULOAD_WGMMA(176, 88, 89, 90, 91, 92)
CULOAD_WGMMA(184, 92, 93, 94, 95, 96) CULOAD_WGMMA(192, 96, 97, 98, 99, 100)
CULOAD_WGMMA(200, 100, 101, 102, 103, 104) CULOAD_WGMMA(208, 104, 105, 106, 107, 108)
CULOAD_WGMMA(216, 108, 109, 110, 111, 112) CULOAD_WGMMA(224, 112, 113, 114, 115, 116)
CULOAD_WGMMA(232, 116, 117, 118, 119, 120) CULOAD_WGMMA(240, 120, 121, 122, 123, 124)
CULOAD_WGMMA(248, 124, 125, 126, 127, 128) CULOAD_WGMMA(256, 128, 129, 130, 131, 132)
// clang-format on

}}  // namespace cuload::kernels

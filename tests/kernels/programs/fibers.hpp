// Runs a grid on one host thread, with a block's threads as fibers: what kernels call, and what the tests call.
#pragma once

#include <cstddef>

namespace fibers {

struct Dim3 {
  unsigned x, y, z;
};

/// Calls one kernel with arguments as cuLaunchKernel takes them.
using Entry = void (*)(void**);

struct Grid {
  Entry entry;
  void** arguments;
  Dim3 blocks;
  unsigned threads;
  std::size_t shared_bytes;
};

/// A region of memory has this size, and lies between pages that cannot be touched.
inline constexpr std::size_t region_bytes = std::size_t{16} << 20;

struct Exports {
  /// Returns what rule of CUDA a thread broke, or an empty string.
  const char* (*run)(const Grid&);
  /// The same index always gives the same region.
  unsigned char* (*region)(std::size_t index);
};

extern Dim3 thread_index, block_index, block_size, grid_size;

void sync_block();
void sync_warp();
char* shared_memory();
/// Every lane of the warp gives up to 8 bytes, and gets those of `lane`.
void shuffle(void* value, std::size_t bytes, unsigned lane);
/// A bit for each lane that votes true.
unsigned ballot(bool vote);
/// mma.m16n8k16, for f16 or bf16.
void mma(float* sums, const unsigned* a, const unsigned* b, bool is_bfloat16);
/// mma.m16n8k8.
void mma_tf32(float* sums, const unsigned* a, const unsigned* b);

float to_float(unsigned bits, bool is_bfloat16);
unsigned from_float(float value, bool is_bfloat16);

}  // namespace fibers

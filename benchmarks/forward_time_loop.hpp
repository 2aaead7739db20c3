// The loop that both sides of the forwarding benchmark run.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>

/// Nanoseconds for one call of a function that does next to nothing. Static, so that each side has its own.
static double time_calls(bool returns_struct) {
  constexpr int calls = 100000;
  const auto start = std::chrono::steady_clock::now();
  int version = 0;
  if (returns_struct)  // the worst case: g++ makes a call of it, not a jump
    for (int i = 0; i < calls; ++i) cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
  else
    for (int i = 0; i < calls; ++i) cudaRuntimeGetVersion(&version);
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / calls;
}

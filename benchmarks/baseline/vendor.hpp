// Status checks and ownership for the baseline's linked calls.
#pragma once

#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace bench::baseline {

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
}
inline void check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string(call) + ": " + cublasLtGetStatusName(status));
}
inline void check(cudnnStatus_t status, const char* call) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(std::string(call) + ": " + cudnnGetErrorString(status));
}

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Candidates run on one stream, so they share a workspace for as long as it is large enough.
inline Owned<void*> workspace(std::size_t bytes) {
  static std::weak_ptr<void> latest;
  static std::size_t latest_bytes = 0;
  if (bytes == 0) return nullptr;
  // Allocating takes longer than most candidates run, so those with modest needs share one for good.
  constexpr std::size_t lasting_bytes = std::size_t{256} << 20;
  if (bytes <= lasting_bytes) {
    static void* lasting = nullptr;
    if (!lasting) check(cudaMalloc(&lasting, lasting_bytes), "cudaMalloc");
    return {lasting, [](void*) {}};
  }
  if (Owned<void*> shared = latest.lock(); shared && latest_bytes >= bytes) return shared;
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "cudaMalloc");
  Owned<void*> owner(memory, cudaFree);
  latest = owner;
  latest_bytes = bytes;
  return owner;
}

}  // namespace bench::baseline

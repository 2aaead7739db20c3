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

inline Owned<void*> allocate(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes) check(cudaMalloc(&memory, bytes), "cudaMalloc");
  return {memory, cudaFree};
}

}  // namespace bench::baseline

// Says which of several libraries answer, beside a kernel and the runtime that it is registered with.
#include <cublasLt.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <cstdio>

extern "C" int cublas_answers();
void launch();

int main() {
  launch();
  const char* name = nullptr;
  static_cast<void>(cuGetErrorName(CUDA_SUCCESS, &name));
  std::printf("cuBLAS %d, Lt %d, cuDNN %d, cudart says %s\n", cublas_answers(), cublasLtGetVersion() != 0 ? 1 : 0,
              cudnnGetVersion() != 0 ? 1 : 0, cudaGetErrorName(cudaErrorMemoryAllocation));
}

// Says which of the vendor's libraries answer, from a program or from a shared library.
#include <cstdio>

bool cublas_answers();

#ifdef IN_LIBRARY
#include <cuda_runtime_api.h>
#include <cudnn.h>

void report() {
  int major = 0;
  const bool cudnn = cudnnGetProperty(MAJOR_VERSION, &major) == CUDNN_STATUS_SUCCESS && major == CUDNN_MAJOR;
  std::printf("cuBLAS %d, cuDNN %d, cudart says %s\n", cublas_answers(), cudnn,
              cudaGetErrorName(cudaErrorMemoryAllocation));
}
#else
int main() { std::printf("cuBLAS %d\n", cublas_answers()); }
#endif

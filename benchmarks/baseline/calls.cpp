// Single linked calls, to set the tables' calls against.
#include <cublas_v2.h>

#include "baseline.hpp"
#include "vendor.hpp"

namespace bench::baseline {

bool available() { return true; }

void repeat_get_device(int count) {
  int device = 0;
  for (int i = 0; i < count; ++i)
    if (const cudaError_t status = cudaGetDevice(&device)) check(status, "cudaGetDevice");
}

void repeat_sgemm(int count, cublasContext* handle, int size, const Operands& operands) {
  const float one = 1, zero = 0;
  for (int i = 0; i < count; ++i)
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, &one,
                      static_cast<const float*>(operands.weights), size, static_cast<const float*>(operands.input),
                      size, &zero, static_cast<float*>(operands.output), size),
          "cublasSgemm");
}

}  // namespace bench::baseline

// Calls cuBLAS as if it were linked.
#include <cublas_v2.h>

bool cublas_answers() {
  int major = 0;
  return cublasGetProperty(MAJOR_VERSION, &major) == CUBLAS_STATUS_SUCCESS && major == CUBLAS_VER_MAJOR;
}

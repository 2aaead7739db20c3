/* Asks cuBLAS for its version, as if it were linked. */
#include <cublas_v2.h>

int cublas_answers(void) {
  int major = 0;
  return cublasGetProperty(MAJOR_VERSION, &major) == CUBLAS_STATUS_SUCCESS && major == CUBLAS_VER_MAJOR;
}

/* Says whether cuBLAS answers. */
#include <stdio.h>

int cublas_answers(void);

int main(void) {
  printf("cuBLAS %d\n", cublas_answers());
  return 0;
}

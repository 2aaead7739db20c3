// Calls cudart through the forwarders, and through the table of the set that they loaded with its options.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstring>
#include <cuload/forward_options.hpp>

#ifdef WITH_CONTEXT
#include <cuload/gemm.hpp>
#endif

int main() {
  const cuload::Options options;
  if (!cuload::set_forward_options(options)) return 1;
  const char* forwarded = cudaGetErrorName(cudaErrorMemoryAllocation);
  const auto& cuda = cuload::forwarded_libraries();
  if (!cuda || cuda->describe().empty()) return 1;
#ifdef WITH_CONTEXT
  std::printf("a context: %s\n", cuload::Context::create(*cuda) ? "yes" : "no");
#endif
  const char* direct = cuda->cudart().cudaGetErrorName(cuload::cudart::error_memory_allocation);
  std::printf("cudart says %s%s\n", forwarded,
              std::strcmp(forwarded, direct) == 0 ? ", and so does the table" : "");
}

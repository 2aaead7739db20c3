// The forwarders for cuBLAS, compiled into each target that links cuload::forward or cuload::forward_cublas.
#if __has_include(<cublas_v2.h>)
#include <cuload/forward_cublas.hpp>
#else
#error "cuload: forwarding cuBLAS needs cublas_v2.h. Set CUDAToolkit_ROOT and run CMake again."
#endif

// The forwarders for cudart, compiled into each target that links cuload::forward or cuload::forward_cudart.
#if defined(CULOAD_DETAIL_KEEP_CUDART)
// The target has .cu sources, and keeps the cudart that nvcc links.
#elif __has_include(<cuda_runtime_api.h>)
#include <cuload/forward_cudart.hpp>
#else
#error "cuload: forwarding cudart needs cuda_runtime_api.h. Set CUDAToolkit_ROOT and run CMake again."
#endif

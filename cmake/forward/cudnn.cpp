// The forwarders for cuDNN, compiled into each target that links cuload::forward or cuload::forward_cudnn.
#if __has_include(<cudnn.h>)
#include <cuload/forward_cudnn.hpp>
#else
#error "cuload: forwarding cuDNN needs cudnn.h. Set CUDNN_ROOT and run CMake again, or link cuload::forward_cublas."
#endif

// Defines the functions of the CUDA runtime, which load it at the first call. Include it in one source file.
#pragma once

#ifdef __CUDACC__
#error "cuload: code built by nvcc keeps its own cudart. Forward cuBLAS and cuDNN only, from a .cpp file."
#endif

#include "forward_options.hpp"
#include "vendor/cudart_headers.hpp"

#include "vendor/define_enter.inc"

namespace cuload { inline namespace v1 { namespace detail { namespace forwarded {
// Early, because the program's own static constructors may call the vendor.
#ifdef __GNUC__
__attribute__((init_priority(101)))
#endif
static const Enlist enlist_cudart(forwarding().cudart_major, CUDART_VERSION / 1000);
}}}}  // namespace cuload::v1::detail::forwarded

#define CULOAD_LIBRARY Library::cudart
#include "vendor/cudart_names.inc"
#undef CULOAD_LIBRARY

#include "vendor/define_leave.inc"

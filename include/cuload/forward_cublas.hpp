// Defines the functions of cuBLAS and cuBLASLt, which load it at the first call. Include it in one source file.
#pragma once

#include "forward_options.hpp"
#include "vendor/cublas_headers.hpp"

#include "vendor/define_enter.inc"

namespace cuload { inline namespace v1 { namespace detail { namespace forwarded {
// Early, because the program's own static constructors may call the vendor.
#ifdef __GNUC__
__attribute__((init_priority(101)))
#endif
static const Enlist enlist_cublas(forwarding().cublas_major, CUBLAS_VER_MAJOR);
}}}}  // namespace cuload::v1::detail::forwarded

#define CULOAD_LIBRARY Library::cublas
#include "vendor/cublas_names.inc"
#undef CULOAD_LIBRARY
#define CULOAD_LIBRARY Library::cublaslt
#include "vendor/cublaslt_names.inc"
#undef CULOAD_LIBRARY

#include "vendor/define_leave.inc"

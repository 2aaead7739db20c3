// Defines the functions of cuDNN, which load it at the first call. Include it in one source file.
#pragma once

#include "forward_options.hpp"
#include "vendor/cudnn_headers.hpp"

#include "vendor/define_enter.inc"

namespace cuload { inline namespace v1 { namespace detail { namespace forwarded {
// Early, because the program's own static constructors may call the vendor.
#ifdef __GNUC__
__attribute__((init_priority(101)))
#endif
static const Enlist enlist_cudnn(forwarding().cudnn_major, CUDNN_MAJOR);
}}}}  // namespace cuload::v1::detail::forwarded

#define CULOAD_LIBRARY Library::cudnn
#include "vendor/cudnn_names.inc"
#undef CULOAD_LIBRARY

#include "vendor/define_leave.inc"

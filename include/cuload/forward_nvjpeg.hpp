// Defines the functions of nvJPEG, which load it at the first call. Include it in one source file.
// Written by tools/vendor_names.py.
// clang-format off
#pragma once

#include "load.hpp"
#include "vendor/nvjpeg_headers.hpp"
#include "vendor/look_up.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace forwarded {
[[maybe_unused]] static const bool nvjpeg_enlisted = enlist(nvjpeg_headers);
}}}}

#include "vendor/define_enter.inc"
#define CULOAD_LIBRARY nvjpeg
#include "vendor/nvjpeg_names.inc"
#undef CULOAD_LIBRARY
#include "vendor/define_leave.inc"

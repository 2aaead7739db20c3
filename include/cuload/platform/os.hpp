// Picks this system's implementation of `detail::os`. Each one offers the same functions, over UTF-8 paths with
// forward slashes; linux.hpp states their contracts.
#pragma once

#if defined(__linux__) && !defined(__ANDROID__)
#include "linux.hpp"
#else
#include "unsupported.hpp"
#endif

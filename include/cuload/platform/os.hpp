// Picks this system's implementation of `detail::os`. Each one offers the same functions, over UTF-8 paths with
// forward slashes; linux.hpp states their contracts.
#pragma once

#if defined(CULOAD_DETAIL_OTHER_SYSTEM)  // lets a test stand in for one
#include "unsupported.hpp"
#elif defined(__linux__) && !defined(__ANDROID__)
#include "linux.hpp"
#elif defined(_WIN32)
#include "windows.hpp"
#else
#include "unsupported.hpp"
#endif

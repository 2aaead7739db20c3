// The library's bodies, for test files that are compiled with CULOAD_SEPARATE.
#define CULOAD_IMPLEMENTATION
#if __has_include(<cuload/cuload.hpp>)
#include <cuload/cuload.hpp>
#else
#include <cuload/load.hpp>
#endif

// The library's bodies, for test files that are compiled with CULOAD_SEPARATE.
#define CULOAD_IMPLEMENTATION
#include <cuload/cuload.hpp>

// The library's bodies, compiled once for the project's own programs that are built with CULOAD_SEPARATE.
#define CULOAD_IMPLEMENTATION
#include <cuload/cuload.hpp>

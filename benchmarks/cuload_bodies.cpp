// The one source file of the benchmark that holds cuload's bodies.
#define CULOAD_IMPLEMENTATION
#include <cuload/cuload.hpp>

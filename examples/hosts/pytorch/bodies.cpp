// cuload's bodies, compiled once so that a change to the extension rebuilds quickly.
#define CULOAD_IMPLEMENTATION
#include <cuload/cuload.hpp>

// All of cuload's bodies, for cuload::static.
#define CULOAD_IMPLEMENTATION
#include <cuload/cuload.hpp>

// The linked side of the forwarding benchmark.
#include "forward_time_loop.hpp"

double time_linked_calls(bool returns_struct) { return time_calls(returns_struct); }

// The forwarders of the forwarding benchmark, apart so that they cannot be inlined into its loop.
#include <cuload/forward_cudart.hpp>

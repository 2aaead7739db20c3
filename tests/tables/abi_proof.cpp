// The ABI proof as a source file, for builds in other modes than the test program's.
#include "abi_proof.hpp"

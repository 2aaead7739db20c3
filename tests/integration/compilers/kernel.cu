// cuload beside a kernel, as nvcc compiles it.
#ifdef SINGLE_HEADER
#include "cuload.hpp"
#else
#include <cuload/cuload.hpp>
#endif

__global__ void clear(float* values) { values[threadIdx.x] = 0; }

// A local that cannot be copied must move into the Result.
cuload::Result<cuload::Context> make_context(const cuload::Libraries& cuda) {
  cuload::Context context = cuload::Context::create(cuda).value();
  return context;
}

int main() { return make_context(cuload::load().value()) ? 0 : 1; }

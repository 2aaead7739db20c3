// cuload-doctor: says which CUDA libraries a program would load on this machine, and why.
#include <cstdio>
#include <cuload/load.hpp>

int main() {
  const auto cuda = cuload::load();
  if (!cuda) std::puts(cuda.error().what());
  return cuda ? 0 : 1;
}

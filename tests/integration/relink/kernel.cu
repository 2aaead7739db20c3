// A kernel, whose registration needs the real runtime.
__global__ void nothing() {}

void launch() { nothing<<<1, 1>>>(); }

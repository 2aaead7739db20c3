// Reads an output where it lies, so that checking it copies only a few numbers to the host.

namespace bench {

template <class T>
__global__ void gather(const T* output, const long long* offsets, double* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = output[offsets[i]];
}

/// Finds the element at which two outputs differ most, among those that differ by more than `absolute` plus
/// `relative` times the larger, or are not finite. `worst` starts as 0, and gets its offset in the low 40 bits.
template <class T, class F>
__global__ void compare(const T* output, const T* other, long long count, double absolute, double relative,
                        unsigned long long* worst) {
  unsigned long long found = 0;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const F a = output[i], b = other[i], allowed = F(absolute) + F(relative) * fmax(fabs(a), fabs(b));
    if (isfinite(allowed) && fabs(a - b) <= allowed) continue;
    // Floats without a sign order as their bits do, with NaN last.
    const unsigned long long excess = (__float_as_uint(fabs(a - b) / allowed) & 0x7FFFFFFF) >> 7;
    found = max(found, excess << 40 | i);
  }
  if (found) atomicMax(worst, found);
}

}  // namespace bench

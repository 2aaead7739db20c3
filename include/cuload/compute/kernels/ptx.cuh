// One small wrapper for each instruction that CUDA C++ has no word for. The host tests put their own in its place.
#ifndef CULOAD_KERNELS_PTX
#define CULOAD_KERNELS_PTX

#define CULOAD_DEVICE __device__ __forceinline__

namespace cuload { namespace kernels {

CULOAD_DEVICE float half_to_float(unsigned word, bool upper) {
  float value;
  if (upper)
    asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h;}" : "=f"(value) : "r"(word));
  else
    asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l;}" : "=f"(value) : "r"(word));
  return value;
}

/// Two numbers in one word, each rounded to nearest.
CULOAD_DEVICE unsigned pack_halves(float low, float high) {
  unsigned word;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(low), "f"(high));
#else
  asm("{.reg .b16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
      : "=r"(word)
      : "f"(low), "f"(high));
#endif
  return word;
}

CULOAD_DEVICE unsigned pack_bfloat16s(float low, float high) {
#if __CUDA_ARCH__ >= 800
  unsigned word;
  asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(low), "f"(high));
  return word;
#else
  const unsigned a = __float_as_uint(low), b = __float_as_uint(high);
  return (low != low ? 0x7FFFU : (a + 0x7FFF + (a >> 16 & 1)) >> 16) |
         (high != high ? 0x7FFFU : (b + 0x7FFF + (b >> 16 & 1)) >> 16) << 16;
#endif
}

/// Unlike fmaxf, it passes NaN on.
CULOAD_DEVICE float max_or_nan(float value, float least) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(value) : "f"(least));
  return value;
#else
  return value < least ? least : value;
#endif
}

CULOAD_DEVICE float min_or_nan(float value, float most) {
#if __CUDA_ARCH__ >= 800
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(value) : "f"(most));
  return value;
#else
  return value > most ? most : value;
#endif
}

/// Good to 11 bits at least.
CULOAD_DEVICE float tanh_approx(float value) {
#if __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return tanhf(value);
#endif
}

/// These two are good to 22 bits, and give 0 for a result below 2^-126.
CULOAD_DEVICE float exp2_approx(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
CULOAD_DEVICE float reciprocal_approx(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

/// For data that is read once, and should not push other data out of the cache.
CULOAD_DEVICE uint4 load_streaming(const uint4* from) { return __ldcs(from); }

CULOAD_DEVICE char* dynamic_shared_memory() {
  extern __shared__ __align__(1024) char cuload_shared_memory[];
  return cuload_shared_memory;
}

/// Stops the compiler from keeping loaded values in registers across this point.
CULOAD_DEVICE void forget_loads() { asm volatile("" ::: "memory"); }

/// A launch with early start may overlap the end of the kernel before it. Nothing may touch global memory ahead of
/// this call, so no pointer may be __restrict__: the compiler would be free to move such loads up.
CULOAD_DEVICE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the next kernel start early, if it has asked to. It still waits for this one's end before it reads.
CULOAD_DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// sums += a b on tensor cores, for a 16 x 16 and a 16 x 8 tile in the layout of mma.m16n8k16.
CULOAD_DEVICE void mma_halves(float* sums, const unsigned* a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#elif __CUDA_ARCH__ >= 750
#pragma unroll
  for (int i = 0; i < 2; ++i)
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(b[i]));
#endif
}

CULOAD_DEVICE void mma_bfloat16s(float* sums, const unsigned* a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

/// For a 16 x 8 and an 8 x 8 tile of TF32, in the layout of mma.m16n8k8.
CULOAD_DEVICE void mma_tf32(float* sums, const unsigned* a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

/// The TF32 nearest to an f32. Tensor cores would cut its last bits off.
CULOAD_DEVICE unsigned round_to_tf32(unsigned bits) {
#if __CUDA_ARCH__ >= 900
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(__uint_as_float(bits)));
#elif __CUDA_ARCH__ >= 800
  // This one may leave a NaN with no bits but those that are cut off, which would make an infinity of it.
  const float value = __uint_as_float(bits);
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  if (value != value) bits = 0x7FFFFFFF;
#endif
  return bits;
}

/// For half the depth of 16-bit numbers: a 16 x 8 and an 8 x 8 tile, in the layout of mma.m16n8k8.
CULOAD_DEVICE void mma_half_step_halves(float* sums, const unsigned* a, unsigned b) {
#if __CUDA_ARCH__ >= 750
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(b));
#endif
}

CULOAD_DEVICE void mma_half_step_bfloat16s(float* sums, const unsigned* a, unsigned b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(b));
#endif
}

/// Lane 8i + g points at row g of matrix i: 16 bytes of shared memory. Lane 4g + t gets word t of that row of each.
CULOAD_DEVICE void load_four_matrices(unsigned* words, const unsigned* row) {
#if __CUDA_ARCH__ >= 750
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row)))
               : "memory");
#endif
}

CULOAD_DEVICE void load_two_matrices(unsigned* words, const unsigned* row) {
#if __CUDA_ARCH__ >= 750
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
               : "=r"(words[0]), "=r"(words[1])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row)))
               : "memory");
#endif
}

}}  // namespace cuload::kernels

#endif

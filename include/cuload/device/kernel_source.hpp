// Builds the CUDA C++ of a kernel for one shape: its constants, what all kernels share, and its own text.
#pragma once

#include "../problem/program.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// It includes no header, which keeps a compilation near a tenth of a second. Before it come the constants and
/// the types In, Out, Math and idx.
inline constexpr const char* kernel_prelude = R"(
#define FN static __device__ __forceinline__
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks) \
    kernel(Out* out, const In* in, const In* second, const Out* addend, const Out* bias, i64 rows)
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

// The launch may overlap the end of the kernel before. Nothing may touch global memory ahead of this call, which
// is why no pointer is __restrict__: the compiler would be free to move such loads up.
FN void begin() {
#if __CUDACC_VER_MAJOR__ >= 12
  __builtin_assume(threadIdx.x < THREADS);
#endif
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <int Bytes> struct Raw { u32 w[(Bytes + 3) / 4]; };

template <int Bytes, bool Once = false> FN Raw<Bytes> load(const void* p) {
  Raw<Bytes> r;
  if constexpr (Bytes >= 16) {
    EACH(i, Bytes / 16) {
      const uint4 v = Once ? __ldcs((const uint4*)p + i) : ((const uint4*)p)[i];
      r.w[4 * i] = v.x, r.w[4 * i + 1] = v.y, r.w[4 * i + 2] = v.z, r.w[4 * i + 3] = v.w;
    }
  } else if constexpr (Bytes == 8) {
    const uint2 v = *(const uint2*)p;
    r.w[0] = v.x, r.w[1] = v.y;
  } else {
    r.w[0] = Bytes == 4 ? *(const u32*)p : Bytes == 2 ? *(const u16*)p : *(const u8*)p;
  }
  return r;
}

template <int Bytes, bool Once = false> FN Raw<Bytes> load_if(bool wanted, const void* p) {
  Raw<Bytes> r = {};
  if (wanted) r = load<Bytes, Once>(p);
  return r;
}

template <int Bytes> FN void store(void* p, const Raw<Bytes>& r) {
  if constexpr (Bytes == 16) *(uint4*)p = uint4{r.w[0], r.w[1], r.w[2], r.w[3]};
  else if constexpr (Bytes == 8) *(uint2*)p = uint2{r.w[0], r.w[1]};
  else if constexpr (Bytes == 4) *(u32*)p = r.w[0];
  else if constexpr (Bytes == 2) *(u16*)p = (u16)r.w[0];
  else *(u8*)p = (u8)r.w[0];
}

template <class T, int Bytes> FN Math get(const Raw<Bytes>& r, int i) {
  const u32 word = r.w[i * sizeof(T) / 4];
  if constexpr (same<T, f16>) {
    float f;
    if (i % 2) asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h;}" : "=f"(f) : "r"(word));
    else asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l;}" : "=f"(f) : "r"(word));
    return f;
  } else if constexpr (same<T, bf16>) return __uint_as_float(i % 2 ? word & 0xFFFF0000u : word << 16);
  else if constexpr (same<T, f32>) return __uint_as_float(word);
  else if constexpr (same<T, f64>) return __hiloint2double(r.w[2 * i + 1], word);
  else if constexpr (sizeof(T) == 4) return word;
  else return word >> i * sizeof(T) % 4 * 8 & (1u << 8 * sizeof(T)) - 1;
}

template <class T> FN Math read(const T* p) { return get<T>(load<sizeof(T)>(p), 0); }

template <class T> FN u32 pack_two(float low, float high) {
  u32 w;
#if __CUDA_ARCH__ >= 800
  if constexpr (same<T, f16>) asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(w) : "f"(low), "f"(high));
  else asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(w) : "f"(low), "f"(high));
#else
  const auto rounded = [](float f) { const u32 b = __float_as_uint(f); return f != f ? 0x7FFFu : b + 0x7FFF + (b >> 16 & 1) >> 16; };
  if constexpr (same<T, bf16>) w = rounded(low) | rounded(high) << 16;
  else asm("{.reg .b16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}" : "=r"(w) : "f"(low), "f"(high));
#endif
  return w;
}

template <class T, int Count> FN void write(T* p, const Math* v) {
  Raw<Count * sizeof(T)> r = {};
  EACH(i, Count) {
    if constexpr (same<T, f16> || same<T, bf16>) { if (i % 2 == 0) r.w[i / 2] = pack_two<T>(v[i], v[Count > 1 ? i + 1 : i]); }
    else if constexpr (same<T, f32>) r.w[i] = __float_as_uint(v[i]);
    else if constexpr (same<T, f64>) r.w[2 * i] = __double2loint(v[i]), r.w[2 * i + 1] = __double2hiint(v[i]);
    else r.w[i * sizeof(T) / 4] |= (u32)v[i] << i * sizeof(T) % 4 * 8;
  }
  store(p, r);
}

FN float relu(float v) {
  asm("max.NaN.f32 %0, %0, 0f00000000;" : "+f"(v));
  return v;
}

FN Math finish(Math v, Math addend, Math bias) {
  if (SCALED) v *= (Math)__longlong_as_double(ALPHA);
  if (ADDEND) v += (Math)__longlong_as_double(BETA) * addend;
  if (BIAS) v += bias;
  #if __CUDA_ARCH__ >= 800
  if constexpr (ACTIVATION == 1 && same<Math, f32>) return relu(v);
#endif
  if (ACTIVATION == 1) v = v < 0 ? 0 : v;
#if ACTIVATION == 2
  const Math t = v * ((Math)-1.5957691216057308 + (Math)(-1.5957691216057308 * 0.044715) * v * v);
  v = sizeof(Out) == 2 ? __fdividef(v, 1 + __expf(t)) : v / (1 + exp(t));
#endif
  return v;
}

// sum += a b for a 16x16 and a 16x8 tile. Thread 4g + t gives elements 4t to 4t + 3 of a's rows g and g + 8, and of
// b's column g. That is not the instruction's own order of k, but a sum does not mind as long as a and b agree.
//
// The instruction wants a's four words in neighbouring registers, in another order than they are loaded in. Left to
// itself the compiler moves them anew for every use. Adding a zero that it cannot see has it move them once.
FN Raw<16> fragment(const u32* upper, const u32* lower, i64 rows) {
  const u32 zero = rows >> 62;
  return {{upper[0] + zero, lower[0] + zero, upper[1] + zero, lower[1] + zero}};
}
FN void mma(float* sum, const Raw<16>& a, const u32* b) {
#define SUMS "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
#define MMA(type) asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
    : SUMS : "r"(a.w[0]), "r"(a.w[1]), "r"(a.w[2]), "r"(a.w[3]), "r"(b[0]), "r"(b[1]))
#if __CUDA_ARCH__ >= 800
  if constexpr (same<In, f16>) MMA("f16");
  else MMA("bf16");
#else
  EACH(i, 2) asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                 : SUMS : "r"(a.w[2 * i]), "r"(a.w[2 * i + 1]), "r"(b[i]));
#endif
}
)";

inline bool has_mma(const Target& target, Type type) {
  return is_16_bit(type) && target.capability >= (type == Type::f16 ? 75 : 80);
}

/// The most elements, a power of two up to `limit`, that divides each of `counts`.
inline std::int64_t common_width(std::int64_t limit, std::initializer_list<std::int64_t> counts) {
  std::int64_t bits = limit;
  for (const std::int64_t count : counts) bits |= count;
  return bits & -bits;
}

/// How many elements a vector at `ref` can hold, as far as its address goes.
inline std::int64_t address_width(const Ref& ref, Type type, const Target& target) {
  return std::min<std::int64_t>(ref ? ref.alignment(target.alignment, type) : 16, 16) / width_of(type);
}

constexpr std::int64_t floor_power_of_two(std::int64_t value) {
  std::int64_t power = 1;
  while (2 * power <= value) power *= 2;
  return power;
}

class KernelSource {
 public:
  /// `span` bounds every offset that the kernel forms. Those that fit are kept in 32 bits, which is much faster.
  KernelSource(const char* in, const char* out, const char* math, const Epilogue& epilogue, std::int64_t span)
      : epilogue_(epilogue) {
    const char* index = span >> 30 ? "long long" : "int";
    text_ =
        cat("typedef long long i64; typedef unsigned u32; typedef unsigned short u16; typedef unsigned char u8;\n"
            "typedef int i32; typedef float f32; typedef double f64; struct f16 { u16 bits; }; struct bf16 { u16 "
            "bits; };\n"
            "typedef ",
            in, " In; typedef ", out, " Out; typedef ", math, " Math; typedef ", index, " idx; typedef unsigned ",
            index, " uidx;\n");
    const auto bits = [](double value) { return cat("(i64)", bit_cast<std::uint64_t>(value), "ULL"); };
    define("ALPHA", bits(epilogue.alpha)).define("BETA", bits(epilogue.beta));
    set({{"SCALED", epilogue.alpha != 1},
         {"ADDEND", static_cast<bool>(epilogue.addend)},
         {"BIAS", static_cast<bool>(epilogue.bias)},
         {"ACTIVATION", static_cast<int>(epilogue.activation)}});
  }
  KernelSource(Type in, Type out, const Epilogue& epilogue, std::int64_t span)
      : KernelSource(name_of(in), name_of(out), is_16_bit(out) ? "f32" : name_of(out), epilogue, span) {}

  KernelSource& define(const char* name, const std::string& text) {
    text_ += cat("#define ", name, " ", text, "\n");
    return *this;
  }
  KernelSource& set(std::initializer_list<std::pair<const char*, std::int64_t>> constants) {
    for (const auto& [name, value] : constants) define(name, value < 0 ? cat("(", value, ")") : cat(value));
    return *this;
  }

  [[nodiscard]] Kernel finish(const std::string& body, const Ref& out, const Ref& in, const Ref& second,
                              const std::array<std::int64_t, 3>& grid, std::int64_t threads,
                              std::int64_t shared_bytes = 0) const {
    return {cat(text_, "#define THREADS ", threads, kernel_prelude, body),
            {out, in, second, epilogue_.addend, epilogue_.bias},
            grid,
            threads,
            shared_bytes};
  }

 private:
  Epilogue epilogue_;
  std::string text_;
};

}}}  // namespace cuload::v1::detail

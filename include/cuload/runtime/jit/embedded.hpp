// The kernels' source, for NVRTC. tools/embed_kernels.py writes it from the .cuh files: edit those.
// clang-format off
#pragma once

namespace cuload { inline namespace v1 { namespace detail {

struct KernelFile {
  const char* name;
  const char* text;
};

/// Stands for all of the text in the keys of compiled code.
inline constexpr const char* kernel_files_digest = "7303a2272184f1004e8cb82d86f1df5e";

inline constexpr KernelFile kernel_files[] = {
{"activation.cuh", R"cuda(
#pragma once

#include "cuload/common.cuh"

namespace cuload { namespace kernels {



template <class T>
CULOAD_DEVICE T at_least(T x, int least) {
if constexpr (is_same<T, float>) return max_or_nan(x, least);
return x < least ? least : x;
}
template <class T>
CULOAD_DEVICE T at_most(T x, int most) {
if constexpr (is_same<T, float>) return min_or_nan(x, most);
return x > most ? most : x;
}
template <class T>
CULOAD_DEVICE T if_negative(T x, T then, T otherwise) {
return x < 0 ? then : otherwise;
}
template <class T>
CULOAD_DEVICE T exp_of(T x) {
return exp(x);
}
template <class T>
CULOAD_DEVICE T tanh_of(T x) {
return tanh(x);
}
template <class T>
CULOAD_DEVICE T normal_cdf(T x) {
return T(0.5) * erfc(T(-0.7071067811865476) * x);
}


CULOAD_DEVICE float gated(float x, float t) { return 0.5F * x * tanh_approx(t) + 0.5F * x; }


enum class Activation {
#define CULOAD_ACTIVATION_ROW(name, ...) name,
#include "cuload/activation_rows.cuh"
#undef CULOAD_ACTIVATION_ROW
};

template <Activation Kind>
struct Formulas;

#define CULOAD_ACTIVATION_ROW(name, formula, fast_formula, ...)   \
template <>                                                     \
struct Formulas<Activation::name> {                             \
template <class T>                                            \
static CULOAD_DEVICE T exact(T x, [[maybe_unused]] T slope) { \
formula                                                     \
}                                                             \
template <class T>                                            \
static CULOAD_DEVICE T fast(T x, [[maybe_unused]] T slope) {  \
fast_formula                                                \
}                                                             \
};
#include "cuload/activation_rows.cuh"
#undef CULOAD_ACTIVATION_ROW


template <Activation Kind, bool Fast, class Math>
CULOAD_DEVICE Math activate(Math x, Math slope) {
if constexpr (Fast)
return Formulas<Kind>::fast(x, slope);
else
return Formulas<Kind>::exact(x, slope);
}

}}
)cuda"},
{"activation_rows.cuh", R"cuda(






#ifdef CULOAD_ACTIVATION_ROW
CULOAD_ACTIVATION_ROW(none,
{ return x; },
{ return exact(x, slope); },
is_exact = true;
)

CULOAD_ACTIVATION_ROW(relu,
{ return at_least(x, 0); },
{ return exact(x, slope); },
is_exact = true;
in_cudnn({cudnn::pointwise_relu_fwd});
cudnn_is_precompiled = true;
)
CULOAD_ACTIVATION_ROW(gelu,
{ return x / (1 + exp_of(x * (T(-1.5957691216057308) + T(-1.5957691216057308 * 0.044715) * x * x))); },
{ return gated(x, x * (0.797884561F + 0.0356774081F * (x * x))); },
steepest = 1.13;
reach = 16;
fast_error = 0x1p-11;
cublaslt_epilogue = cublaslt::epilogue_gelu;
in_cudnn({cudnn::pointwise_gelu_approx_tanh_fwd});
)
CULOAD_ACTIVATION_ROW(relu6,
{ return at_most(at_least(x, 0), 6); },
{ return exact(x, slope); },
is_exact = true;
in_cudnn({cudnn::pointwise_relu_fwd});
cudnn_upper_clip = 6;
)
CULOAD_ACTIVATION_ROW(leaky_relu,
{ return if_negative(x, slope * x, x); },
{ return exact(x, slope); },
takes_slope = true;
in_cudnn({cudnn::pointwise_relu_fwd});
)
CULOAD_ACTIVATION_ROW(silu,
{ return x / (1 + exp_of(0 - x)); },
{ return gated(x, 0.5F * x); },
steepest = 1.1;
reach = 16;
fast_error = 0x1p-11;
in_cudnn({cudnn::pointwise_swish_fwd});
)

CULOAD_ACTIVATION_ROW(mish,
{ const T e = exp_of(at_most(x, 20)); const T n = e * (e + 2); return x * (n / (n + 2)); },
{ const float e = exp2_approx(1.44269504F * at_most(x, 20)); const float n = e * (e + 2);
return x * (n * reciprocal_approx(n + 2)); },
steepest = 1.09;
reach = 1;
fast_error = 0x1p-11;
in_cudnn({cudnn::pointwise_softplus_fwd, cudnn::pointwise_tanh_fwd, cudnn::pointwise_mul});
)
CULOAD_ACTIVATION_ROW(hardswish,
{ return x * (at_most(at_least(x + 3, 0), 6) / 6); },
{ return x * at_most(at_least(x * (1.0F / 6) + 0.5F, 0), 1); },
steepest = 1.5;
reach = 3;
)
CULOAD_ACTIVATION_ROW(hardsigmoid,
{ return at_most(at_least(x + 3, 0), 6) / 6; },
{ return at_most(at_least(x * (1.0F / 6) + 0.5F, 0), 1); },
steepest = 1.0 / 6;
reach = 1;
)

CULOAD_ACTIVATION_ROW(sigmoid,
{ return 1 / (1 + exp_of(0 - x)); },
{ return reciprocal_approx(1 + exp2_approx(-1.44269504F * x)); },
steepest = 0.25;
reach = 1;
fast_error = 0x1p-11;
in_cudnn({cudnn::pointwise_sigmoid_fwd});
)
CULOAD_ACTIVATION_ROW(tanh,
{ return tanh_of(x); },
{ return tanh_approx(x); },
fast_error = 0x1p-11;
reach = 1;
in_cudnn({cudnn::pointwise_tanh_fwd});
)

CULOAD_ACTIVATION_ROW(gelu_erf,
{ return x * normal_cdf(x); },
{ const float s = x * x;
return gated(x, x * (0.797869557F + s * (0.0363928071F + s * (-8.82179548e-5F +
s * (-3.66003678e-5F + s * 1.41855256e-6F))))); },
steepest = 1.13;
reach = 16;
fast_error = 0x1p-11;
in_cudnn({cudnn::pointwise_gelu_fwd});
)
#endif
)cuda"},
{"axpy.cuh", R"cuda(
#pragma once

#include "cuload/small_tile.cuh"

namespace cuload { namespace kernels {


template <int BlockM, int BlockN, int Warps, int Vector, int Loads, bool ReadsBOnce>
struct AxpyTile {
static constexpr int block_m = BlockM, block_n = BlockN, warps = Warps, vector = Vector, loads = Loads;
static constexpr bool reads_b_once = ReadsBOnce;
static constexpr int threads = 32 * Warps, n_lanes = BlockN / Vector, k_lanes = threads / n_lanes;

static_assert(BlockN % Vector == 0 && 32 % n_lanes == 0 && threads <= 1024);
};

template <class In, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, 1)
axpy(typename Finish::Out* out, const In* a, const In* b, const Finish epilogue, i64 rows,
const DotSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Math = typename Finish::Math;
__shared__ Math partial[Tile::warps][Tile::block_m * Tile::block_n];
const DotSizes<Index> s = Known::sizes(given);
const BlockTile<Tile::block_m, Tile::block_n, Index> block(s, rows);
const int column = threadIdx.x % Tile::n_lanes * Tile::vector, length = static_cast<int>(s.gemm.k);
a += block.start.a;

b += block.start.b + min(block.first_column + column, s.gemm.n - Tile::vector);
begin<Tile::threads>();
if (block.first_row >= block.rows) return;

Math sums[Tile::block_m][Tile::vector] = {};
#pragma unroll 1
for (int start = threadIdx.x / Tile::n_lanes; start < length; start += Tile::loads * Tile::k_lanes) {
Raw<Tile::vector * sizeof(In)> right[Tile::loads];
Raw<sizeof(In)> left[Tile::loads][Tile::block_m];
FOR_UNROLLED(u, Tile::loads) {
const int k = start + u * Tile::k_lanes;
const bool live = Known::surely_divides(length, Tile::loads * Tile::k_lanes) || k < length;
right[u] = load_if<Tile::vector * sizeof(In), Tile::reads_b_once>(live, b + k * s.gemm.b.row);
FOR_UNROLLED(i, Tile::block_m) {
left[u][i] = load_if<sizeof(In)>(
live, a + (min(block.first_row + i, block.rows - 1) * s.gemm.a.row + k * s.gemm.a.column));
}
}
FOR_UNROLLED(u, Tile::loads)
FOR_UNROLLED(i, Tile::block_m)
FOR_UNROLLED(e, Tile::vector) {
sums[i][e] += get<In>(left[u][i], 0) * get<In>(right[u], e);
}
}
FOR_UNROLLED(i, Tile::block_m)
FOR_UNROLLED(e, Tile::vector) {
#pragma unroll
for (int distance = Tile::n_lanes; distance < 32; distance *= 2)
sums[i][e] += __shfl_xor_sync(~0U, sums[i][e], distance);
if (threadIdx.x % 32 < Tile::n_lanes) partial[threadIdx.x / 32][i * Tile::block_n + column + e] = sums[i][e];
}
block.template write_sum<MatrixRows, Tile::threads>(out, partial, epilogue, s);
}

}}
)cuda"},
{"batched.cuh", R"cuda(

#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {


template <int Height, int Steps, bool BAlongK, bool AInVectors, bool BInVectors>
struct BatchedTile {
static constexpr int height = Height, width = 32, steps = Steps, warps = 4;
static constexpr bool b_along_k = BAlongK, a_in_vectors = AInVectors, b_in_vectors = BInVectors;

static_assert(Height % 16 == 0 && Steps > 0);
};



template <int Count, bool InVectors, class In, class Index>
CULOAD_DEVICE Raw<2 * Count> load_run(const In* from, Index available) {
if constexpr (InVectors) return load_if<2 * Count>(available > 0, from);
Raw<2 * Count> run = {};
FOR_UNROLLED(e, Count) run.words[e / 2] |= load_if<2>(e < available, from + e).words[0] << e % 2 * 16;
return run;
}


template <class Tile, class In, class Index>
CULOAD_DEVICE void load_columns(Raw<16> (&columns)[4], const In* b, Index k, Index column,
const GemmSizes<Index>& g) {
if constexpr (Tile::b_along_k) {
FOR_UNROLLED(j, 4)
columns[j] = load_run<8, Tile::b_in_vectors>(b + min(column + j, g.n - 1) * g.b.column + k, g.k - k);
} else {
Raw<8> rows[8];
FOR_UNROLLED(e, 8)
rows[e] = load_run<4, Tile::b_in_vectors>(b + (k + e) * g.b.row + column, k + e < g.k ? g.n - column : 0);
FOR_UNROLLED(j, 4)
FOR_UNROLLED(w, 4) columns[j].words[w] = get<u16>(rows[2 * w], j) | get<u16>(rows[2 * w + 1], j) << 16;
}
}



template <class In, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(32 * Tile::warps)
batched(typename Finish::Out* out, const In* a, const In* b, const Finish epilogue, i64 rows,
const BatchedSizes<typename Known::Index> given) {
using Index = typename Known::Index;
constexpr int own_rows = Tile::height / 8, vector = 16 / sizeof *out;
const BatchedSizes<Index> s = Known::sizes(given);
const GemmSizes<Index>& g = s.gemm;
const int row_lane = threadIdx.x % 32 / 4, k_lane = threadIdx.x % 4;
const Index warp = static_cast<Index>(blockIdx.x) * Tile::warps + static_cast<int>(threadIdx.x / 32);
const Division<Index> across = divide(warp, s.n_tiles), down = divide(across.quotient, g.m_tiles);
const Index m = g.is_ranged ? static_cast<Index>(rows) : g.m;
const Index first_row = down.remainder * Tile::height, first_column = across.remainder * Tile::width;
const BatchStep<Index> start = batch_start(down.quotient, {g.a.batch, g.b.batch, g.c.batch}, s.batches);
begin<32 * Tile::warps>();
if (warp >= s.warps || first_row >= m) return;

float sums[own_rows / 2][4][4] = {};
#pragma unroll 1
for (Index turn = 0; turn < g.k; turn += 32 * Tile::steps) {
Raw<16> left[Tile::steps][own_rows], right[Tile::steps][4];
FOR_UNROLLED(u, Tile::steps) {
const Index k = turn + 32 * u + 8 * k_lane;

FOR_UNROLLED(i, own_rows)
left[u][i] = load_run<8, Tile::a_in_vectors>(
a + start.a + min(first_row + 8 * i + row_lane, m - 1) * g.a.row + k, g.k - k);
load_columns<Tile>(right[u], b + start.b, k, first_column + 4 * row_lane, g);
}
FOR_UNROLLED(u, Tile::steps)
FOR_UNROLLED(part, 2)
FOR_UNROLLED(i, own_rows / 2) {
const Raw<16> tile = left_fragment(left[u][2 * i].words + 2 * part, left[u][2 * i + 1].words + 2 * part,
hidden_zero(rows));
FOR_UNROLLED(j, 4) mma<In>(sums[i][j], tile, right[u][j].words + 2 * part);
}
}

const Index column = first_column + 8 * k_lane;
FOR_UNROLLED(i, own_rows) {
const Index row = first_row + 8 * i + row_lane, at = start.c + row * g.c.row + column;
if (row >= m || column >= g.n) break;
float values[8], biases[8];
FOR_UNROLLED(e, 8) {
values[e] = sums[i / 2][e % 4][i % 2 * 2 + e / 4];
biases[e] = epilogue.bias_at(g.bias_per_row ? row : min(column + e, g.n - 1));
}
if (s.out_in_vectors) {
FOR_UNROLLED(v, 8 / vector) {
epilogue.template finish<vector>(values + v * vector, biases + v * vector, at + v * vector);
write<vector>(out + at + v * vector, values + v * vector);
}
} else {
FOR_UNROLLED(e, 8) values[e] = epilogue.finish_one(values[e], biases[e], at + e, column + e < g.n);
FOR_UNROLLED(e, 8)
if (column + e < g.n) write<1>(out + at + e, values + e);
}
}
}

}}
)cuda"},
{"common.cuh", R"cuda(


#pragma once

#include "cuload/sizes.cuh"
#include "cuload/types.cuh"

namespace cuload { namespace kernels {

#define FOR_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

using namespace v1::detail::sizes;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using i8 = signed char;


struct e4m3 {
u8 bits;
};
struct e5m2 {
u8 bits;
};

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

template <bool First, class A, class B>
struct Choose {
using Type = A;
};
template <class A, class B>
struct Choose<false, A, B> {
using Type = B;
};


template <class T>
using Number = typename Choose<is_same<T, double> || is_same<T, int> || is_same<T, u32>, T,
typename Choose<is_same<T, u8> || is_same<T, u16>, u32,
typename Choose<is_same<T, i8>, int, float>::Type>::Type>::Type;

template <class Index>
using Unsigned = typename Choose<sizeof(Index) == 4, u32, u64>::Type;



template <class Integer, long long... Values>
struct Shape {
using Index = Integer;
static constexpr bool is_fixed = sizeof...(Values) > 0;

template <class Sizes>
static CULOAD_DEVICE Sizes sizes(const Sizes& given) {
if constexpr (is_fixed)
return Sizes{static_cast<Index>(Values)...};
else
return given;
}


static CULOAD_DEVICE bool surely_divides(Index size, int tile) { return is_fixed && size % tile == 0; }
};

template <int Height, int Width, int StrideDown, int StrideAcross, int DilationDown, int DilationAcross>
struct Filter {
static constexpr int height = Height, width = Width, taps = Height * Width;
static constexpr int stride_down = StrideDown, stride_across = StrideAcross;
static constexpr int dilation_down = DilationDown, dilation_across = DilationAcross;


__host__ __device__ static constexpr int rows_for(int outputs) {
return (outputs - 1) * StrideDown + (Height - 1) * DilationDown + 1;
}
__host__ __device__ static constexpr int columns_for(int outputs) {
return (outputs - 1) * StrideAcross + (Width - 1) * DilationAcross + 1;
}
};

template <class Index>
struct Division {
Index quotient, remainder;
};


template <class Index, class Dividend>
CULOAD_DEVICE Division<Index> divide(Dividend dividend, const Divisor<Index>& by) {
const auto n = static_cast<Unsigned<Index>>(dividend);
Unsigned<Index> quotient;
if constexpr (sizeof(Index) == 4)
quotient = (__umulhi(n, static_cast<u32>(by.multiplier)) + n) >> by.shift;
else
quotient = n / static_cast<u64>(by.value);
return {static_cast<Index>(quotient), static_cast<Index>(n - quotient * by.value)};
}


template <class Index>
CULOAD_DEVICE BatchStep<Index> batch_start(Index index, const BatchStep<Index>& step, const BatchSizes<Index>& s) {
if (s.axis_count == 0) return {index * step.a, index * step.b, index * step.c};
BatchStep<Index> at = {};
FOR_UNROLLED(i, max_batch_axes) {
if (i == s.axis_count) break;
const Division<Index> split = divide(index, s.axes[i].size);
at.a += split.remainder * s.axes[i].step.a;
at.b += split.remainder * s.axes[i].step.b;
at.c += split.remainder * s.axes[i].step.c;
index = split.quotient;
}
return at;
}


template <class Index, class Limit>
CULOAD_DEVICE bool is_below(Index value, Limit limit) {
return static_cast<Unsigned<decltype(value + limit)>>(value) <
static_cast<Unsigned<decltype(value + limit)>>(limit);
}


template <int Threads>
CULOAD_DEVICE void begin() {
#if __CUDACC_VER_MAJOR__ >= 12
__builtin_assume(threadIdx.x < Threads);
#endif
wait_for_previous_kernel();
let_next_kernel_start();
}


template <int Bytes>
struct Raw {
u32 words[(Bytes + 3) / 4];
};


template <int Bytes, bool ReadOnce = false>
CULOAD_DEVICE Raw<Bytes> load(const void* from) {
Raw<Bytes> raw;
if constexpr (Bytes >= 16) {
FOR_UNROLLED(i, Bytes / 16) {
const uint4* piece = static_cast<const uint4*>(from) + i;
const uint4 v = ReadOnce ? load_streaming(piece) : *piece;
raw.words[4 * i] = v.x, raw.words[4 * i + 1] = v.y, raw.words[4 * i + 2] = v.z, raw.words[4 * i + 3] = v.w;
}
} else if constexpr (Bytes == 8) {
const uint2 v = *static_cast<const uint2*>(from);
raw.words[0] = v.x, raw.words[1] = v.y;
} else {
raw.words[0] =
*static_cast<const typename Choose<Bytes == 4, u32, typename Choose<Bytes == 2, u16, u8>::Type>::Type*>(
from);
}
return raw;
}


template <int Bytes, bool ReadOnce = false>
CULOAD_DEVICE Raw<Bytes> load_if(bool wanted, const void* from) {
Raw<Bytes> raw = {};
if (wanted) raw = load<Bytes, ReadOnce>(from);
return raw;
}

template <int Bytes>
CULOAD_DEVICE void store(void* to, const Raw<Bytes>& raw) {
static_assert(Bytes <= 16);
if constexpr (Bytes == 16)
*static_cast<uint4*>(to) = uint4{raw.words[0], raw.words[1], raw.words[2], raw.words[3]};
else if constexpr (Bytes == 8)
*static_cast<uint2*>(to) = uint2{raw.words[0], raw.words[1]};
else if constexpr (Bytes == 4)
*static_cast<u32*>(to) = raw.words[0];
else if constexpr (Bytes == 2)
*static_cast<u16*>(to) = static_cast<u16>(raw.words[0]);
else
*static_cast<u8*>(to) = static_cast<u8>(raw.words[0]);
}


CULOAD_DEVICE float e4m3_to_float(u32 bits) {
return (bits & 0x7F) == 0x7F ? __uint_as_float(0x7FFFFFFF)
: 256 * half_to_float((bits & 0x80) << 8 | (bits & 0x7F) << 7, false);
}


template <class T, int Bytes>
CULOAD_DEVICE Number<T> get(const Raw<Bytes>& raw, int i) {
const u32 word = raw.words[i * sizeof(T) / 4];
if constexpr (is_same<T, half>)
return half_to_float(word, i % 2);
else if constexpr (is_same<T, bfloat16>)
return __uint_as_float(i % 2 ? word & 0xFFFF0000U : word << 16);
else if constexpr (is_same<T, float>)
return __uint_as_float(word);
else if constexpr (is_same<T, double>)
return __hiloint2double(static_cast<int>(raw.words[2 * i + 1]), static_cast<int>(word));
else if constexpr (is_same<T, e4m3>)
return e4m3_to_float(word >> i % 4 * 8);
else if constexpr (is_same<T, e5m2>)
return half_to_float((word >> i % 4 * 8 & 0xFF) << 8, false);
else if constexpr (is_same<T, i8>)
return static_cast<i8>(word >> i % 4 * 8);
else if constexpr (sizeof(T) == 4)
return static_cast<T>(word);
else
return word >> (i * sizeof(T) % 4 * 8) & ((1U << 8 * sizeof(T)) - 1);
}

template <class T>
CULOAD_DEVICE Number<T> read(const T* from) {
return get<T>(load<sizeof(T)>(from), 0);
}


template <int Count, class T>
CULOAD_DEVICE void read(Number<T>* values, const T* from) {
const auto raw = load<Count * sizeof(T)>(from);
FOR_UNROLLED(i, Count) values[i] = get<T>(raw, i);
}

template <class T>
CULOAD_DEVICE u32 pack_two(float low, float high) {
return is_same<T, half> ? pack_halves(low, high) : pack_bfloat16s(low, high);
}


template <int Count, class T>
CULOAD_DEVICE Raw<Count * sizeof(T)> rounded(const Number<T>* values) {
Raw<Count * sizeof(T)> raw = {};
FOR_UNROLLED(i, Count) {
if constexpr (is_same<T, half> || is_same<T, bfloat16>) {
if (i % 2 == 0) raw.words[i / 2] = pack_two<T>(values[i], values[Count > 1 ? i + 1 : i]);
} else if constexpr (is_same<T, float>) {
raw.words[i] = __float_as_uint(values[i]);
} else if constexpr (is_same<T, double>) {
raw.words[2 * i] = __double2loint(values[i]), raw.words[2 * i + 1] = __double2hiint(values[i]);
} else {
raw.words[i * sizeof(T) / 4] |= static_cast<u32>(values[i]) << (i * sizeof(T) % 4 * 8);
}
}
return raw;
}

template <int Count, class T>
CULOAD_DEVICE void write(T* to, const Number<T>* values) {
store(to, rounded<Count, T>(values));
}






CULOAD_DEVICE Raw<16> left_fragment(const u32* upper, const u32* lower, u32 hidden_zero) {
return {{upper[0] + hidden_zero, lower[0] + hidden_zero, upper[1] + hidden_zero, lower[1] + hidden_zero}};
}
CULOAD_DEVICE u32 hidden_zero(i64 rows) { return static_cast<u32>(rows >> 62); }


template <class In>
CULOAD_DEVICE void mma(float* sums, const Raw<16>& left, const u32* right) {
static_assert(is_same<In, half> || is_same<In, bfloat16> || is_same<In, float>);
if constexpr (is_same<In, half>)
mma_halves(sums, left.words, right);
else if constexpr (is_same<In, float>)
mma_tf32(sums, left.words, right);
else
mma_bfloat16s(sums, left.words, right);
}

template <class In>
CULOAD_DEVICE void mma_half_step(float* sums, const u32* left, u32 right) {
if constexpr (is_same<In, half>)
mma_half_step_halves(sums, left, right);
else
mma_half_step_bfloat16s(sums, left, right);
}

}}
)cuda"},
{"depthwise.cuh", R"cuda(

#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {




template <int Height, int Width, int Vector, int MostLanes>
struct DepthwiseTile {
static constexpr int height = Height, width = Width, vector = Vector, most_lanes = MostLanes;
static constexpr bool channels_last = MostLanes > 0;
static constexpr int threads = channels_last ? 256 : 128, blocks = channels_last ? 2 : 4;

static constexpr int pitch = MostLanes * Vector + 4;

static_assert(channels_last || Vector == 1);
};


template <class Taps, class Tile, class Known, class In, class Finish, class Index>
CULOAD_DEVICE void depthwise_tile(Index image, Index top, Index left, Index channel, const float* staged, In* out,
const In* in, const In* filters, const Finish& epilogue,
const ConvSizes<Index>& s) {
constexpr int bytes = Tile::vector * sizeof(In), rows = Taps::rows_for(Tile::height),
columns = Taps::columns_for(Tile::width);
const auto y0 = static_cast<int>(top * Taps::stride_down - s.pad_top),
x0 = static_cast<int>(left * Taps::stride_across - s.pad_left);

in += image * s.x.outer + y0 * s.x.row + x0 * s.x.column +
(Tile::vector > 1 ? channel : divide(channel, s.group_outputs).quotient * s.x.channel);
float sums[Tile::height][Tile::width][Tile::vector] = {};
#pragma unroll(Tile::height == 1 && Taps::taps > 25 ? 1 : rows)
for (int row = 0; row < rows; row += Tile::height == 1 ? Taps::dilation_down : 1) {
Raw<bytes> inputs[columns];
FOR_UNROLLED(i, columns)
inputs[i] = load_if<bytes>(is_below(y0 + row, s.in_height) && is_below(x0 + i, s.in_width),
in + row * s.x.row + i * s.x.column);
FOR_UNROLLED(y, Tile::height) {
const int reach = row - y * Taps::stride_down, r = reach / Taps::dilation_down;
if (reach < 0 || reach % Taps::dilation_down || r >= Taps::height) continue;
FOR_UNROLLED(t, Taps::width) {
float weights[Tile::vector];
if constexpr (Tile::channels_last)
read<Tile::vector>(weights, staged + (r * Taps::width + t) * Tile::pitch);
else
weights[0] = read(filters + channel * s.w.outer + r * s.w.row + t * s.w.column);
FOR_UNROLLED(x, Tile::width)
FOR_UNROLLED(e, Tile::vector) {
sums[y][x][e] += weights[e] * get<In>(inputs[x * Taps::stride_across + t * Taps::dilation_across], e);
}
}
}
}
const Index corner = image * s.y.outer + (Tile::channels_last ? channel : channel * s.y.channel) + top * s.y.row +
left * s.y.column;
float biases[Tile::vector];
epilogue.template read_biases<Tile::vector>(biases, channel);
FOR_UNROLLED(y, Tile::height)
FOR_UNROLLED(x, Tile::width) {
const bool exists =
(!y || Known::surely_divides(s.out_height.value, Tile::height) || top + y < s.out_height.value) &&
(!x || Known::surely_divides(s.out_width.value, Tile::width) || left + x < s.out_width.value);
const Index at = corner + y * s.y.row + x * s.y.column;
epilogue.template finish<Tile::vector>(sums[y][x], biases, at, exists);
if (exists) write<Tile::vector>(out + at, sums[y][x]);
}
}

template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
depthwise(In* out, const In* in, const In* filters, const Finish epilogue, i64,
const TiledConvSizes<typename Known::Index> given) {
using Index = typename Known::Index;
const TiledConvSizes<Index> tiled = Known::sizes(given);
const ConvSizes<Index>& s = tiled.conv;
const Index planes_tiles = tiled.tiles_down.value * tiled.tiles_across.value;
begin<Tile::threads>();
if constexpr (Tile::channels_last) {
__shared__ __align__(16) float staged[Taps::taps * Tile::pitch];
const int lanes = static_cast<int>(tiled.lanes.value), block_channels = lanes * Tile::vector;
const int threads = Known::is_fixed ? Tile::threads / lanes * lanes : blockDim.x;
const Index first_channel = static_cast<Index>(blockIdx.y) * block_channels;

constexpr int parts = Taps::taps > 9 ? Taps::height : 1, part_taps = Taps::taps / parts;
constexpr int most_turns =
(parts * Tile::most_lanes * Tile::vector - 1) / (Tile::threads - Tile::most_lanes) + 1;
#pragma unroll(part_taps > 9 ? 1 : 2)
for (int turn = 0; turn < most_turns; ++turn) {
const u32 i = turn * threads + threadIdx.x;
const int part = i % parts, own = i / parts;
const Index first_tap = (first_channel + own) * s.w.outer + part * s.w.row;
Raw<sizeof(In)> weights[part_taps];
FOR_UNROLLED(t, part_taps)
weights[t] =
load_if<sizeof(In)>(own < block_channels && first_channel + own < s.out_channels,
filters + (first_tap + t / Taps::width * s.w.row + t % Taps::width * s.w.column));
FOR_UNROLLED(t, part_taps)
if (own < block_channels) staged[(part * part_taps + t) * Tile::pitch + own] = get<In>(weights[t], 0);
}
__syncthreads();
const Division<Index> thread = divide(threadIdx.x, tiled.lanes);
const Index channel = first_channel + thread.remainder * Tile::vector,
block_tiles = divide(threads, tiled.lanes).quotient;
if (channel >= s.out_channels) return;

#pragma unroll 1
for (Index tile = blockIdx.x * block_tiles + thread.quotient; tile < s.images * planes_tiles;
tile += gridDim.x * block_tiles) {
if (Taps::taps > 9) forget_loads();
const Division<Index> x = divide(tile, tiled.tiles_across), y = divide(x.quotient, tiled.tiles_down);
depthwise_tile<Taps, Tile, Known>(y.quotient, y.remainder * Tile::height, x.remainder * Tile::width, channel,
staged + thread.remainder * Tile::vector, out, in, filters, epilogue, s);
}
} else {
const Division<Index> x =
divide(static_cast<Unsigned<Index>>(blockIdx.x) * Tile::threads + threadIdx.x, tiled.tiles_across);
const Division<Index> y = divide(x.quotient, tiled.tiles_down), plane = divide(y.quotient, tiled.lanes);
if (plane.quotient < s.images)
depthwise_tile<Taps, Tile, Known>(plane.quotient, y.remainder * Tile::height, x.remainder * Tile::width,
plane.remainder, nullptr, out, in, filters, epilogue, s);
}
}

}}
)cuda"},
{"depthwise_banded.cuh", R"cuda(








#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/strip_sizes.cuh"

namespace cuload { namespace kernels {


template <class Taps, int Height, int Octets, int Blocks>
struct BandedTile {
static constexpr int height = Height, octets = Octets, threads = 128 * Octets, blocks = Blocks;

static constexpr int rows = Taps::rows_for(Height), quads = (Taps::columns_for(4) + 3) / 4;

static constexpr int pair_pitch = 4 * rows, octet_pitch = ((rows * Octets + 1) / 2 | 1) * 32 / Octets,
slot_pitch = Octets * octet_pitch + 4;

static_assert(Octets == 2 || Octets == 4);
};


template <class Taps, class Tile, class Index>
struct BandedColumn {
Index image;

int top, left, along;

CULOAD_DEVICE BandedColumn(Index tile, int slot, int column, const BandedSizes<Index>& b) {
const Division<Index> quad = divide(slot, b.block_segments),
y = divide(tile * b.block_segments.value + quad.remainder, b.segments_down),
x = divide(y.quotient, b.segments_across);
image = x.quotient;
top = static_cast<int>(y.remainder) * Tile::height;
left = static_cast<int>(x.remainder * b.quads) * 4;
along = static_cast<int>(quad.quotient) * 4 + column;
}


CULOAD_DEVICE int rows_left(const BandedSizes<Index>& b) const {
const bool exists = image < b.conv.images && along < 4 * b.quads && left + along < b.conv.out_width.value;
return exists ? static_cast<int>(b.conv.out_height.value) - top : 0;
}

CULOAD_DEVICE Index out_at(const ConvSizes<Index>& s) const {
return image * s.y.outer + top * s.y.row + (left + along) * s.y.column;
}


template <class In>
CULOAD_DEVICE void fetch(Raw<16>* to, const In* in, Index channel, const BandedSizes<Index>& b) const {
const ConvSizes<Index>& s = b.conv;
const auto y = static_cast<int>(top * Taps::stride_down - s.pad_top),
x = static_cast<int>(left * Taps::stride_across - s.pad_left + along);
const bool exists = image < s.images && channel < s.out_channels && is_below(x, s.in_width) &&
along < Taps::columns_for(4 * static_cast<int>(b.quads));
const Index height = exists ? s.in_height : 0;
in += image * s.x.outer + y * s.x.row + x * s.x.column + channel;
FOR_UNROLLED(row, Tile::rows) to[row] = load_if<16>(is_below(y + row, height), in + row * s.x.row);
}
};



template <class Taps, class Tile>
CULOAD_DEVICE void read_bands(u32 (&bands)[Taps::height][Tile::quads], const u16* pair) {
const int lane = threadIdx.x % 32, second = lane / 4 % 2;
FOR_UNROLLED(quad, Tile::quads) {
const int reach = 4 * quad + lane % 4 - lane / 8 * Taps::stride_across;
const bool is_tap = is_below(reach, Taps::columns_for(1)) && reach % Taps::dilation_across == 0;
const u16* const tap = pair + second * Taps::taps + (is_tap ? reach / Taps::dilation_across : 0);
const u32 into_its_half = is_tap ? 1U << 16 * second : 0;
FOR_UNROLLED(r, Taps::height) bands[r][quad] = tap[r * Taps::width] * into_its_half;
}
}


template <class In, class Taps, class Tile, class Index>
CULOAD_DEVICE void multiply_bands(float (&sums)[Tile::height][4], const u32* plane,
const u32 (&bands)[Taps::height][Tile::quads], const BandedSizes<Index>& b) {
const int segments = static_cast<int>(b.block_segments.value), next_quad = segments * Tile::slot_pitch;
const int place = min(static_cast<int>(threadIdx.x % 16), segments * static_cast<int>(b.quads) - 1);
plane += place * Tile::slot_pitch +
static_cast<int>(divide(place, b.block_segments).quotient) * (Taps::stride_across - 1) * next_quad;
FOR_UNROLLED(row, Tile::rows)
FOR_UNROLLED(step, (Tile::quads + 1) / 2) {
const bool is_whole = 2 * step + 1 < Tile::quads;
const u32* const from = plane + (2 * step + (is_whole ? threadIdx.x / 16 % 2 : 0)) * next_quad + 4 * row;
Raw<16> left;
if (is_whole)
load_four_matrices(left.words, from);
else
load_two_matrices(left.words, from);
FOR_UNROLLED(r, Taps::height) {
const int reach = row - r * Taps::dilation_down, y = reach / Taps::stride_down;
if (reach < 0 || reach % Taps::stride_down || y >= Tile::height) continue;
if (is_whole)
mma<In>(sums[y], left, bands[r] + 2 * step);
else
mma_half_step<In>(sums[y], left.words, bands[r][2 * step]);
}
}
}


template <class Taps, class In, class Index>
CULOAD_DEVICE float plain_sum(const In* in, const In* filter, int y, int x, const ConvSizes<Index>& s) {
float sum = 0;
#pragma unroll 1
for (int tap = 0; tap < Taps::taps; ++tap) {
const int r = tap / Taps::width, t = tap % Taps::width;
const Index row = y * Taps::stride_down + r * Taps::dilation_down - s.pad_top,
column = x * Taps::stride_across + t * Taps::dilation_across - s.pad_left;
if (is_below(row, s.in_height) && is_below(column, s.in_width))
sum += read(in + (row * s.x.row + column * s.x.column)) * read(filter + tap);
}
return sum;
}


template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
depthwise_banded(In* out, const In* in, const In* filters, const Finish epilogue, i64,
const BandedSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Column = BandedColumn<Taps, Tile, Index>;
static_assert(!Finish::is_scaled, "the sums start from the bias");
static_assert(Tile::octets * Taps::taps <= Tile::threads);
const BandedSizes<Index> b = Known::sizes(given);
const ConvSizes<Index>& s = b.conv;
const Division<Index> block = divide(blockIdx.x, b.channel_blocks);
u16* const staged = reinterpret_cast<u16*>(dynamic_shared_memory());
u32* const shared = reinterpret_cast<u32*>(staged + 8 * Tile::octets * Taps::taps);

const int octet = threadIdx.x % Tile::octets, column = threadIdx.x / Tile::octets % 4,
slot = threadIdx.x / Tile::octets / 4;
u32* const moved = shared + slot * Tile::slot_pitch + octet * Tile::octet_pitch + column;
const Index moved_channel = (block.remainder * Tile::octets + octet) * 8;

const int warp = threadIdx.x / 32, first_place = threadIdx.x % 32 / 4, own_column = threadIdx.x % 4;
u32* const plane = shared + warp / 4 * Tile::octet_pitch + warp % 4 * Tile::pair_pitch;
u32* const results = plane + first_place * Tile::slot_pitch + own_column;
const Index first_channel = block.remainder * Tile::octets * 8, channel = first_channel + 2 * warp;
const bool has_channel = channel < s.out_channels;
const Index tile = block.quotient;
const Column own(tile, slot, column, b);

const int weight = 8 * (Tile::threads - 1 - static_cast<int>(threadIdx.x));
const bool has_weights = weight < min(s.out_channels - first_channel, Index(8 * Tile::octets)) * Taps::taps;
begin<Tile::threads>();

const Raw<16> weights = load_if<16>(has_weights, filters + (first_channel * Taps::taps + weight));
float biases[2];
epilogue.template read_biases<2>(biases, has_channel ? channel : 0);
if (slot < b.slots) {
Raw<16> inputs[Tile::rows];
own.fetch(inputs, in, moved_channel, b);
FOR_UNROLLED(row, Tile::rows)
FOR_UNROLLED(pair, 4) moved[pair * Tile::pair_pitch + 4 * row] = inputs[row].words[pair];
}
if (has_weights) store(staged + weight, weights);
__syncthreads();

float zero_if_finite = 0;
if (has_channel) {
u32 bands[Taps::height][Tile::quads];
read_bands<Taps, Tile>(bands, staged + 2 * warp * Taps::taps);
float sums[Tile::height][4];
FOR_UNROLLED(y, Tile::height)
FOR_UNROLLED(e, 4) sums[y][e] = biases[e % 2];
multiply_bands<In, Taps, Tile>(sums, plane, bands, b);

__syncwarp();
const float no_biases[2] = {-0.0F, -0.0F};
FOR_UNROLLED(i, 2) {
const Column place(tile, first_place + 8 * i, own_column, b);
FOR_UNROLLED(y, Tile::height) {
float* const two = sums[y] + 2 * i;
zero_if_finite += 0 * two[0];
epilogue.template finish<2>(two, no_biases, place.out_at(s) + y * s.y.row + channel,
y < place.rows_left(b));
results[8 * i * Tile::slot_pitch + 4 * y] = pack_two<In>(two[0], two[1]);
}
}
}

if (zero_if_finite != 0) {
#pragma unroll 1
for (int i = 0; i < 4 * Tile::height; ++i) {
const int second = i % 2, lower = i / 2 % 2 * 8, y = i / 4;
const Column place(tile, first_place + lower, own_column, b);
if (y >= place.rows_left(b)) continue;
const Index c = channel + second;
const float sum = plain_sum<Taps>(in + (place.image * s.x.outer + c), filters + c * Taps::taps, place.top + y,
place.left + place.along, s);
const float value = epilogue.finish_one(sum, epilogue.bias_at(c), place.out_at(s) + y * s.y.row + c);
u32& word = results[lower * Tile::slot_pitch + 4 * y];
word = second ? word | pack_two<In>(0, value) : pack_two<In>(value, 0);
}
}
__syncthreads();

const int rows = moved_channel < s.out_channels ? own.rows_left(b) : 0;
if (rows <= 0) return;
const Index corner = own.out_at(s) + moved_channel;
FOR_UNROLLED(y, Tile::height) {
Raw<16> eight;
FOR_UNROLLED(pair, 4) eight.words[pair] = moved[pair * Tile::pair_pitch + 4 * y];
if (y < rows) store(out + (corner + y * s.y.row), eight);
}
}

}}
)cuda"},
{"depthwise_planar.cuh", R"cuda(

#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {


template <int Height, int Vector, int PadLeft, int Margin>
struct PlanarTile {
static constexpr int height = Height, vector = Vector, pad_left = PadLeft, margin = Margin, threads = 128;
};


template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, 4)
depthwise_planar(In* out, const In* in, const In* filters, const Finish epilogue, i64,
const TiledConvSizes<typename Known::Index> given) {
using Index = typename Known::Index;
constexpr int loaded = Tile::vector * Taps::stride_across, bytes = loaded * sizeof(In);
constexpr int rows = Taps::rows_for(Tile::height), columns = Taps::columns_for(Tile::vector);
const TiledConvSizes<Index> tiled = Known::sizes(given);
const ConvSizes<Index>& s = tiled.conv;
const int lane = threadIdx.x % 32;
const Index warp = static_cast<Index>(blockIdx.x) * (Tile::threads / 32) + threadIdx.x / 32;
const Index index = warp * (32 - 2 * Tile::margin) + lane - Tile::margin;
const Division<Index> x = divide(index < 0 ? 0 : index, tiled.tiles_across);
const Division<Index> y = divide(x.quotient, tiled.tiles_down), plane = divide(y.quotient, tiled.lanes);
const bool exists = plane.quotient < s.images,
writes = exists && is_below(lane - Tile::margin, 32 - 2 * Tile::margin);
const Index image = exists ? plane.quotient : 0, channel = plane.remainder, top = y.remainder * Tile::height;
const auto first_row = static_cast<int>(top * Taps::stride_down - s.pad_top);
in += image * s.x.outer + channel * s.x.channel + first_row * s.x.row + x.remainder * loaded;
begin<Tile::threads>();
Raw<bytes> own[rows];
FOR_UNROLLED(row, rows) own[row] = load_if<bytes>(is_below(first_row + row, s.in_height), in + row * s.x.row);
float weights[Taps::taps];
FOR_UNROLLED(tap, Taps::taps) weights[tap] = read(filters + channel * Taps::taps + tap);
float biases[Tile::vector];
FOR_UNROLLED(i, Tile::vector) biases[i] = i ? biases[0] : epilogue.bias_at(channel);

float sums[Tile::height][Tile::vector] = {};
FOR_UNROLLED(row, rows) {
float inputs[columns];
Raw<bytes> beside = {};
FOR_UNROLLED(i, columns) {
const int at = i - Tile::pad_left + Tile::margin * loaded, lanes = at / loaded - Tile::margin,
e = at % loaded;
const int word = e * sizeof(In) / 4;
if (lanes && (i == 0 || e * sizeof(In) % 4 == 0)) {
const u32 bits = __shfl_sync(~0U, own[row].words[word], (lane + lanes) & 31);
beside.words[word] = is_below(x.remainder + lanes, tiled.tiles_across.value) ? bits : 0;
}
inputs[i] = lanes ? get<In>(beside, e) : get<In>(own[row], e);
}
FOR_UNROLLED(r, Taps::height) {
const int reach = row - r * Taps::dilation_down, down = reach / Taps::stride_down;
if (reach < 0 || reach % Taps::stride_down || down >= Tile::height) continue;
FOR_UNROLLED(t, Taps::width)
FOR_UNROLLED(i, Tile::vector) {
sums[down][i] +=
weights[r * Taps::width + t] * inputs[i * Taps::stride_across + t * Taps::dilation_across];
}
}
}
const Index corner = image * s.y.outer + channel * s.y.channel + top * s.y.row + x.remainder * Tile::vector;
FOR_UNROLLED(down, Tile::height) {
const bool wanted = writes && top + down < s.out_height.value;
epilogue.template finish<Tile::vector>(sums[down], biases, corner + down * s.y.row, wanted);
if (wanted) write<Tile::vector>(out + (corner + down * s.y.row), sums[down]);
}
}

}}
)cuda"},
{"dot.cuh", R"cuda(

#pragma once

#include "cuload/small_tile.cuh"

namespace cuload { namespace kernels {




template <bool OnTensorCores, int WarpM, int WarpN, int BlockM, int BlockN, int Parts, int Vector, int Loads,
int Unroll, bool ReadsBOnce, bool StreamsB>
struct DotTile {
static constexpr bool on_tensor_cores = OnTensorCores, reads_b_once = ReadsBOnce, streams_b = StreamsB;
static constexpr int warp_m = WarpM, warp_n = WarpN, block_m = BlockM, block_n = BlockN;
static constexpr int parts = Parts, vector = Vector, loads = Loads, unroll = Unroll;
static constexpr int threads = 32 * Parts * (BlockM / WarpM) * (BlockN / WarpN);

static constexpr int blocks = StreamsB ? 512 / threads : 1;

static constexpr int k_lanes = OnTensorCores ? 4 : 32, row_lanes = 32 / k_lanes;

static constexpr int row_blocks = (WarpM + 8) / 16;
static constexpr int own_sums = OnTensorCores ? row_blocks * WarpN / 2 : WarpM * WarpN;

static_assert(BlockM % WarpM == 0 && BlockN % WarpN == 0 && threads <= 1024);
static_assert(!OnTensorCores || ((WarpM == 8 || WarpM % 16 == 0) && WarpN % 8 == 0 && Vector == 8));
static_assert((own_sums & (own_sums - 1)) == 0 || OnTensorCores, "sums are folded by halves");
};



template <int Count, int Distance, class Math>
CULOAD_DEVICE int fold(Math* values, int lane) {
if constexpr (Distance == 0) {
return 0;
} else if constexpr (Count == 1) {
values[0] += __shfl_xor_sync(~0U, values[0], Distance);
return fold<1, Distance / 2>(values, lane);
} else {
const bool upper = lane & Distance;
FOR_UNROLLED(i, Count / 2) {
const Math kept = upper ? values[i + Count / 2] : values[i], sent = upper ? values[i] : values[i + Count / 2];
values[i] = kept + __shfl_xor_sync(~0U, sent, Distance);
}
return (upper ? Count / 2 : 0) + fold<Count / 2, Distance / 2>(values, lane);
}
}

template <class In, class Tile, class Rows, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
dot(typename Finish::Out* out, const In* a, const In* b, const Finish epilogue, i64 rows,
const DotSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Math = typename Finish::Math;
constexpr int a_count = Tile::warp_m / Tile::row_lanes, b_count = Tile::warp_n / Tile::row_lanes;
constexpr int bytes = Tile::vector * sizeof(In), stretch = Tile::loads * Tile::k_lanes * Tile::vector;
__shared__ Math partial[Tile::parts][Tile::block_m * Tile::block_n];
const DotSizes<Index> s = Known::sizes(given);
const BlockTile<Tile::block_m, Tile::block_n, Index> block(s, rows);
const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, row_lane = lane / Tile::k_lanes,
part = warp % Tile::parts;
const int own_m = warp / Tile::parts / (Tile::block_n / Tile::warp_n) * Tile::warp_m;
const int own_n = warp / Tile::parts % (Tile::block_n / Tile::warp_n) * Tile::warp_n;


typename Rows::template Row<Index> a_rows[a_count];
const In* b_rows[b_count];
a += block.start.a;
FOR_UNROLLED(i, a_count)
a_rows[i] = Rows::row(min(block.first_row + own_m + i * Tile::row_lanes + row_lane, block.rows - 1), s);
FOR_UNROLLED(j, b_count) {
const Index column = min(block.first_column + own_n + j * Tile::row_lanes + row_lane, s.gemm.n - 1);
b_rows[j] = b + block.start.b + column * s.gemm.b.column;
}
begin<Tile::threads>();
if (block.first_row >= block.rows) return;

Math sums[Tile::own_sums] = {};
const int length = static_cast<int>(s.gemm.k),
turns = (length + Tile::parts * stretch - 1) / (Tile::parts * stretch);
#pragma unroll(Tile::unroll)
for (int turn = 0; turn < turns; ++turn) {
Raw<bytes> left[Tile::loads][a_count], right[Tile::loads][b_count];
const auto load_piece = [&](int u, bool of_b, bool of_a) {
const int k =
(turn * Tile::parts + part) * stretch + (u * Tile::k_lanes + lane % Tile::k_lanes) * Tile::vector;
const bool live = Known::surely_divides(length, Tile::parts * stretch) || k < length;
if (of_b)
FOR_UNROLLED(j, b_count) right[u][j] = load_if<bytes, Tile::reads_b_once>(live, b_rows[j] + k);
if (of_a)
FOR_UNROLLED(i, a_count)
left[u][i] = load_if<bytes>(live && a_rows[i].holds(k, s), a + a_rows[i].offset(k, s));
};
if constexpr (Tile::streams_b) {


FOR_UNROLLED(u, Tile::loads) load_piece(u, true, false);
__syncwarp();
}
FOR_UNROLLED(u, Tile::loads) load_piece(u, !Tile::streams_b, true);
FOR_UNROLLED(u, Tile::loads) {
if constexpr (Tile::on_tensor_cores) {
FOR_UNROLLED(step, 2)
FOR_UNROLLED(i, Tile::row_blocks) {
const Raw<16> tile = left_fragment(left[u][2 * i].words + 2 * step,
left[u][(2 * i + 1) % a_count].words + 2 * step, hidden_zero(rows));
FOR_UNROLLED(j, b_count) mma<In>(sums + 4 * (i * b_count + j), tile, right[u][j].words + 2 * step);
}
} else {
FOR_UNROLLED(e, Tile::vector)
FOR_UNROLLED(i, a_count)
FOR_UNROLLED(j, b_count) {
sums[i * Tile::warp_n + j] += get<In>(left[u][i], e) * get<In>(right[u][j], e);
}
}
}
}

Math* const own = partial[part] + own_m * Tile::block_n + own_n;
if constexpr (Tile::on_tensor_cores) {
FOR_UNROLLED(i, Tile::row_blocks)
FOR_UNROLLED(j, b_count)
FOR_UNROLLED(e, Tile::warp_m == 8 ? 2 : 4) {
own[(16 * i + e / 2 * 8 + row_lane) * Tile::block_n + 8 * j + lane % 4 * 2 + e % 2] =
sums[4 * (i * b_count + j) + e];
}
} else {
const int first = fold<Tile::own_sums, 16>(sums, lane);
if (lane % (Tile::own_sums < 32 ? 32 / Tile::own_sums : 1) == 0) {
FOR_UNROLLED(e, (Tile::own_sums + 31) / 32)
own[(first + e) / Tile::warp_n * Tile::block_n + (first + e) % Tile::warp_n] = sums[e];
}
}
block.template write_sum<Rows, Tile::threads>(out, partial, epilogue, s);
}

}}
)cuda"},
{"epilogue.cuh", R"cuda(
#pragma once

#include "cuload/activation.cuh"

namespace cuload { namespace kernels {


template <class Output, bool Scaled, bool HasAddend, bool HasBias, Activation Kind, bool HasScales = false,
bool HasResidual = false, bool ResidualIsLate = false>
struct Epilogue {
using Out = Output;
using Math = Number<Out>;
static constexpr bool has_addend = HasAddend, has_bias = HasBias, is_scaled = Scaled, has_residual = HasResidual;


const Out* addend;
const Out* bias;
double alpha, beta;

const float *first_scale, *second_scale;

const Out* residual;
double slope;


template <class Index>
CULOAD_DEVICE Math bias_at(Index at) const {
if constexpr (HasBias) return read(bias + at);
return Math(-0.0);
}

template <int Count, class Index>
CULOAD_DEVICE void read_biases(Math* biases, Index at) const {
if constexpr (HasBias)
read<Count>(biases, bias + at);
else
FOR_UNROLLED(i, Count) biases[i] = Math(-0.0);
}


CULOAD_DEVICE Math apply(Math sum, Math its_bias, Math its_addend, Math its_residual) const {
if constexpr (HasScales) sum *= *first_scale * *second_scale;
if constexpr (Scaled) sum *= static_cast<Math>(alpha);
if constexpr (HasAddend) sum += static_cast<Math>(beta) * its_addend;
if constexpr (HasBias) sum += its_bias;
if constexpr (HasResidual && !ResidualIsLate) sum += its_residual;
if constexpr (Kind != Activation::none) sum = activate<Kind, sizeof(Out) == 2>(sum, static_cast<Math>(slope));
if constexpr (HasResidual && ResidualIsLate) sum += its_residual;
return sum;
}



template <int Count, class Index>
CULOAD_DEVICE void finish(Math* sums, const Math* biases, Index at, bool exist = true) const {
const auto addends = load_if<Count * sizeof(Out)>(HasAddend && exist, addend + at);
const auto residuals = load_if<Count * sizeof(Out)>(HasResidual && exist, residual + at);
FOR_UNROLLED(i, Count) sums[i] = apply(sums[i], biases[i], get<Out>(addends, i), get<Out>(residuals, i));
}

template <class Index>
CULOAD_DEVICE Math finish_one(Math sum, Math its_bias, Index at, bool exists = true) const {
finish<1>(&sum, &its_bias, at, exists);
return sum;
}
};

}}
)cuda"},
{"hopper_conv.cuh", R"cuda(



#pragma once

#include "cuload/hopper_gather.cuh"
#include "cuload/hopper_output.cuh"
#include "cuload/hopper_pipeline.cuh"
#include "cuload/hopper_scatter.cuh"

namespace cuload { namespace kernels {


CULOAD_DEVICE void init_barriers(const Plan& s, int loader) {
const int lane = threadIdx.x % 32, team_warps = 4 * s.groups;
SlotBarriers* const slots = loader ? control().filters : control().windows;
#pragma unroll 1
for (int i = lane; i < (loader ? s.filter_ring.slots : s.window_ring.slots); i += 32) {
barrier_init(shared_address(&slots[i].full), loader || !s.gather_items ? 1 : 32 * s.gather_items);
barrier_init(shared_address(&slots[i].empty), team_warps);
}
if (lane == 0) {
barrier_init(shared_address(&control().turn[loader]), team_warps);
barrier_init(shared_address(&control().inputs[loader]), 1);
if (loader) barrier_init(shared_address(&control().partial_sums), 1);
}
publish_barriers();
__syncwarp();
}


template <int Planes>
CULOAD_DEVICE void clear_window_ends(const Plan& s, int threads) {
const RingSizes<int>& ring = s.window_ring;
#pragma unroll 1
for (int at = ring.loaded_bytes / Planes + 16 * threadIdx.x; at < s.plane_bytes; at += 16 * threads)
#pragma unroll 1
for (int plane = 0; plane < ring.slots * Planes; ++plane)
store(dynamic_shared_memory() + ring.at + plane * s.plane_bytes + at, Raw<16>{});
}


__device__ u32 launch_on[256];




CULOAD_DEVICE bool enter_multiprocessor() {
return atomicExch(launch_on + multiprocessor() % 256, launch_number()) != launch_number();
}
CULOAD_DEVICE void leave_multiprocessor() { atomicCAS(launch_on + multiprocessor() % 256, launch_number(), 0); }


template <class In, class Form, class Finish, class Known>
__global__ void __launch_bounds__(Form::Access::most_threads, Form::blocks)
hopper_conv(typename Finish::Out* out, const typename Finish::Out* x, const typename Finish::Out* w,
const Finish epilogue, i64 rows, const __grid_constant__ Plan s,
const __grid_constant__ HopperMaps maps) {
using Access = typename Form::Access;
using Writer =
typename Choose<Access::written != 0, TileScatterer<In, Form, Finish>, TileWriter<Form, Finish>>::Type;
static_assert(!Known::is_fixed && is_same<typename Slab<In>::Element, typename Finish::Out>);
const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0), team_threads = 128 * s.groups * s.teams;

const int loader = warp - team_threads / 32;
const BlockShare share(s);
if (loader >= 0) {
const bool leads = threadIdx.x % 32 == 0, gathers = Access::gathered && loader != 1;
if (leads && !gathers) prefetch_map(loader ? maps.w : maps.x);
if (loader < 2) init_barriers(s, loader);
if constexpr (Access::gathered != 0)
if (gathers) {
sync_threads(0, blockDim.x);
return gather_windows<In, Form>(s, share, x, max(loader - 1, 0));
}
arrive_with_threads(0, blockDim.x);
if (!Access::gathered && leads && loader == 0) load_windows<In, Form>(s, share, maps.x);
if (leads && loader == 1) load_filters<In, Form>(s, share, maps.w);
return;
}
const bool is_alone = !s.minds_crowding || (threadIdx.x == 0 && enter_multiprocessor());
if (!Access::written && threadIdx.x == 0 && !s.is_ragged) prefetch_map(maps.y);
if (!Access::is_planar) clear_window_ends<Slab<In>::planes>(s, team_threads);
if (!Access::written) map_pixels<Form>(s, team_threads);
publish_shared_memory();
sync_threads(0, blockDim.x);
const Member member(warp, s);
Multiplier<In, Form> multiplier(s, share, member);

wait_for_previous_kernel();
if (is_alone) let_next_kernel_start();
int parity = 0;
#pragma unroll 1
for (int tile = share.first_tile + member.team * share.tile_step; tile < s.tiles;
tile += s.teams * share.tile_step, parity ^= 1) {
Corner corner = TilePlace(tile, s).corner;
corner.channel += share.part * s.own_filters;
const Writer writer(s, maps, epilogue, member, corner, s.is_ranged ? static_cast<int>(rows) : s.width);
typename Multiplier<In, Form>::Sums sums;
if constexpr (sums_need_values)
FOR_UNROLLED(i, Form::stack)
FOR_UNROLLED(j, Form::width / 2) sums[i][j] = 0;
multiplier.multiply(sums);
if constexpr (Form::splits)
if (s.split.value > 1) add_across_cluster(sums[0], s, share.part, member);
writer.write(sums, {out, x, w}, parity);
}
if (s.minds_crowding && threadIdx.x == 0) leave_multiprocessor();
if (!Access::written && member.thread == 0) wait_for_stores();
}

}}
)cuda"},
{"hopper_gather.cuh", R"cuda(

#pragma once

#include "cuload/hopper_tile.cuh"

namespace cuload { namespace kernels {


template <class In, int Vector>
class GatheredPixels {
using Rows = Slab<In>;
using Bits = typename Choose<sizeof(typename Rows::Element) == 2, u16, u32>::Type;
static constexpr int bytes = Vector * sizeof(Bits), most_loads = 256 / (bytes < 4 ? 4 : bytes);
static constexpr int loads = most_loads < Rows::channels ? most_loads : Rows::channels;

static constexpr int unit = 16 * Rows::channels / Rows::row_bytes;

public:

static constexpr int sharers = Rows::channels / loads;


template <class Exists>
CULOAD_DEVICE void load_all(const typename Rows::Element* from, i64 stride, Exists exists) {
FOR_UNROLLED(i, loads) {
raws_[i] = load_if<bytes>(exists(i / unit * unit * sharers + i % unit), from);
step_on(from, (i + 1) % unit ? stride : stride * (1 + unit * (sharers - 1)));
}
}

static CULOAD_DEVICE int first_channel(int sharer) { return sharer * unit; }

CULOAD_DEVICE void store_rows(char* slot, int first_row, int sharer, int plane_bytes) const {
FOR_UNROLLED(pixel, Vector) {
const int row = (first_row + pixel) * Rows::row_bytes;
const int swizzled = (row ^ (row >> 3 & (Rows::row_bytes - 16))) ^ 16 * sharer;
FOR_UNROLLED(piece, loads / unit) {
u32 numbers[unit];
FOR_UNROLLED(i, unit) {
const Raw<bytes>& raw = raws_[piece * unit + i];
numbers[i] = Vector == 1 ? raw.words[0] : get<Bits>(raw, pixel);
}
Raw<16> parts[Rows::planes];
if constexpr (is_same<In, thirds>)
split_into_thirds(parts, numbers);
else if constexpr (is_same<In, tf32>)
FOR_UNROLLED(i, 4) parts[0].words[i] = round_to_tf32(numbers[i]);
else
FOR_UNROLLED(i, 4) parts[0].words[i] = __byte_perm(numbers[2 * i], numbers[2 * i + 1], 0x5410);
FOR_UNROLLED(plane, Rows::planes)
store(slot + plane * plane_bytes + (swizzled ^ 16 * sharers * piece), parts[plane]);
}
}
}

private:
Raw<bytes> raws_[loads];
};



template <class In, class Form>
CULOAD_DEVICE void gather_windows(const Plan& s, const BlockShare& share, const typename Slab<In>::Element* x,
int warp) {
using Pixels = GatheredPixels<In, Form::Access::gathered>;
const int lane = threadIdx.x % 32, sharer = lane % Pixels::sharers;
RingCursor cursor;
int item = warp;
wait_for_previous_kernel();
#pragma unroll 1
for (int tile = share.first_tile; tile < s.tiles; tile += share.tile_step) {
const Corner out = TilePlace(tile, s).corner;
#pragma unroll 1
for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
for (int window = 0; window < (Form::has_one_tap ? 1 : s.windows);
++window, item -= s.gather_items, cursor.advance(s.window_ring.slots))
#pragma unroll 1
for (; item < s.gather_items; item += s.gather_warps) {
const int row = (32 * item + lane) / Pixels::sharers * Form::Access::gathered;
const Division<int> across = divide(row, s.pitch), down = divide(across.quotient, s.window_height);
const Corner at = {channel + Pixels::first_channel(sharer),
(out.x + across.remainder) * s.stride_across + s.window_left[window],
(out.y + down.remainder) * s.stride_down + s.window_top[window],
out.image + down.quotient};
const bool is_loaded = down.quotient < s.tile_images;
const bool inside =
is_loaded && is_below(at.x, s.in_width) && is_below(at.y, s.in_height) && at.image < s.images;
const auto* const from = x + offset_of(at, s.x, s);
const int left = inside ? s.channels - at.channel : 0;
Pixels pixels;
if (channel + Slab<In>::channels <= s.channels)
pixels.load_all(from, s.x.channel, [=](int) { return inside; });
else
pixels.load_all(from, s.x.channel, [=](int own) { return own < left; });
SlotBarriers& barriers = control().windows[cursor.slot];
barrier_wait(shared_address(&barriers.empty), cursor.parity ^ 1);
if (is_loaded)
pixels.store_rows(dynamic_shared_memory() + s.window_ring.at + cursor.slot * s.window_ring.slot_bytes,
row, sharer, s.plane_bytes);
publish_shared_memory();
barrier_arrive(shared_address(&barriers.full));
}
}
}

}}
)cuda"},
{"hopper_output.cuh", R"cuda(




#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/hopper_tile.cuh"

namespace cuload { namespace kernels {


CULOAD_DEVICE int staged_row(int pixel, const Plan& s) {
const int offset = pixel << (s.chunk_shift + 1);
return offset ^ (offset >> 3 & ((2 << s.chunk_shift) - 16));
}
CULOAD_DEVICE int staged_offset(int row, int filter, const Plan& s) {
return (filter >> s.chunk_shift) * s.chunk_bytes + (row ^ 2 * (filter & ((1 << s.chunk_shift) - 1)));
}


template <class Form>
CULOAD_DEVICE void map_pixels(const Plan& s, int threads) {
if constexpr (Form::Access::is_planar) {
for (int i = threadIdx.x; i < s.filters + 8; i += threads)
control().staged_at[i] = static_cast<u16>(staged_row(i, s) / 16);
return;
}
const int width = s.tile_width.value, height = s.tile_height.value;
const int count = Form::filters_are_rows ? Form::width + 8 : 64 * Form::stack * s.groups;
#pragma unroll 1
for (int i = threadIdx.x; i < count; i += threads) {
const Corner at = Form::filters_are_rows ? pixel_in_tile(0, i, s) : pixel_in_tile(i / 64, i % 64, s);
const int pixel =
is_in_tile(at, s) ? (at.image * height + at.y) * width + at.x : s.tile_images * height * width;
control().staged_at[i] = static_cast<u16>(staged_row(pixel, s) / 16);
}
}


template <class Form, class Finish>
class TileWriter {
public:
using Out = typename Finish::Out;


CULOAD_DEVICE TileWriter(const Plan& s, const HopperMaps& maps, const Finish& epilogue, const Member& member,
const Corner& corner, int width)
: s_(s),
maps_(maps),
epilogue_(epilogue),
member_(member),
corner_(corner),
width_(width),
staging_(dynamic_shared_memory() + s.staging_at + member.team * (inputs > 1 ? 2 : 1) * s.staging_bytes),
biases_(s, epilogue, member, corner) {
if (inputs == 0 || member.thread != 0 || s.is_ragged) return;
wait_for_stores();
const u32 barrier = shared_address(&control().inputs[member.team]);
const int chunks = ((row_length() - 1) >> s.chunk_shift) + 1;
barrier_expect(barrier, inputs * chunks * ((is_planar ? s.own_filters : pixels()) << (s.chunk_shift + 1)));
FOR_UNROLLED(i, inputs) {
each_chunk([&](const Corner& at, u32 staged) {
load_box(staged + i * s.staging_bytes, maps.inputs[i], at, barrier);
});
}
}


template <class Sums>
CULOAD_DEVICE void write(const Sums& sums, const Operands<Out>& operands, int parity) const {
biases_.share(member_);
if (member_.thread == 0) wait_for_stores();
member_.sync();
if (inputs && !is_planar && s_.is_ragged) {
if (Finish::has_addend) copy_ragged<true>(const_cast<Out*>(epilogue_.addend), staging_);
if (Finish::has_residual) copy_ragged<true>(const_cast<Out*>(epilogue_.residual), last_input());
member_.sync();
} else if (inputs) {
barrier_wait(shared_address(&control().inputs[member_.team]), parity);
}
FOR_UNROLLED(i, Form::stack) stage(sums[i], member_.group * Form::stack + i);
publish_shared_memory();
member_.sync();
if (!is_planar && s_.is_ragged) {
copy_ragged<false>(operands.out, staging_);
} else if (member_.thread == 0) {
each_chunk([&](const Corner& at, u32 staged) { store_box(maps_.y, at, staged); });
commit_stores();
}
}

private:
static constexpr bool is_planar = Form::Access::is_planar;
static constexpr int inputs = Finish::has_addend + Finish::has_residual;

CULOAD_DEVICE int pixels() const { return s_.tile_images * s_.tile_height.value * s_.tile_width.value; }
CULOAD_DEVICE int row_length() const { return is_planar ? s_.tile_width.value : s_.own_filters; }
CULOAD_DEVICE char* last_input() const { return staging_ + (inputs - 1) * s_.staging_bytes; }

template <class Visit>
CULOAD_DEVICE void each_chunk(Visit visit) const {
u32 staged = shared_address(staging_);
#pragma unroll 1
for (int along = 0; along < row_length(); along += 1 << s_.chunk_shift, staged += s_.chunk_bytes)
visit(is_planar ? Corner{corner_.x + along, corner_.channel, 0, corner_.image}
: Corner{corner_.channel + along, corner_.x, corner_.y, corner_.image},
staged);
}


CULOAD_DEVICE void stage(const float* sums, int block) const {
constexpr bool by_row = Form::filters_are_rows, turned = by_row != is_planar;
const int lane = threadIdx.x % 32, first_row = 64 * block + threadIdx.x / 32 % 4 * 16;
const float* const biases = control().biases[member_.team] + (by_row ? first_row + lane / 4 : lane % 4 * 2);

const int row = first_row + (lane & 8), column = lane / 16 * 8;
const u16* const rows_at = control().staged_at + (turned ? column : row) + lane % 8;
FOR_UNROLLED(j, (Form::width + 8) / 16) {
if (Form::splits && j && 16 * j >= s_.own_filters) break;
const int offset = turned ? block * s_.chunk_bytes + (16 * rows_at[16 * j] ^ 2 * (row % 64))
: staged_offset(16 * rows_at[0], 16 * j + column, s_);
Raw<16> addends = {}, residuals = {}, results = {};
if (Finish::has_addend) addends = load_matrices<turned>(shared_address(staging_) + offset);
if (Finish::has_residual) residuals = load_matrices<turned>(shared_address(last_input()) + offset);
FOR_UNROLLED(i, 16 * j + 8 < Form::width ? 4 : 2) {
float values[2];
FOR_UNROLLED(e, 2) {
const float bias = Finish::has_bias ? biases[by_row ? i % 2 * 8 : 16 * j + i / 2 * 8 + e] : -0.0F;
values[e] = epilogue_.apply(sums[8 * j + 2 * i + e], bias, get<Out>(addends, 2 * i + e),
get<Out>(residuals, 2 * i + e));
}
results.words[i] = pack_two<Out>(values[0], values[1]);
}
store_matrices<turned>(shared_address(staging_) + offset, results);
}
}


template <bool Inward>
CULOAD_DEVICE void copy_ragged(Out* tensor, char* staging) const {
const int filters = min(s_.own_filters, s_.out_channels - corner_.channel);

const int lane_bits = s_.y.channel == 1 && filters >= 16 ? 5 : 0;
#pragma unroll 1
for (int pixel = member_.thread >> lane_bits; pixel < pixels(); pixel += member_.threads >> lane_bits) {
const Division<int> across = divide(pixel, s_.tile_width), down = divide(across.quotient, s_.tile_height);
const int x = corner_.x + across.remainder, y = corner_.y + down.remainder,
image = corner_.image + down.quotient;
if (x >= width_ || y >= s_.height || image >= s_.images) continue;
Out* const first =
tensor + (image * s_.y.outer + y * s_.y.row + x * s_.y.column + corner_.channel * s_.y.channel);
const int row = staged_row(pixel, s_);
#pragma unroll 4
for (int filter = member_.thread & ((1 << lane_bits) - 1); filter < filters; filter += 1 << lane_bits) {
Out &staged = *reinterpret_cast<Out*>(staging + staged_offset(row, filter, s_)),
&stored = first[filter * s_.y.channel];
if constexpr (Inward)
staged = stored;
else
stored = staged;
}
}
}

const Plan& s_;
const HopperMaps& maps_;
const Finish& epilogue_;
const Member& member_;
Corner corner_;
int width_;
char* staging_;
TileBiases<Form, Finish> biases_;
};

}}
)cuda"},
{"hopper_pack.cuh", R"cuda(
#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/hopper_pack_sizes.cuh"
#include "cuload/hopper_thirds.cuh"

namespace cuload { namespace kernels {


template <class In, class Finish, class Known>
__global__ void __launch_bounds__(256) pack(uint4* out, const void* first, const void* second, const Finish,
i64 run_rows, const PackSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Bits = typename Choose<is_same<In, u16>, u16, u32>::Type;

constexpr int planes = is_same<In, thirds> ? 3 : 1, unit = is_same<In, u32> ? 4 : 8, pieces = pack_side / unit;
constexpr int own = 16, vector = 16 / sizeof(Bits);
__shared__ uint4 tile[planes][pack_side][pieces + 1];
const PackSizes<Index> s = Known::sizes(given);
const bool is_second = static_cast<Index>(blockIdx.x) >= s.first_blocks;
const PackedTensor<Index> t = is_second ? s.tensors[1] : s.tensors[0];
const Division<Index> block = divide(blockIdx.x - (is_second ? s.first_blocks : 0), t.slabs);
const Index rows = (t.is_ranged ? static_cast<Index>(run_rows) : t.rows) - block.quotient * pack_side;


const int row = t.from.channel == 1 ? threadIdx.x / 4 : threadIdx.x % pack_side;
const int group = t.from.channel == 1 ? threadIdx.x % 4 : threadIdx.x / pack_side;
const Division<Index> x = divide(block.quotient * pack_side + row, t.width), y = divide(x.quotient, t.height);
const Index channel = block.remainder * pack_side + group * own, left = row < rows ? t.channels - channel : 0;
const Bits* const from = static_cast<const Bits*>(is_second ? second : first) +
(y.quotient * t.from.outer + y.remainder * t.from.row + x.remainder * t.from.column +
channel * t.from.channel);
begin<256>();
u32 numbers[own];
if (t.in_vectors) {
FOR_UNROLLED(i, own / vector) {
const Raw<16> raw = load_if<16>(i * vector < left, from + i * vector);
FOR_UNROLLED(e, vector) numbers[i * vector + e] = get<Bits>(raw, e);
}
} else {
FOR_UNROLLED(i, own) numbers[i] = load_if<sizeof(Bits)>(i < left, from + i * t.from.channel).words[0];
}
FOR_UNROLLED(i, own / unit) {
Raw<16> parts[planes];
if constexpr (planes == 3)
split_into_thirds(parts, numbers + 8 * i);
else
FOR_UNROLLED(j, 4)
parts[0].words[j] =
unit == 4 ? numbers[4 * i + j] : numbers[8 * i + 2 * j] | numbers[8 * i + 2 * j + 1] << 16;
FOR_UNROLLED(plane, planes) store(&tile[plane][row][group * (own / unit) + i], parts[plane]);
}
__syncthreads();

const int piece = threadIdx.x % pieces;
const Index column = block.remainder * pieces + piece;
FOR_UNROLLED(i, pack_side * pieces / 256) {
const int to_row = threadIdx.x / pieces + i * (256 / pieces);
if (to_row >= rows || column >= t.pitch) continue;
FOR_UNROLLED(plane, planes)
out[t.to + ((block.quotient * pack_side + to_row) * planes + plane) * t.pitch + column] =
tile[plane][to_row][piece];
}
}

}}
)cuda"},
{"hopper_pack_sizes.cuh", R"cuda(
#pragma once

#include "cuload/sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {


constexpr int pack_side = 64;


template <class Index>
struct PackedTensor {
Index rows, channels;

Index is_ranged;
Divisor<Index> width, height, slabs;
ImageStrides<Index> from;

Index in_vectors;

Index to, pitch;
};

template <class Index>
struct PackSizes {

Index first_blocks;
PackedTensor<Index> tensors[2];
};

}}}}
)cuda"},
{"hopper_pipeline.cuh", R"cuda(



#pragma once

#include "cuload/hopper_tile.cuh"

namespace cuload { namespace kernels {

CULOAD_DEVICE u32 slot_address(const RingSizes<int>& ring, int slot) {
return shared_address(&control()) + ring.at + slot * ring.slot_bytes;
}



CULOAD_DEVICE void fill_slot(RingCursor& cursor, const RingSizes<int>& ring, SlotBarriers* barriers,
const TensorMap& map, Corner corner, int boxes = 1, int box_step = 0,
int box_bytes = 0) {
const u32 full = shared_address(&barriers[cursor.slot].full);
barrier_wait(shared_address(&barriers[cursor.slot].empty), cursor.parity ^ 1);
barrier_expect(full, ring.loaded_bytes);
for (int box = 0; box < boxes; ++box, corner.channel += box_step)
load_box(slot_address(ring, cursor.slot) + box * box_bytes, map, corner, full);
cursor.advance(ring.slots);
}


template <class In, class Form>
CULOAD_DEVICE void load_windows(const Plan& s, const BlockShare& share, const TensorMap& map) {
RingCursor cursor;
Corner out = TilePlace(share.first_tile, s).corner;
wait_for_previous_kernel();
for (int tile = share.first_tile; tile < s.tiles; out = TilePlace(tile += share.tile_step, s).corner)
#pragma unroll 1
for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
for (int i = 0; i < (Form::has_one_tap ? 1 : s.windows); ++i)
if constexpr (Form::Access::is_planar)
fill_slot(cursor, s.window_ring, control().windows, map, {out.x, channel, 0, out.image},
s.tile_width.value / 64, 64, 64 * 128);
else
fill_slot(cursor, s.window_ring, control().windows, map,
{channel, out.x * s.stride_across + s.window_left[i], out.y * s.stride_down + s.window_top[i],
out.image},
Slab<In>::planes, s.plane_channels, s.plane_bytes);
}

CULOAD_DEVICE Corner filter_corner(int channel, int step, int filter, const Plan& s) {
return {channel, filter, s.step_codes[step] & 0xFF, 0};
}


template <class In, class Form>
CULOAD_DEVICE void load_filters(const Plan& s, const BlockShare& share, const TensorMap& map) {

const TilePlace first(share.first_tile, s);
#pragma unroll 1
for (int step = first.pixel_tile; step < s.prefetch_steps; step += s.pixel_tiles)
prefetch_box(map, filter_corner(share.first_channel + step / s.steps * Slab<In>::channels, step % s.steps,
first.corner.channel, s));
wait_for_previous_kernel();
RingCursor cursor;
for (int tile = share.first_tile; tile < s.tiles; tile += share.tile_step) {
const int filter = filter_of(TilePlace(tile, s).corner, s);
#pragma unroll 1
for (int channel = share.first_channel; channel < share.end_channel; channel += Slab<In>::channels)
#pragma unroll 1
for (int step = 0; step < (Form::has_one_tap ? 1 : s.steps); ++step)
fill_slot(cursor, s.filter_ring, control().filters, map, filter_corner(channel, step, filter, s));
if (s.keeps_filters) break;
}
}


template <class In, class Form>
class Multiplier {
public:
using Sums = float[Form::stack][Form::width / 2];

CULOAD_DEVICE Multiplier(const Plan& s, const BlockShare& share, const Member& member)
: s_(s), share_(share), member_(member), turn_parity_(member.team ^ 1) {
const int first_pixel = Form::filters_are_rows ? 0 : member.group * Form::stack * s.block_step;
const int first_filter = Form::filters_are_rows ? 64 * member.group : 0;
first_window_ = matrix_start(slot_address(s.window_ring, 0) + Rows::row_bytes * first_pixel);
first_filters_ = matrix_start(slot_address(s.filter_ring, 0) + Rows::row_bytes * first_filter);
if (member.team) skip_tile();
}


CULOAD_DEVICE void multiply(Sums& sums) {
if (s_.teams > 1) barrier_wait(shared_address(&control().turn[member_.team]), turn_parity_);
turn_parity_ ^= 1;

u32 held_window = 0, held_filters = 0;
int adds = 0;
if constexpr (is_same<In, thirds>)
FOR_UNROLLED(i, Form::stack)
FOR_UNROLLED(j, Form::width / 2) sums[i][j] = 0;
#pragma unroll 1
for (int channel = share_.first_channel; channel < share_.end_channel; channel += Rows::channels) {
int step = 0;
#pragma unroll 1
for (int window = 0; window < (Form::has_one_tap ? 1 : s_.windows); ++window) {
barrier_wait(shared_address(&control().windows[window_.slot].full), window_.parity);
const u32 pixels = first_window_ + window_.slot * (s_.window_ring.slot_bytes >> 4);
#pragma unroll 1
do {
const u32 shifted = Form::has_one_tap ? pixels : pixels + (s_.step_codes[step] >> 8);
const u32 filters = first_filters_ + filter_.slot * (s_.filter_ring.slot_bytes >> 4);
barrier_wait(shared_address(&control().filters[filter_.slot].full), filter_.parity & ~s_.keeps_filters);
if constexpr (is_same<In, thirds>) {
add_thirds(sums, shifted, filters, Form::has_one_tap || step + 1 == s_.window_ends[window]);
} else {
if (share_.end_channel - channel > Rows::channels / 2)
start_step<4>(sums, shifted, filters, adds);
else
start_step<2>(sums, shifted, filters, adds);
wgmma_wait<1>();
barrier_release(held_filters), barrier_release(held_window);
held_filters = shared_address(&control().filters[filter_.slot].empty), held_window = 0;
}
filter_.advance(s_.filter_ring.slots);
adds = 1;
} while (!Form::has_one_tap && ++step < s_.window_ends[window]);
if (!is_same<In, thirds>) held_window = shared_address(&control().windows[window_.slot].empty);
window_.advance(s_.window_ring.slots);
}
}

const u32 other_turn = shared_address(&control().turn[member_.team ^ 1]);
if (s_.teams > 1 && !Form::Access::gathered) barrier_release(other_turn);
wgmma_wait<0>();
barrier_release(held_filters), barrier_release(held_window);
if (s_.teams > 1 && Form::Access::gathered) barrier_release(other_turn);
FOR_UNROLLED(i, Form::stack)
FOR_UNROLLED(j, Form::width / 2) hold_until_here(sums[i][j]);
if (s_.teams > 1) skip_tile();
}

private:
using Rows = Slab<In>;

static constexpr int row = Rows::row_bytes / 16;


CULOAD_DEVICE void start(Sums& sums, u32 pixels, u32 filters, int matrix, int k, int adds) const {
FOR_UNROLLED(i, Form::stack) {
constexpr bool turns = Form::Access::is_planar;
const u32 block = pixels + row * i * s_.block_step;
const u64 x = turns ? turned_descriptor(block + 128 * k)
: matrix_descriptor<Rows::row_bytes>(block + 2 * k, s_.run_step);
const u64 w = matrix_descriptor<Rows::row_bytes>(
filters + row * matrix * (Form::filters_are_rows ? s_.filters : Form::width) + 2 * k, 8);
Wgmma<Form::width>::template run<In, turns && !Form::filters_are_rows, turns && Form::filters_are_rows>(
sums[i], Form::filters_are_rows ? w : x, Form::filters_are_rows ? x : w, adds);
}
}


template <int Depth>
CULOAD_DEVICE void start_step(Sums& sums, u32 pixels, u32 filters, int adds) const {
wgmma_begin();
FOR_UNROLLED(tap, Form::step_taps)
FOR_UNROLLED(k, Depth) start(sums, pixels + row * tap, filters, tap, k, tap || k ? 1 : adds);
wgmma_commit();
}



CULOAD_DEVICE void add_thirds(Sums& sums, u32 pixels, u32 filters, bool ends_window) const {
Sums step;
if constexpr (sums_need_values)
FOR_UNROLLED(i, Form::stack)
FOR_UNROLLED(j, Form::width / 2) step[i][j] = 0;
wgmma_begin();
FOR_UNROLLED(turn, 3)
FOR_UNROLLED(of_x, 3 - turn)
FOR_UNROLLED(k, 2)
start(step, pixels + of_x * (s_.plane_bytes >> 4), filters, 2 - turn - of_x, k, turn || of_x || k);
wgmma_commit();
wgmma_wait<0>();
barrier_release(shared_address(&control().filters[filter_.slot].empty));
barrier_release(ends_window ? shared_address(&control().windows[window_.slot].empty) : 0);
FOR_UNROLLED(i, Form::stack)
FOR_UNROLLED(j, Form::width / 2) hold_until_here(step[i][j]), sums[i][j] += step[i][j];
}


CULOAD_DEVICE void skip_tile() {
const int slabs = (share_.end_channel - share_.first_channel + Rows::channels - 1) / Rows::channels;
window_.skip(slabs * s_.windows, s_.window_ring.slots);
filter_.skip(slabs * s_.steps, s_.filter_ring.slots);
}

const Plan& s_;
const BlockShare& share_;
const Member& member_;
RingCursor window_, filter_;
u32 first_window_, first_filters_;
int turn_parity_;
};



template <int Count>
CULOAD_DEVICE void add_across_cluster(float (&sums)[Count], const Plan& s, int part, const Member& member) {
float4* const slots = reinterpret_cast<float4*>(dynamic_shared_memory() + hopper_control_bytes) + member.thread;
const int own_runs = s.own_filters / 8;
const u32 barrier = shared_address(&control().partial_sums);
if (member.thread == 0) barrier_expect(barrier, (s.split.value - 1) * own_runs * member.threads * 16);
sync_cluster();
int owner = 0, run = 0;
FOR_UNROLLED(j, Count / 4) {
float4* const slot = slots + (part * own_runs + run) * member.threads;
if (owner == part)
*slot = float4{sums[4 * j], sums[4 * j + 1], sums[4 * j + 2], sums[4 * j + 3]};
else
send_to_block(owner, shared_address(slot), sums + 4 * j, barrier);
if (++run == own_runs) run = 0, ++owner;
}
barrier_wait(barrier, 0);
FOR_UNROLLED(i, Count / 2) sums[i] = -0.0F;
#pragma unroll 1
for (int from = 0; from < s.split.value; ++from)
FOR_UNROLLED(j, Count / 8) {
if (j >= own_runs) break;
const float4 v = slots[(from * own_runs + j) * member.threads];
sums[4 * j] += v.x, sums[4 * j + 1] += v.y, sums[4 * j + 2] += v.z, sums[4 * j + 3] += v.w;
}
}

}}
)cuda"},
{"hopper_ptx.cuh", R"cuda(
#pragma once

#include "cuload/common.cuh"

namespace cuload { namespace kernels {


struct alignas(64) TensorMap {
char bytes[128];
};


struct Corner {
int channel, x, y, image;
};

CULOAD_DEVICE u32 shared_address(const void* pointer) {
return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

CULOAD_DEVICE u32 multiprocessor() {
u32 index;
asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
return index;
}

CULOAD_DEVICE u32 launch_number() {
u64 grid;
asm("mov.u64 %0, %%gridid;" : "=l"(grid));
return static_cast<u32>(grid) | 1U << 31;
}

CULOAD_DEVICE void barrier_init(u32 barrier, int arrivals) {
asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}
CULOAD_DEVICE void barrier_arrive(u32 barrier) {
asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

CULOAD_DEVICE void barrier_release(u32 barrier) {
asm volatile(
"{.reg .pred one, go; elect.sync _|one, 0xFFFFFFFF; setp.ne.and.b32 go, %0, 0, one; "
"@go mbarrier.arrive.shared::cta.b64 _, [%0];}" ::"r"(barrier)
: "memory");
}

CULOAD_DEVICE void barrier_expect(u32 barrier, int bytes) {
asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

CULOAD_DEVICE void barrier_wait(u32 barrier, int parity) {
asm volatile(
"{.reg .pred ended; retry: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @!ended bra retry;}" ::
"r"(barrier),
"r"(parity)
: "memory");
}

CULOAD_DEVICE void sync_threads(int name, int count) {
asm volatile("bar.sync %0, %1;" ::"r"(name), "r"(count) : "memory");
}

CULOAD_DEVICE void arrive_with_threads(int name, int count) {
asm volatile("bar.arrive %0, %1;" ::"r"(name), "r"(count) : "memory");
}

CULOAD_DEVICE void sync_cluster() {
asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}


CULOAD_DEVICE void publish_barriers() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }


CULOAD_DEVICE void publish_shared_memory() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

CULOAD_DEVICE void prefetch_map(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }


CULOAD_DEVICE void load_box(u32 to, const TensorMap& map, const Corner& at, u32 barrier) {
asm volatile(
"cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], "
"[%6];" ::"r"(to),
"l"(&map), "r"(at.channel), "r"(at.x), "r"(at.y), "r"(at.image), "r"(barrier)
: "memory");
}


CULOAD_DEVICE void prefetch_box(const TensorMap& map, const Corner& at) {
asm volatile("cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];" ::"l"(&map), "r"(at.channel),
"r"(at.x), "r"(at.y), "r"(at.image));
}


CULOAD_DEVICE void store_box(const TensorMap& map, const Corner& at, u32 from) {
asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];" ::"l"(&map),
"r"(at.channel), "r"(at.x), "r"(at.y), "r"(at.image), "r"(from)
: "memory");
}
CULOAD_DEVICE void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }

CULOAD_DEVICE void wait_for_stores() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }


CULOAD_DEVICE void send_to_block(int block, u32 address, const float* four, u32 barrier) {
asm volatile(
"{.reg .u32 to, counter; mapa.shared::cluster.u32 to, %0, %1; mapa.shared::cluster.u32 counter, %6, %1; "
"st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [to], {%2, %3, %4, %5}, [counter];}" ::"r"(
address),
"r"(block), "f"(four[0]), "f"(four[1]), "f"(four[2]), "f"(four[3]), "r"(barrier)
: "memory");
}

CULOAD_DEVICE void prefetch_sector(const void* at) { asm volatile("prefetch.global.L2 [%0];" ::"l"(at)); }


template <class T>
CULOAD_DEVICE void step_on(T*& pointer, i64 elements) {
asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(elements * i64{sizeof(T)}));
__builtin_assume(__isGlobal(pointer));
}


template <int Bytes>
CULOAD_DEVICE void store_if(bool wanted, void* to, const Raw<Bytes>& raw) {
const u32 *const w = raw.words, go = wanted;
#define CULOAD_STORE_IF(what, ...) \
asm volatile("{.reg .pred go; setp.ne.b32 go, %0, 0; @go st.global." what ";}" ::"r"(go), "l"(to), __VA_ARGS__)
if constexpr (Bytes == 16)
CULOAD_STORE_IF("v4.b32 [%1], {%2, %3, %4, %5}", "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]));
else if constexpr (Bytes == 8)
CULOAD_STORE_IF("v2.b32 [%1], {%2, %3}", "r"(w[0]), "r"(w[1]));
else if constexpr (Bytes == 4)
CULOAD_STORE_IF("b32 [%1], %2", "r"(w[0]));
else
CULOAD_STORE_IF("b16 [%1], %2", "r"(w[0]));
#undef CULOAD_STORE_IF
}


template <bool Transposed>
CULOAD_DEVICE Raw<16> load_matrices(u32 row) {
Raw<16> raw;
u32* const w = raw.words;
if constexpr (Transposed)
asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
: "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
: "r"(row));
else
asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
: "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
: "r"(row));
return raw;
}

template <bool Transposed>
CULOAD_DEVICE void store_matrices(u32 row, const Raw<16>& raw) {
const u32* const w = raw.words;
if constexpr (Transposed)
asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w[0]),
"r"(w[1]), "r"(w[2]), "r"(w[3]));
else
asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w[0]),
"r"(w[1]), "r"(w[2]), "r"(w[3]));
}

}}
)cuda"},
{"hopper_scatter.cuh", R"cuda(

#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/hopper_tile.cuh"

namespace cuload { namespace kernels {


CULOAD_DEVICE float plain_sum(const Corner& out, const float* x, const float* w, const Plan& s) {
float sum = 0;
#pragma unroll 1
for (int tap = 0; tap < s.taps; ++tap) {
const Division<int> at = divide(tap, s.filter_width);
const Corner in = {0, out.x * s.stride_across + s.window_left[0] + at.remainder * s.dilation_across,
out.y * s.stride_down + s.window_top[0] + at.quotient * s.dilation_down, out.image};
if (!is_below(in.x, s.in_width) || !is_below(in.y, s.in_height)) continue;
const float* pixel = x + offset_of(in, s.x, s);
const float* weight =
w + (static_cast<i64>(s.w.outer) * filter_of(out, s) + static_cast<i64>(s.w.row) * at.quotient +
static_cast<i64>(s.w.column) * at.remainder);

#pragma unroll 1
for (int i = 0; i < s.channels && sum == sum; ++i, pixel += s.x.channel, weight += s.w.channel)
sum = fmaf(*pixel, *weight, sum);
}
return sum;
}



template <class In, class Form, class Finish>
class TileScatterer {
public:
using Out = typename Finish::Out;


CULOAD_DEVICE TileScatterer(const Plan& s, const HopperMaps&, const Finish& epilogue, const Member& member,
const Corner& corner, int width)
: s_(s),
epilogue_(epilogue),
member_(member),
corner_(corner),
width_(width),
filters_(min(s.own_filters, s.out_channels - corner.channel)),
biases_(s, epilogue, member, corner) {
const int lane = threadIdx.x % 32;
#pragma unroll 1
for (int patch = 0; patch < (Finish::has_addend || Finish::has_residual ? own_patches() : 0); ++patch) {
const Place place = place_of(patch, 16 * lane / length, 16 * lane % length);
if (!place.has_pixel || place.filter >= filters_) continue;
if (Finish::has_addend) prefetch_sector(epilogue.addend + offset_of(place.at, s.y, s));
if (Finish::has_residual) prefetch_sector(epilogue.residual + offset_of(place.at, s.y, s));
}
}

template <class Sums>
CULOAD_DEVICE void write(const Sums& sums, const Operands<Out>& operands, int) const {

member_.sync();
if (Finish::has_bias) biases_.share(member_), member_.sync();
#pragma unroll 1
for (int patch = 0; patch < own_patches(); ++patch) {
const Vectors own(*this, patch);
if (along_pixels && !__any_sync(~0U, own.exists(0))) continue;
Raw<bytes> addends[turns] = {}, residuals[turns] = {};
if (Finish::has_addend) own.load_all(addends, epilogue_.addend);
if (Finish::has_residual) own.load_all(residuals, epilogue_.residual);
__syncwarp();
bool fits = true;

FOR_UNROLLED(i, Form::stack * patches_across)
if (i == patch) fits = stage(sums[i / patches_across], i % patches_across);
__syncwarp();
if constexpr (is_same<In, thirds>)
if (!__all_sync(~0U, fits)) sum_again(patch, operands);
finish(own, addends, residuals, operands.out);
}
}

private:
static constexpr bool turned = Form::filters_are_rows, along_pixels = Form::Access::along_pixels;
static constexpr bool along_columns = turned == along_pixels;
static constexpr int vector = Form::Access::written, bytes = vector * sizeof(Out), turns = 16 / vector;
static constexpr int length = along_columns ? 32 : 16, pitch = along_columns ? 40 : 20;
static constexpr int lanes = length / vector, lines_in_turn = 32 / lanes;
static constexpr int patches_across = (Form::width + 31) / 32;
static_assert(4 * pitch * 512 / length == scatter_staging_bytes);

struct Place {

int filter;
Corner at;
bool has_pixel;
};


class Vectors {
public:
static CULOAD_DEVICE int line(int turn) { return threadIdx.x % 32 / lanes + turn * lines_in_turn; }
static CULOAD_DEVICE int in_line() { return threadIdx.x % lanes * vector; }


CULOAD_DEVICE Vectors(const TileScatterer& tile, int patch) : step_(i64{lines_in_turn} * tile.s_.y.channel) {
const Place place = along_pixels ? tile.place_of(patch, line(0), in_line())
: tile.place_of(patch, threadIdx.x % (512 / length), 0);
offset_ = offset_of(place.at, tile.s_.y, tile.s_);
if (!along_pixels) lines_ = __ballot_sync(~0U, place.has_pixel) >> line(0);
filter = place.filter + (along_pixels ? 0 : in_line());
filters_left_ = !along_pixels || place.has_pixel ? tile.filters_ - filter : 0;
}

[[nodiscard]] CULOAD_DEVICE bool exists(int turn) const {
return along_pixels ? turn * lines_in_turn < filters_left_
: filters_left_ > 0 && (lines_ >> turn * lines_in_turn & 1);
}


template <class T, class Visit>
CULOAD_DEVICE void each(T* tensor, int first, int count, Visit visit) const {
T* start = tensor + (along_pixels ? offset_ + first * step_ : in_line());
FOR_UNROLLED(i, count) {
const int turn = first + i;
if constexpr (along_pixels) {
visit(turn, exists(turn), start);
step_on(start, step_);
} else {
visit(turn, exists(turn), start + __shfl_sync(~0U, offset_, line(turn)));
}
}
}

CULOAD_DEVICE void load_all(Raw<bytes>* raws, const Out* tensor) const {
each(tensor, 0, turns,
[&](int turn, bool exists, const Out* at) { raws[turn] = load_if<bytes>(exists, at); });
}


int filter;

private:
i64 offset_, step_;
int filters_left_;

u32 lines_ = 0;
};

[[nodiscard]] CULOAD_DEVICE int own_patches() const {
return Form::splits ? (s_.own_filters + 31) / 32 : Form::stack * patches_across;
}

[[nodiscard]] CULOAD_DEVICE float* staging() const {
return reinterpret_cast<float*>(dynamic_shared_memory() + s_.staging_at) +
threadIdx.x / 32 * (scatter_staging_bytes / 4);
}

[[nodiscard]] CULOAD_DEVICE Place place_of(int patch, int line, int in_line) const {
const int block = member_.group * Form::stack + patch / patches_across;
const int row = threadIdx.x / 32 % 4 * 16 + (along_columns ? line : in_line);
const int column = 32 * (patch % patches_across) + (along_columns ? in_line : line);
const int filter = turned ? 64 * block + row : column;
const Corner pixel = turned ? pixel_in_tile(0, column, s_) : pixel_in_tile(block, row, s_);
const Corner at = {corner_.channel + filter, corner_.x + pixel.x, corner_.y + pixel.y,
corner_.image + pixel.image};
return {filter, at, is_in_tile(pixel, s_) & (at.x < width_) & (at.y < s_.height) & (at.image < s_.images)};
}


CULOAD_DEVICE bool stage(const float* sums, int across) const {
const int row = threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
float* const first = staging() + (along_columns ? row * pitch + column : column * pitch + row);
bool fits = true;
FOR_UNROLLED(i, 8) {
const int run = i / 2, half = i % 2;
if (32 * across + 8 * run >= Form::width) break;
float two[2] = {sums[16 * across + 2 * i], sums[16 * across + 2 * i + 1]};
if constexpr (is_same<In, thirds>)
FOR_UNROLLED(e, 2) two[e] *= thirds_unscale, fits &= fabsf(two[e]) < thirds_most_sum;
if constexpr (along_columns)
kernels::write<2>(first + 8 * half * pitch + 8 * run, two);
else
FOR_UNROLLED(e, 2) first[(8 * run + e) * pitch + 8 * half] = two[e];
}
return fits;
}

CULOAD_DEVICE void sum_again(int patch, const Operands<Out>& operands) const {
#pragma unroll 1
for (u32 i = threadIdx.x % 32; i < 512; i += 32) {
const Place place = place_of(patch, i / length, i % length);
float& staged = staging()[i / length * pitch + i % length];
if (place.has_pixel && place.filter < filters_ && !(fabsf(staged) < thirds_most_sum))
staged = plain_sum(place.at, operands.x, operands.w, s_);
}
__syncwarp();
}


CULOAD_DEVICE void finish(const Vectors& own, const Raw<bytes>* addends, const Raw<bytes>* residuals,
Out* out) const {
const float* const staged = staging() + Vectors::line(0) * pitch + Vectors::in_line();
const float* const biases = control().biases[member_.team] + own.filter;
FOR_UNROLLED(half, 2) {
Raw<bytes> results[turns];
FOR_UNROLLED(i, turns / 2) {
const int turn = half * turns / 2 + i;
float values[vector];
read<vector>(values, staged + turn * lines_in_turn * pitch);
FOR_UNROLLED(e, vector) {
const float bias = Finish::has_bias ? biases[along_pixels ? turn * lines_in_turn : e] : -0.0F;

if (sizeof(Out) == 4 && !own.exists(turn)) values[e] = 1;
values[e] = epilogue_.apply(values[e], bias, get<Out>(addends[turn], e), get<Out>(residuals[turn], e));
}
results[turn] = rounded<vector, Out>(values);
}
own.each(out, half * turns / 2, turns / 2,
[&](int turn, bool exists, Out* at) { store_if(exists, at, results[turn]); });
}
}

const Plan& s_;
const Finish& epilogue_;
const Member& member_;
Corner corner_;
int width_, filters_;
TileBiases<Form, Finish> biases_;
};

}}
)cuda"},
{"hopper_sizes.cuh", R"cuda(
#pragma once

#include "cuload/sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {


constexpr int hopper_control_bytes = 4096;
constexpr int hopper_most_taps = 49, hopper_most_windows = 4;
constexpr int hopper_window_slots = 12, hopper_filter_slots = 48;


constexpr int scatter_staging_bytes = 2560;


template <class Index>
struct RingSizes {
Index at, slots, slot_bytes, loaded_bytes;
};

template <class Index>
struct HopperSizes {

Index groups, teams;
Divisor<Index> split;

Index filters, own_filters;

Divisor<Index> filter_sets;


Index tiles, pixels_first;
Divisor<Index> inner_tiles, tiles_across, tiles_down, tile_width, tile_height;
Index tile_images;



Divisor<Index> pitch, window_height;
Index run_step, block_step;

Index channels, channels_per_part, stride_down, stride_across;
RingSizes<Index> window_ring, filter_ring;

Index plane_bytes, plane_channels;

Index gather_warps, gather_items;

Index minds_crowding;

Index keeps_filters;

Index prefetch_steps, pixel_tiles;



Index staging_at, staging_bytes, chunk_shift, chunk_bytes;

Index is_ragged, is_ranged, images, height, width, out_channels;
ImageStrides<Index> y;



ImageStrides<Index> x, w;
Divisor<Index> image_pixels, filter_width;
Index in_height, in_width, taps, dilation_down, dilation_across;


Index windows, window_left[hopper_most_windows], window_top[hopper_most_windows],
window_ends[hopper_most_windows];


Index steps, step_codes[hopper_most_taps];
};

}}}}
)cuda"},
{"hopper_thirds.cuh", R"cuda(
#pragma once

#include "cuload/common.cuh"

namespace cuload { namespace kernels {


struct thirds {};



constexpr float thirds_scale = 0x1p24F, thirds_unscale = 0x1p-48F, thirds_most_sum = 0x1p78F;


CULOAD_DEVICE void split_into_thirds(Raw<16> (&parts)[3], const u32* numbers) {
FOR_UNROLLED(i, 4) {
float rest[2] = {__uint_as_float(numbers[2 * i]) * thirds_scale,
__uint_as_float(numbers[2 * i + 1]) * thirds_scale};
FOR_UNROLLED(part, 3) {
parts[part].words[i] = pack_bfloat16s(rest[0], rest[1]);
FOR_UNROLLED(e, 2) rest[e] -= get<bfloat16>(parts[part], 2 * i + e);
}
}
}

}}
)cuda"},
{"hopper_tile.cuh", R"cuda(
#pragma once

#include "cuload/hopper_sizes.cuh"
#include "cuload/hopper_thirds.cuh"
#include "cuload/hopper_wgmma.cuh"

namespace cuload { namespace kernels {

using Plan = HopperSizes<int>;

struct HopperMaps {
TensorMap x, w, y, inputs[2];
};

template <class Element>
struct Operands {
Element* out;
const Element *x, *w;
};


template <class In>
struct Slab {
using Element = typename Choose<is_same<In, tf32> || is_same<In, thirds>, float, In>::Type;
static constexpr int channels = 128 / sizeof(Element);
static constexpr int planes = is_same<In, thirds> ? 3 : 1, row_bytes = planes > 1 ? 64 : 128;
};




template <int Gathered = 0, int Written = 0, bool AlongPixels = false, int Threads = 320>
struct HopperAccess {
static constexpr int gathered = Gathered, written = Written, most_threads = Threads;
static constexpr bool along_pixels = AlongPixels;

static constexpr bool is_planar = AlongPixels && Written == 0;
};



template <bool FiltersAreRows, int Stack, int Width, int StepTaps, bool Splits, int Blocks, bool HasOneTap,
class Moves = HopperAccess<>>
struct HopperForm {
using Access = Moves;
static constexpr bool filters_are_rows = FiltersAreRows, splits = Splits, has_one_tap = HasOneTap;
static constexpr int stack = Stack, width = Width, step_taps = StepTaps, blocks = Blocks;

static_assert(Stack * Width * Blocks <= 256 && (Stack == 1 || !FiltersAreRows));
static_assert(!Splits || (!FiltersAreRows && Stack == 1));
};

struct SlotBarriers {
u64 full, empty;
};


struct Control {
SlotBarriers windows[hopper_window_slots], filters[hopper_filter_slots];

u64 turn[2], inputs[2];

u64 partial_sums;

u16 staged_at[512];
alignas(8) float biases[2][256];
};
static_assert(sizeof(Control) <= hopper_control_bytes);

CULOAD_DEVICE Control& control() { return *reinterpret_cast<Control*>(dynamic_shared_memory()); }


struct RingCursor {
int slot = 0, parity = 0;

CULOAD_DEVICE void advance(int slots) {
if (++slot == slots) slot = 0, parity ^= 1;
}
CULOAD_DEVICE void skip(int count, int slots) {
const u32 laps = static_cast<u32>(slot + count) / static_cast<u32>(slots);
slot += count - static_cast<int>(laps) * slots;
parity ^= laps & 1;
}
};


struct BlockShare {
int first_tile, tile_step, part, first_channel, end_channel;

CULOAD_DEVICE explicit BlockShare(const Plan& s) {
const Division<int> block = divide(blockIdx.x, s.split);
first_tile = block.quotient;
tile_step = divide(gridDim.x, s.split).quotient;
part = block.remainder;
first_channel = part * s.channels_per_part;
end_channel = min(first_channel + s.channels_per_part, s.channels);
}
};

struct TilePlace {

Corner corner;
int pixel_tile;

CULOAD_DEVICE TilePlace(int tile, const Plan& s) {
const Division<int> index = divide(tile, s.inner_tiles);
pixel_tile = s.pixels_first ? index.remainder : index.quotient;
const Division<int> x = divide(pixel_tile, s.tiles_across), y = divide(x.quotient, s.tiles_down);
corner = {(s.pixels_first ? index.quotient : index.remainder) * s.filters, x.remainder * s.tile_width.value,
y.remainder * s.tile_height.value, y.quotient * s.tile_images};
}
};


CULOAD_DEVICE int filter_of(const Corner& out, const Plan& s) {
return divide(out.image, s.filter_sets).remainder * s.out_channels + out.channel;
}


CULOAD_DEVICE i64 offset_of(const Corner& at, const ImageStrides<int>& strides, const Plan& s) {
const Division<int> x = divide(at.x, s.image_pixels);
return static_cast<i64>(strides.outer) * (at.image + x.quotient) + static_cast<i64>(strides.row) * at.y +
static_cast<i64>(strides.column) * x.remainder + static_cast<i64>(strides.channel) * at.channel;
}


struct Member {
int team, group;

int thread, threads;

CULOAD_DEVICE Member(int warp, const Plan& s)
: team(s.teams > 1 ? warp / 4 : 0),
group(warp / 4 - team),
thread(threadIdx.x - 128 * team),
threads(128 * s.groups) {}

CULOAD_DEVICE void sync() const {

if (team)
sync_threads(2, threads);
else
sync_threads(1, threads);
}
};


template <class Form, class Finish>
class TileBiases {
using Out = typename Finish::Out;
static constexpr int turns = Form::filters_are_rows || Form::width <= 128 ? 1 : 2;

public:
CULOAD_DEVICE TileBiases(const Plan& s, const Finish& epilogue, const Member& member, const Corner& corner) {
FOR_UNROLLED(i, turns) {
const int own = member.thread + i * member.threads;
biases_[i] =
load_if<sizeof(Out)>(Finish::has_bias && own < s.own_filters && corner.channel + own < s.out_channels,
epilogue.bias + (filter_of(corner, s) + own));
}
}


CULOAD_DEVICE void share(const Member& member) const {
FOR_UNROLLED(i, Finish::has_bias ? turns : 0) {
const int own = member.thread + i * member.threads;
if (own < 256) control().biases[member.team][own] = get<Out>(biases_[i], 0);
}
}

private:
Raw<sizeof(Out)> biases_[turns];
};


CULOAD_DEVICE Corner pixel_in_tile(int block, u32 index, const Plan& s) {
const Division<int> x = divide(block * s.block_step + index / 8 * s.run_step + index % 8, s.pitch);
const Division<int> y = divide(x.quotient, s.window_height);
return {0, x.remainder, y.remainder, y.quotient};
}
CULOAD_DEVICE bool is_in_tile(const Corner& pixel, const Plan& s) {
return (pixel.x < s.tile_width.value) & (pixel.y < s.tile_height.value) & (pixel.image < s.tile_images);
}

}}
)cuda"},
{"hopper_wgmma.cuh", R"cuda(
#pragma once

#include "cuload/hopper_ptx.cuh"

namespace cuload { namespace kernels {


struct tf32 {};


CULOAD_DEVICE u32 matrix_start(u32 address) { return 1U << 16 | (address >> 4 & 0x3FFF); }



template <int RowBytes>
CULOAD_DEVICE u64 matrix_descriptor(u32 start, int run_step) {
static_assert(RowBytes == 128 || RowBytes == 64);
constexpr u32 swizzle = (RowBytes == 128 ? 1U : 2U) << 30;
u64 descriptor;
asm("mov.b64 %0, {%1, %2};" : "=l"(descriptor) : "r"(start), "r"(swizzle | RowBytes / 16 * run_step));
return descriptor;
}



CULOAD_DEVICE u64 turned_descriptor(u32 start) {
constexpr u32 next_square = 512;
return matrix_descriptor<128>(start + ((next_square - 1) << 16), 8);
}

CULOAD_DEVICE void wgmma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
CULOAD_DEVICE void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int StillRunning>
CULOAD_DEVICE void wgmma_wait() {
asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(StillRunning) : "memory");
}



constexpr bool sums_need_values = 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ < 1209;


CULOAD_DEVICE void hold_until_here(float& sum) { asm volatile("" : "+f"(sum)::"memory"); }



template <int Width>
struct Wgmma;



#define CULOAD_SUMS_8(X)
#define CULOAD_SUMS_16(X) CULOAD_SUMS_8(X) X(4, 5, 6, 7)
#define CULOAD_SUMS_24(X) CULOAD_SUMS_16(X) X(8, 9, 10, 11)
#define CULOAD_SUMS_32(X) CULOAD_SUMS_24(X) X(12, 13, 14, 15)
#define CULOAD_SUMS_40(X) CULOAD_SUMS_32(X) X(16, 17, 18, 19)
#define CULOAD_SUMS_48(X) CULOAD_SUMS_40(X) X(20, 21, 22, 23)
#define CULOAD_SUMS_56(X) CULOAD_SUMS_48(X) X(24, 25, 26, 27)
#define CULOAD_SUMS_64(X) CULOAD_SUMS_56(X) X(28, 29, 30, 31)
#define CULOAD_SUMS_72(X) CULOAD_SUMS_64(X) X(32, 33, 34, 35)
#define CULOAD_SUMS_80(X) CULOAD_SUMS_72(X) X(36, 37, 38, 39)
#define CULOAD_SUMS_88(X) CULOAD_SUMS_80(X) X(40, 41, 42, 43)
#define CULOAD_SUMS_96(X) CULOAD_SUMS_88(X) X(44, 45, 46, 47)
#define CULOAD_SUMS_104(X) CULOAD_SUMS_96(X) X(48, 49, 50, 51)
#define CULOAD_SUMS_112(X) CULOAD_SUMS_104(X) X(52, 53, 54, 55)
#define CULOAD_SUMS_120(X) CULOAD_SUMS_112(X) X(56, 57, 58, 59)
#define CULOAD_SUMS_128(X) CULOAD_SUMS_120(X) X(60, 61, 62, 63)
#define CULOAD_SUMS_136(X) CULOAD_SUMS_128(X) X(64, 65, 66, 67)
#define CULOAD_SUMS_144(X) CULOAD_SUMS_136(X) X(68, 69, 70, 71)
#define CULOAD_SUMS_152(X) CULOAD_SUMS_144(X) X(72, 73, 74, 75)
#define CULOAD_SUMS_160(X) CULOAD_SUMS_152(X) X(76, 77, 78, 79)
#define CULOAD_SUMS_168(X) CULOAD_SUMS_160(X) X(80, 81, 82, 83)
#define CULOAD_SUMS_176(X) CULOAD_SUMS_168(X) X(84, 85, 86, 87)
#define CULOAD_SUMS_184(X) CULOAD_SUMS_176(X) X(88, 89, 90, 91)
#define CULOAD_SUMS_192(X) CULOAD_SUMS_184(X) X(92, 93, 94, 95)
#define CULOAD_SUMS_200(X) CULOAD_SUMS_192(X) X(96, 97, 98, 99)
#define CULOAD_SUMS_208(X) CULOAD_SUMS_200(X) X(100, 101, 102, 103)
#define CULOAD_SUMS_216(X) CULOAD_SUMS_208(X) X(104, 105, 106, 107)
#define CULOAD_SUMS_224(X) CULOAD_SUMS_216(X) X(108, 109, 110, 111)
#define CULOAD_SUMS_232(X) CULOAD_SUMS_224(X) X(112, 113, 114, 115)
#define CULOAD_SUMS_240(X) CULOAD_SUMS_232(X) X(116, 117, 118, 119)
#define CULOAD_SUMS_248(X) CULOAD_SUMS_240(X) X(120, 121, 122, 123)
#define CULOAD_SUMS_256(X) CULOAD_SUMS_248(X) X(124, 125, 126, 127)
#define CULOAD_NAMES(i, j, k, l) ", %" #i ", %" #j ", %" #k ", %" #l
#define CULOAD_VALUES(i, j, k, l) , "+f"(sums[i]), "+f"(sums[j]), "+f"(sums[k]), "+f"(sums[l])
#define CULOAD_WGMMA_OF(types, turns, width, a_at, b_at, adds_at)                                              \
asm volatile("{.reg .pred adds; setp.ne.b32 adds, %" #adds_at ", 0; "                                        \
"wgmma.mma_async.sync.aligned.m64n" #width types " {%0, %1, %2, %3"                             \
CULOAD_SUMS_##width(CULOAD_NAMES) "}, %" #a_at ", %" #b_at ", adds, 1, 1" turns ";}"            \
: "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) CULOAD_SUMS_##width(CULOAD_VALUES) \
: "l"(a), "l"(b), "r"(adds), "n"(int{TurnsA}), "n"(int{TurnsB}))
#define CULOAD_WGMMA(width, a_at, b_at, adds_at, turn_a, turn_b)                                        \
template <> struct Wgmma<width> {                                                                     \
template <class In, bool TurnsA = false, bool TurnsB = false>                                       \
static CULOAD_DEVICE void run(float* sums, u64 a, u64 b, int adds) {                                \
if constexpr (is_same<In, tf32>)                                                                  \
CULOAD_WGMMA_OF("k8.f32.tf32.tf32", "", width, a_at, b_at, adds_at);                            \
else if constexpr (is_same<In, half>)                                                             \
CULOAD_WGMMA_OF("k16.f32.f16.f16", ", %" #turn_a ", %" #turn_b, width, a_at, b_at, adds_at);    \
else                                                                                              \
CULOAD_WGMMA_OF("k16.f32.bf16.bf16", ", %" #turn_a ", %" #turn_b, width, a_at, b_at, adds_at);  \
}                                                                                                   \
};
CULOAD_WGMMA(8, 4, 5, 6, 7, 8) CULOAD_WGMMA(16, 8, 9, 10, 11, 12)
CULOAD_WGMMA(24, 12, 13, 14, 15, 16) CULOAD_WGMMA(32, 16, 17, 18, 19, 20)
CULOAD_WGMMA(40, 20, 21, 22, 23, 24) CULOAD_WGMMA(48, 24, 25, 26, 27, 28)
CULOAD_WGMMA(56, 28, 29, 30, 31, 32) CULOAD_WGMMA(64, 32, 33, 34, 35, 36)
CULOAD_WGMMA(72, 36, 37, 38, 39, 40) CULOAD_WGMMA(80, 40, 41, 42, 43, 44)
CULOAD_WGMMA(88, 44, 45, 46, 47, 48) CULOAD_WGMMA(96, 48, 49, 50, 51, 52)
CULOAD_WGMMA(104, 52, 53, 54, 55, 56) CULOAD_WGMMA(112, 56, 57, 58, 59, 60)
CULOAD_WGMMA(120, 60, 61, 62, 63, 64) CULOAD_WGMMA(128, 64, 65, 66, 67, 68)
CULOAD_WGMMA(136, 68, 69, 70, 71, 72) CULOAD_WGMMA(144, 72, 73, 74, 75, 76)
CULOAD_WGMMA(152, 76, 77, 78, 79, 80) CULOAD_WGMMA(160, 80, 81, 82, 83, 84)
CULOAD_WGMMA(168, 84, 85, 86, 87, 88) CULOAD_WGMMA(176, 88, 89, 90, 91, 92)
CULOAD_WGMMA(184, 92, 93, 94, 95, 96) CULOAD_WGMMA(192, 96, 97, 98, 99, 100)
CULOAD_WGMMA(200, 100, 101, 102, 103, 104) CULOAD_WGMMA(208, 104, 105, 106, 107, 108)
CULOAD_WGMMA(216, 108, 109, 110, 111, 112) CULOAD_WGMMA(224, 112, 113, 114, 115, 116)
CULOAD_WGMMA(232, 116, 117, 118, 119, 120) CULOAD_WGMMA(240, 120, 121, 122, 123, 124)
CULOAD_WGMMA(248, 124, 125, 126, 127, 128) CULOAD_WGMMA(256, 128, 129, 130, 131, 132)


}}
)cuda"},
{"loop.cuh", R"cuda(
#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/sum_again.cuh"

namespace cuload { namespace kernels {

template <class Index>
CULOAD_DEVICE LoopOffsets<Index> moved(LoopOffsets<Index> at, Index steps, const LoopOffsets<Index>& step) {
at.out += steps * step.out;
at.in += steps * step.in;
at.bias += steps * step.bias;
FOR_UNROLLED(b, max_loop_bounds) at.bound[b] += steps * step.bound[b];
return at;
}


template <class Index>
CULOAD_DEVICE bool is_inside(const LoopOffsets<Index>& at, const LoopSizes<Index>& s) {
bool inside = true;
FOR_UNROLLED(b, max_loop_bounds) inside &= is_below(at.bound[b], s.limit[b]);
return inside;
}


template <class Index>
CULOAD_DEVICE LoopOffsets<Index> outer_place(Index index, const LoopSizes<Index>& s) {
LoopOffsets<Index> at = s.start;
FOR_UNROLLED(a, max_loop_axes) {
if (a == s.axis_count) break;
const Division<Index> split = divide(index, s.axes[a].size);
at = moved(at, split.remainder, s.axes[a].step);
index = split.quotient;
}
return at;
}


template <int Width, class Finish, class Index>
CULOAD_DEVICE void write_piece(typename Finish::Out* out, typename Finish::Math* values,
const LoopOffsets<Index>& at, Index first, const Finish& epilogue,
const LoopSizes<Index>& s) {
const auto exists = [&](int e) { return s.out_aligned || is_below(first + e, s.length); };
typename Finish::Math biases[Width];
if (s.bias_aligned)
epilogue.template read_biases<Width>(biases, at.bias);
else
FOR_UNROLLED(e, Width) biases[e] = exists(e) ? epilogue.bias_at(at.bias + e * s.along.bias) : 0;
if (s.addend_aligned || !(Finish::has_addend || Finish::has_residual))
epilogue.template finish<Width>(values, biases, at.out);
else
FOR_UNROLLED(e, Width) values[e] = epilogue.finish_one(values[e], biases[e], at.out + e, exists(e));
const bool is_whole =
first >= 0 && first + Width <= s.length && reinterpret_cast<u64>(out + at.out) % (Width * sizeof *out) == 0;
if (s.out_aligned || is_whole)
write<Width>(out + at.out, values);
else
FOR_UNROLLED(e, Width)
if (exists(e)) write<1>(out + at.out + e, values + e);
}


CULOAD_DEVICE Raw<16> load_shifted(const void* from) {
const u32 shift = reinterpret_cast<u64>(from) & 15;
Raw<32> raw = load<32>(static_cast<const char*>(from) - shift);
if (shift & 8)
FOR_UNROLLED(i, 6) raw.words[i] = raw.words[i + 2];
if (shift & 4)
FOR_UNROLLED(i, 5) raw.words[i] = raw.words[i + 1];
Raw<16> cut;
FOR_UNROLLED(i, 4) cut.words[i] = __funnelshift_r(raw.words[i], raw.words[i + 1], 8 * shift);
return cut;
}


template <class In, int Width, bool Sums, class Again, class Finish, class Known>
__global__ void __launch_bounds__(256, 1)
map_rows(typename Finish::Out* out, const In* in, const void*, const Finish epilogue, i64 rows,
const LoopSizes<typename Known::Index> given, const Again again) {
using Index = typename Known::Index;
constexpr bool can_shift = Width * sizeof(In) == 16;
const LoopSizes<Index> s = Known::sizes(given);
begin<256>();
const auto index = static_cast<Unsigned<Index>>(blockIdx.x) * blockDim.x + threadIdx.x;
if (index >= static_cast<Unsigned<Index>>(s.count_per_row ? static_cast<Index>(rows) * s.count_per_row : s.count))
return;
const Division<Index> piece = divide(index, s.pieces_along);
LoopOffsets<Index> at = outer_place(piece.quotient, s);

Index first = piece.remainder * Width;
if (!s.out_aligned) first -= reinterpret_cast<u64>(out + at.out) / sizeof *out % Width;
at = moved(at, first, s.along);

const Index margin = s.in_aligned ? 0 : Width;
const bool as_vector = (s.in_aligned || (can_shift && s.in_contiguous)) && first >= margin &&
first + Width + margin <= s.length && is_inside(moved(at, -margin, s.along), s) &&
is_inside(moved(at, Width - 1 + margin, s.along), s);
typename Finish::Math values[Width];
#pragma unroll(Known::is_fixed ? 8 : 2)
for (Index term = 0; term < (Sums ? s.sum_count : 1); ++term) {
const In* from = in + term * s.sum_step;
Number<In> terms[Width];
if (!as_vector) {
FOR_UNROLLED(e, Width) {
const LoopOffsets<Index> one = moved<Index>(at, e, s.along);
terms[e] =
get<In>(load_if<sizeof(In)>(is_below(first + e, s.length) && is_inside(one, s), from + one.in), 0);
}
} else if (s.in_aligned) {
read<Width>(terms, from + at.in);
} else if constexpr (can_shift) {
const Raw<16> raw = load_shifted(from + at.in);
FOR_UNROLLED(e, Width) terms[e] = get<In>(raw, e);
}
FOR_UNROLLED(e, Width) values[e] = term ? values[e] + terms[e] : terms[e];
}
again.template mend<Width>(values, [&](int e) { return at.out + e * s.along.out; });
write_piece<Width>(out, values, at, first, epilogue, s);
}



template <class In, int Width, int Breadth, class Again, class Finish, class Known>
__global__ void __launch_bounds__(256, 1)
transpose(typename Finish::Out* out, const In* in, const void*, const Finish epilogue, i64,
const LoopSizes<typename Known::Index> given, const Again again) {
using Index = typename Known::Index;
const LoopSizes<Index> s = Known::sizes(given);
begin<256>();
const auto warp = (static_cast<Unsigned<Index>>(blockIdx.x) * blockDim.x + threadIdx.x) / 32;
if (warp >= static_cast<Unsigned<Index>>(s.count)) return;
const Division<Index> lane = divide(threadIdx.x % 32, s.lanes_across), across = divide(warp, s.pieces_across);
const Division<Index> along = divide(across.quotient, s.pieces_along);
const Index row = (across.remainder * s.lanes_across.value + lane.remainder) * Breadth;
const Index first = (along.remainder * (32 >> s.lanes_across.shift) + lane.quotient) * Width;
if (row >= s.breadth || first >= s.length) return;
const LoopOffsets<Index> at = moved(moved(outer_place(along.quotient, s), row, s.across), first, s.along);
typename Finish::Math values[Breadth][Width];
FOR_UNROLLED(e, Width) {
const LoopOffsets<Index> one = moved<Index>(at, e, s.along);
const bool exists = (s.out_aligned || first + e < s.length) && is_inside(one, s);
if (s.in_aligned) {
const auto raw = load_if<Breadth * sizeof(In)>(exists, in + one.in);
FOR_UNROLLED(b, Breadth) values[b][e] = get<In>(raw, b);
} else {
FOR_UNROLLED(b, Breadth)
values[b][e] = get<In>(load_if<sizeof(In)>(exists && row + b < s.breadth, in + one.in + b), 0);
}
}
FOR_UNROLLED(b, Breadth) {
again.template mend<Width>(values[b], [&](int e) { return at.out + b * s.across.out + e * s.along.out; });
if (s.in_aligned || row + b < s.breadth)
write_piece<Width>(out, values[b], moved<Index>(at, b, s.across), first, epilogue, s);
}
}

}}
)cuda"},
{"ptx.cuh", R"cuda(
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


CULOAD_DEVICE float tanh_approx(float value) {
#if __CUDA_ARCH__ >= 750
asm("tanh.approx.f32 %0, %0;" : "+f"(value));
return value;
#else
return tanhf(value);
#endif
}


CULOAD_DEVICE float exp2_approx(float value) {
asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
return value;
}
CULOAD_DEVICE float reciprocal_approx(float value) {
asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
return value;
}


CULOAD_DEVICE uint4 load_streaming(const uint4* from) { return __ldcs(from); }

CULOAD_DEVICE char* dynamic_shared_memory() {
extern __shared__ __align__(1024) char cuload_shared_memory[];
return cuload_shared_memory;
}


CULOAD_DEVICE void forget_loads() { asm volatile("" ::: "memory"); }



CULOAD_DEVICE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}


CULOAD_DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
asm volatile("griddepcontrol.launch_dependents;");
#endif
}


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


CULOAD_DEVICE void mma_tf32(float* sums, const unsigned* a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
: "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
: "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}


CULOAD_DEVICE unsigned round_to_tf32(unsigned bits) {
#if __CUDA_ARCH__ >= 900
asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(__uint_as_float(bits)));
#elif __CUDA_ARCH__ >= 800

const float value = __uint_as_float(bits);
asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
if (value != value) bits = 0x7FFFFFFF;
#endif
return bits;
}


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

}}

#endif
)cuda"},
{"short_sum.cuh", R"cuda(

#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {



template <int Pixels, int Filters, int Channels, int Rows>
struct ShortSumTile {
static constexpr int pixels = Pixels, filters = Filters, channels = Channels, rows = Rows, threads = 128;
};

template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::pixels* Tile::filters > 32 ? 3 : 4)
short_sum(In* out, const In* in, const In* filters, const Finish epilogue, i64,
const ShortSumSizes<typename Known::Index> given) {
using Index = typename Known::Index;
const ShortSumSizes<Index> sizes = Known::sizes(given);
const ConvSizes<Index>& s = sizes.conv;
const Division<Index> block = divide(blockIdx.x, sizes.filter_blocks);
const Division<Index> group = divide(block.remainder, sizes.group_blocks);
const Index first_filter = group.quotient * s.group_outputs.value + group.remainder * Tile::filters;
const Index filters_left = s.group_outputs.value - group.remainder * Tile::filters;
const int channels = static_cast<int>(s.group_inputs.value);
const int padded = (channels + Tile::channels - 1) / Tile::channels * Tile::channels;

Index in_at[Tile::pixels], out_at[Tile::pixels];
int top[Tile::pixels], left[Tile::pixels];
bool exists[Tile::pixels];
FOR_UNROLLED(p, Tile::pixels) {
const Division<Index> x =
divide((block.quotient * Tile::pixels + p) * Tile::threads + threadIdx.x, s.out_width);
const Division<Index> y = divide(x.quotient, s.out_height);
exists[p] = y.quotient < s.images;
const Index image = exists[p] ? y.quotient : 0;
top[p] = static_cast<int>(y.remainder * Taps::stride_down - s.pad_top);
left[p] = static_cast<int>(x.remainder * Taps::stride_across - s.pad_left);
in_at[p] = image * s.x.outer + top[p] * s.x.row + left[p];
out_at[p] = image * s.y.outer + y.remainder * s.y.row + x.remainder + first_filter * s.y.channel;
}
in += group.quotient * s.group_inputs.value * s.x.channel;
begin<Tile::threads>();

float* const weights = reinterpret_cast<float*>(dynamic_shared_memory());
const int terms = padded * Taps::taps;
#pragma unroll 4
for (int i = threadIdx.x; i < terms * Tile::filters; i += Tile::threads) {
const int term = i / Tile::filters, channel = term / Taps::taps, tap = term % Taps::taps;
const Index filter = first_filter + i % Tile::filters;
weights[i] =
get<In>(load_if<sizeof(In)>(channel < channels && i % Tile::filters < filters_left,
filters + (filter * s.w.outer + channel * s.w.channel +
tap / Taps::width * s.w.row + tap % Taps::width * s.w.column)),
0);
}
if (Finish::has_bias && threadIdx.x < Tile::filters && static_cast<Index>(threadIdx.x) < filters_left)
weights[terms * Tile::filters + threadIdx.x] = epilogue.bias_at(first_filter + threadIdx.x);
__syncthreads();

float sums[Tile::filters][Tile::pixels] = {};
#pragma unroll 1
for (int channel = 0; channel < padded; channel += Tile::channels)
#pragma unroll 1
for (int row = 0; row < Taps::height; row += Tile::rows) {
constexpr int taps = Tile::rows * Taps::width;
Raw<sizeof(In)> inputs[Tile::channels][taps][Tile::pixels];
FOR_UNROLLED(c, Tile::channels)
FOR_UNROLLED(t, taps)
FOR_UNROLLED(p, Tile::pixels) {
const int down = (row + t / Taps::width) * Taps::dilation_down,
across = t % Taps::width * Taps::dilation_across;
const bool inside = is_below(top[p] + down, s.in_height) && is_below(left[p] + across, s.in_width);
inputs[c][t][p] =
load_if<sizeof(In)>(inside && (c == 0 || channel + c < channels),
in + (in_at[p] + (channel + c) * s.x.channel + down * s.x.row) + across);
}
FOR_UNROLLED(c, Tile::channels)
FOR_UNROLLED(t, taps) {
float own[Tile::filters];
read<Tile::filters>(own, weights + ((channel + c) * Taps::taps + row * Taps::width + t) * Tile::filters);
FOR_UNROLLED(f, Tile::filters)
FOR_UNROLLED(p, Tile::pixels) sums[f][p] += own[f] * get<In>(inputs[c][t][p], 0);
}
}


FOR_UNROLLED(quad, Tile::filters / 4) {
const auto is_wanted = [&](int f, int p) { return exists[p] && f < filters_left; };
FOR_UNROLLED(i, 4 * Tile::pixels) {
const int f = 4 * quad + i / Tile::pixels, p = i % Tile::pixels;
sums[f][p] = epilogue.finish_one(sums[f][p], Finish::has_bias ? weights[terms * Tile::filters + f] : -0.0F,
out_at[p] + f * s.y.channel, is_wanted(f, p));
}
FOR_UNROLLED(i, 4 * Tile::pixels) {
const int f = 4 * quad + i / Tile::pixels, p = i % Tile::pixels;
if (is_wanted(f, p)) write<1>(out + (out_at[p] + f * s.y.channel), &sums[f][p]);
}
}
}

}}
)cuda"},
{"sizes.cuh", R"cuda(
#pragma once

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {




template <class Index>
struct Divisor {
Index value, multiplier, shift;
};

template <class Index>
struct MatrixStrides {
Index row, column, batch;
};

template <class Index>
struct GemmSizes {
Index m, n, k;
Divisor<Index> m_tiles;
MatrixStrides<Index> a, b, c;

Index is_ranged;
Index bias_per_row, bias_batch;
};

constexpr int max_batch_axes = 4;

template <class Index>
struct BatchStep {
Index a, b, c;
};

template <class Index>
struct BatchAxisSizes {
Divisor<Index> size;
BatchStep<Index> step;
};


template <class Index>
struct BatchSizes {
Index axis_count;
BatchAxisSizes<Index> axes[max_batch_axes];
};

template <class Index>
struct BatchedSizes {
GemmSizes<Index> gemm;
Divisor<Index> n_tiles;
Index warps, out_in_vectors;
BatchSizes<Index> batches;
};


template <class Index>
struct ImageStrides {
Index outer, channel, row, column;
};

template <class Index>
struct ConvSizes {
Index images, in_height, in_width, out_channels, pad_top, pad_left;
Divisor<Index> out_height, out_width, group_inputs, group_outputs;
ImageStrides<Index> x, w, y;
};


template <class Index>
struct DotSizes {
GemmSizes<Index> gemm;
ConvSizes<Index> conv;
BatchSizes<Index> batches;
};


template <class Index>
struct TiledConvSizes {
ConvSizes<Index> conv;
Divisor<Index> tiles_down, tiles_across;

Divisor<Index> lanes;
};

template <class Index>
struct ShortSumSizes {
ConvSizes<Index> conv;

Divisor<Index> filter_blocks, group_blocks;
};

constexpr int tiled_side = 128, tiled_axes = 4;



template <class Index>
struct TiledPlace {
Index first, other, coordinate[3];
};

template <class Index>
struct TiledAxis {
Divisor<Index> size;
TiledPlace<Index> step;
};

template <class Index>
struct TiledSizes {
Index m, n, k, is_ranged;
Divisor<Index> row_tiles, column_tiles;
Index first_batch, second_batch, out_batch, bias_batch, second_column, out_column;

Index first_in_vectors, second_in_vectors, out_in_pairs;

TiledAxis<Index> rows[tiled_axes], depth[tiled_axes];
TiledPlace<Index> start;

Index limit[3];
Divisor<Index> spacing[3];
Index stride[3];
BatchSizes<Index> batches;
};

constexpr int max_loop_bounds = 4, max_loop_axes = 8;


template <class Index>
struct LoopOffsets {
Index out, in, bias, bound[max_loop_bounds];
};

template <class Index>
struct LoopAxis {
Divisor<Index> size;
LoopOffsets<Index> step;
};

template <class Index>
struct LoopSizes {

Index count, count_per_row;

Index length, breadth;
LoopOffsets<Index> start, along, across;
Divisor<Index> pieces_along, pieces_across, lanes_across;
Index limit[max_loop_bounds];
Index sum_count, sum_step;

Index out_aligned, in_aligned, addend_aligned, bias_aligned, in_contiguous;

Index axis_count;
LoopAxis<Index> axes[max_loop_axes];
};

template <class Index>
struct HalvesSizes {
Index rows, k, low_part;
MatrixStrides<Index> in, out;

Index addresses_at;
};

template <class Index>
struct UnscaleSizes {
Index m;
Divisor<Index> pieces;
MatrixStrides<Index> in, c;

Index row_scales, column_scales, columns_at;
Index bias_per_row;

Index row_addresses_at, column_addresses_at, k, a_step, b_step;
};

}}}}
)cuda"},
{"small_tile.cuh", R"cuda(
#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {


struct MatrixRows {
template <class Index>
struct Row {
Index start;

CULOAD_DEVICE bool holds(int, const DotSizes<Index>&) const { return true; }
CULOAD_DEVICE Index offset(int k, const DotSizes<Index>&) const { return start + k; }
};

template <class Index>
static CULOAD_DEVICE Row<Index> row(Index m, const DotSizes<Index>& s) {
return {m * s.gemm.a.row};
}
template <class Index>
static CULOAD_DEVICE Index out_offset(Index m, const DotSizes<Index>& s) {
return m * s.gemm.c.row;
}
};


template <class Taps>
struct ImageRows {
template <class Index>
struct Row {
Index start;
int top, left;


CULOAD_DEVICE bool holds(int k, const DotSizes<Index>& s) const {
const auto tap = static_cast<u32>(divide(k, s.conv.group_inputs).quotient);
return is_below(top + static_cast<int>(tap / Taps::width) * Taps::dilation_down, s.conv.in_height) &&
is_below(left + static_cast<int>(tap % Taps::width) * Taps::dilation_across, s.conv.in_width);
}
CULOAD_DEVICE Index offset(int k, const DotSizes<Index>& s) const {
const Division<Index> split = divide(k, s.conv.group_inputs);
const auto tap = static_cast<u32>(split.quotient);
return start + static_cast<Index>(tap / Taps::width) * Taps::dilation_down * s.conv.x.row +
static_cast<Index>(tap % Taps::width) * Taps::dilation_across * s.conv.x.column + split.remainder;
}
};

template <class Index>
static CULOAD_DEVICE Row<Index> row(Index m, const DotSizes<Index>& s) {
const Division<Index> x = divide(m, s.conv.out_width), y = divide(x.quotient, s.conv.out_height);
const auto top = static_cast<int>(y.remainder * Taps::stride_down - s.conv.pad_top);
const auto left = static_cast<int>(x.remainder * Taps::stride_across - s.conv.pad_left);
return {y.quotient * s.conv.x.outer + top * s.conv.x.row + left * s.conv.x.column, top, left};
}
template <class Index>
static CULOAD_DEVICE Index out_offset(Index m, const DotSizes<Index>& s) {
const Division<Index> x = divide(m, s.conv.out_width), y = divide(x.quotient, s.conv.out_height);
return y.quotient * s.conv.y.outer + y.remainder * s.conv.y.row + x.remainder * s.conv.y.column;
}
};


template <int Height, int Width, class Index>
struct BlockTile {
Index first_row, first_column, rows, batch;
BatchStep<Index> start;

CULOAD_DEVICE BlockTile(const DotSizes<Index>& s, i64 rows_of_run)
: rows(s.gemm.is_ranged ? static_cast<Index>(rows_of_run) : s.gemm.m),
batch(blockIdx.z),
start(batch_start(batch, {s.gemm.a.batch, s.gemm.b.batch, s.gemm.c.batch}, s.batches)) {
const Division<Index> tile = divide(blockIdx.x, s.gemm.m_tiles);
first_row = tile.remainder * Height;
first_column = tile.quotient * Width;
}


template <class Rows, int Threads, int Parts, class Finish>
CULOAD_DEVICE void write_sum(typename Finish::Out* out,
const typename Finish::Math (&partial)[Parts][Height * Width],
const Finish& epilogue, const DotSizes<Index>& s) const {
__syncthreads();
for (int e = threadIdx.x; e < Height * Width; e += Threads) {
const Index m = first_row + e / Width, n = first_column + e % Width;
if (m >= rows || n >= s.gemm.n) continue;
const Index at = start.c + Rows::out_offset(m, s) + n * s.gemm.c.column;
typename Finish::Math sum = 0;
FOR_UNROLLED(part, Parts) sum += partial[part][e];
sum =
epilogue.finish_one(sum, epilogue.bias_at(batch * s.gemm.bias_batch + (s.gemm.bias_per_row ? m : n)), at);
write<1>(out + at, &sum);
}
}
};

}}
)cuda"},
{"split_f32.cuh", R"cuda(
#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {



constexpr float faint_below = 0.125F, sum_for_each_faint = 2048;



constexpr u32 mantissa_mask = 0x7FFFFF;
CULOAD_DEVICE u32 faint_count(float scale) { return __float_as_uint(scale) & mantissa_mask; }
CULOAD_DEVICE double power_of_two(float scale) { return __uint_as_float(__float_as_uint(scale) & ~mantissa_mask); }



template <bool AlongK, int Vector, class Finish, class Known>
__global__ void __launch_bounds__(AlongK ? 256 : 512)
split_into_halves(half* out, const float* in, float* scales, const Finish, i64,
const HalvesSizes<typename Known::Index> given) {
using Index = typename Known::Index;
constexpr int threads = AlongK ? 256 : 512, block_rows = AlongK ? 1 : 16, own_rows = AlongK ? 1 : Vector;
constexpr int row_lanes = block_rows / own_rows, k_step = AlongK ? Vector : 1,
k_turn = threads / row_lanes * k_step;
__shared__ u32 largest[block_rows], faint_counts[block_rows];
const HalvesSizes<Index> s = Known::sizes(given);
if (threadIdx.x < block_rows) largest[threadIdx.x] = faint_counts[threadIdx.x] = 0;
__syncthreads();
begin<threads>();
const int own = threadIdx.x % row_lanes * own_rows, first = threadIdx.x / row_lanes * k_step;
const Index row = static_cast<Index>(blockIdx.x) * block_rows + own, batch = blockIdx.z;
const int end = row < s.rows ? static_cast<int>(s.k) : 0;
in += batch * s.in.batch + row * s.in.row;
out += batch * s.out.batch + row * s.out.row;


u32 most[own_rows] = {};
#pragma unroll 8
for (int k = first; k < end; k += k_turn) {
const auto raw = load<4 * Vector>(in + k * s.in.column);
FOR_UNROLLED(e, Vector) most[e % own_rows] = max(most[e % own_rows], raw.words[e] & 0x7FFFFFFF);
}
FOR_UNROLLED(e, own_rows) {
#pragma unroll
for (int distance = row_lanes; distance < 32; distance *= 2)
most[e] = max(most[e], __shfl_xor_sync(~0U, most[e], distance));
if (threadIdx.x % 32 < row_lanes) atomicMax(largest + own + e, most[e]);
}
__syncthreads();
float up[own_rows];
FOR_UNROLLED(e, own_rows) {
const u32 exponent = max(largest[own + e] >> 23, 15U) - 14;
up[e] = __uint_as_float((254 - exponent) << 23);
}

constexpr int loads = 4;
u32 faint[own_rows] = {};
for (int start = first; start < end; start += loads * k_turn) {
Raw<4 * Vector> raw[loads];
FOR_UNROLLED(u, loads)
raw[u] = load_if<4 * Vector>(start + u * k_turn < s.k, in + (start + u * k_turn) * s.in.column);
FOR_UNROLLED(u, loads) {
const Index k = start + u * k_turn;
float high[Vector], low[Vector];
FOR_UNROLLED(e, Vector) {
high[e] = get<float>(raw[u], e) * up[e % own_rows];
low[e] = high[e] - half(high[e]);
faint[e % own_rows] += get<float>(raw[u], e) != 0 && fabsf(high[e]) < faint_below;
}
if (k >= s.k) continue;
FOR_UNROLLED(part, 3) {
float chosen[Vector];
FOR_UNROLLED(e, Vector) chosen[e] = part == s.low_part ? low[e] : high[e];
write<Vector>(out + (part * s.k + k) * s.out.column, chosen);
}
}
}
FOR_UNROLLED(e, own_rows)
if (faint[e]) atomicAdd(faint_counts + own + e, faint[e]);
__syncthreads();
FOR_UNROLLED(e, own_rows) {
if (first != 0 || !end) break;
const Index at = batch * s.rows + row + e;
scales[at] =
__uint_as_float(((254U << 23) - __float_as_uint(up[e])) | min(faint_counts[own + e], mantissa_mask));
reinterpret_cast<const float**>(scales + s.addresses_at)[at] = in + e * s.in.row;
}
}


template <class Index>
CULOAD_DEVICE float sum_again(float value, const float* a, const float* b, const UnscaleSizes<Index>& s) {
const int lane = threadIdx.x % 32;
for (u32 waiting = __ballot_sync(~0U, a != nullptr); waiting; waiting &= waiting - 1) {
const int owner = __ffs(waiting) - 1;
const auto* row = reinterpret_cast<const float*>(__shfl_sync(~0U, reinterpret_cast<u64>(a), owner));
const auto* column = reinterpret_cast<const float*>(__shfl_sync(~0U, reinterpret_cast<u64>(b), owner));
float sum = 0;
#pragma unroll 4
for (Index k = lane; k < s.k; k += 32) sum += row[k * s.a_step] * column[k * s.b_step];
FOR_UNROLLED(i, 5) sum += __shfl_xor_sync(~0U, sum, 1 << i);
if (lane == owner) value = sum;
}
return value;
}




template <int Vector, class Finish, class Known>
__global__ void __launch_bounds__(256)
unscale(float* out, const float* product, const float* scales, const Finish epilogue, i64,
const UnscaleSizes<typename Known::Index> given) {
using Index = typename Known::Index;
const UnscaleSizes<Index> s = Known::sizes(given);
begin<256>();
const Division<Index> place = divide(static_cast<Unsigned<Index>>(blockIdx.x) * 256 + threadIdx.x, s.pieces);
const Index m = place.quotient, n = place.remainder * Vector, batch = blockIdx.z;
const bool exists = m < s.m;
const Index at = batch * s.c.batch + m * s.c.row + n;
const Index row = batch * s.row_scales + m, column = batch * s.column_scales + n;
product += batch * s.in.batch + m * s.in.row + n;
const float row_scale = exists ? scales[row] : 0;
const float* column_scales = scales + s.columns_at + column;
const auto unscaled = [&](float sum, int e) {

return static_cast<float>(sum * (power_of_two(row_scale) * power_of_two(column_scales[e])));
};
const auto is_spoilt = [&](float sum, int e) {

return !(fabsf(sum) >= sum_for_each_faint * (faint_count(row_scale) + faint_count(column_scales[e])));
};
const auto finished = [&](float value, int e) {
return epilogue.finish_one(value, epilogue.bias_at(s.bias_per_row ? m : n + e), at + e);
};
bool in_doubt = false;
if (exists) {
float values[Vector];
read<Vector>(values, product);
FOR_UNROLLED(e, Vector) {
in_doubt |= is_spoilt(values[e], e);
values[e] = finished(unscaled(values[e], e), e);
}
if (!in_doubt) write<Vector>(out + at, values);
}
if (!__ballot_sync(~0U, in_doubt)) return;
#pragma unroll 1
for (int e = 0; e < Vector; ++e) {
const float *a = nullptr, *b = nullptr;
if (in_doubt && is_spoilt(product[e], e)) {
a = reinterpret_cast<const float* const*>(scales + s.row_addresses_at)[row];
b = reinterpret_cast<const float* const*>(scales + s.column_addresses_at)[column + e];
}
const float value = sum_again(in_doubt ? unscaled(product[e], e) : 0, a, b, s);
if (in_doubt) out[at + e] = finished(value, e);
}
}

}}
)cuda"},
{"stem.cuh", R"cuda(




#pragma once

#include "cuload/epilogue.cuh"
#include "cuload/strip_sizes.cuh"

namespace cuload { namespace kernels {


template <class Taps, int Channels, int Unit, int Lead, int Groups, int Blocks, int Height>
struct StemTile {
static constexpr int channels = Channels, unit = Unit, lead = Lead, groups = Groups, blocks = Blocks,
height = Height;
static constexpr int threads = 128, filters = 32 * Groups, run = Taps::width * Channels;

static constexpr int row_pieces = (Lead + run + 7) / 8, pieces = Taps::height * row_pieces;

static constexpr int pitch = (pieces | 1) * 8;

static_assert(row_pieces <= 4 && Lead < Unit && Unit <= 2);
static_assert(Taps::dilation_down == 1 && Taps::dilation_across == 1 && Taps::stride_down <= Taps::height);
};


template <class Taps, class Tile, class In, class Index>
struct StemColumn {
static constexpr int loads = 2 / Tile::unit;
using Row = u32[Tile::row_pieces][loads];

Index in_at;

int start, length;
Index out_at;

CULOAD_DEVICE void locate(Index column, const ConvSizes<Index>& s) {
const Division<Index> x = divide(column, s.out_width);
start = static_cast<int>(x.remainder * Taps::stride_across - s.pad_left) * Tile::channels + in_run(0);
length = x.quotient < s.images ? static_cast<int>(s.in_width) * Tile::channels : 0;
in_at = x.quotient * s.x.outer + start;
out_at = x.quotient * s.y.outer + x.remainder * s.y.column;
}


CULOAD_DEVICE void fetch(Row& to, const In* in, int y, int end, const ConvSizes<Index>& s) const {
const int limit = is_below(y, end) ? length : 0;
const In* const from = in + (in_at + y * s.x.row);
FOR_UNROLLED(piece, Tile::row_pieces)
FOR_UNROLLED(e, loads) {
const int i = 8 * piece + e;
const bool is_read =
i + 6 - Tile::lead < Tile::run || (i - Tile::lead < Tile::run && in_run(i) < Tile::run);
to[piece][e] = load_if<2 * Tile::unit>(is_read && is_below(start + i, limit), from + i).words[0];
}
}


static CULOAD_DEVICE u32 word_of(const Row& row, int piece) {
if constexpr (Tile::unit == 1) return row[piece][0] | row[piece][loads - 1] << 16;
u32 mask = ~0U;
if (piece == 0 && Tile::lead && in_run(0) < 0) mask = 0xFFFF0000U;
if (piece == Tile::row_pieces - 1 && (Tile::lead + Tile::run) % 2 && in_run(8 * piece + 1) == Tile::run)
mask &= 0xFFFFU;
return row[piece][0] & mask;
}

static CULOAD_DEVICE int in_run(int i) { return static_cast<int>(threadIdx.x % 4) * 2 + i - Tile::lead; }
};


template <class Taps, class Tile, class In, class Index>
CULOAD_DEVICE void read_stem_filters(u32 (&right)[4 * Tile::groups][Tile::pieces], const In* filters,
Index first_filter, const ConvSizes<Index>& s) {
__shared__ __align__(16) u32 staged[Tile::filters * Tile::pitch / 2];
const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, i = lane - Tile::lead;
constexpr int size = Taps::height * Tile::run;

const Index own_filter = first_filter + 2 * warp;
const In* const from = filters + (own_filter * size + i);
Raw<2> weights[8 * Tile::groups][Taps::height];
FOR_UNROLLED(n, 8 * Tile::groups) {
const bool exists = is_below(i, Tile::run) && own_filter + n / 2 * 8 < s.out_channels;
FOR_UNROLLED(r, Taps::height)
weights[n][r] = load_if<2>(exists, from + (n / 2 * 8 + n % 2) * size + r * Tile::run);
}
u16* const to = reinterpret_cast<u16*>(staged) + 8 * warp * Tile::pitch + lane;
if (lane < 8 * Tile::row_pieces) {
FOR_UNROLLED(n, 8 * Tile::groups)
FOR_UNROLLED(r, Taps::height)
store(to + (n / 8 * 32 + n % 8) * Tile::pitch + 8 * r * Tile::row_pieces, weights[n][r]);
}
__syncthreads();
FOR_UNROLLED(j, 4 * Tile::groups)
FOR_UNROLLED(piece, Tile::pieces)
right[j][piece] = staged[(8 * j + lane / 4) * (Tile::pitch / 2) + 4 * piece + lane % 4];
}


template <class In, class Taps, class Tile, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
stem(In* out, const In* in, const In* filters, const Finish epilogue, i64,
const StemSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Column = StemColumn<Taps, Tile, In, Index>;

constexpr int fresh = Tile::height * Taps::stride_down, kept = Taps::height - Taps::stride_down;
constexpr int row_words = 2 * Tile::row_pieces;
const StemSizes<Index> sizes = Known::sizes(given);
const ConvSizes<Index>& s = sizes.conv;
const Division<Index> block = divide(blockIdx.x, sizes.filter_blocks),
task = divide(block.quotient * 4 + threadIdx.x / 32, sizes.strips);
const Index first_filter = block.remainder * Tile::filters, channel = first_filter + threadIdx.x % 4 * 8;
const int top = static_cast<int>(task.remainder * sizes.strip_height),
bottom = static_cast<int>(min(top + sizes.strip_height, s.out_height.value));
Column columns[2];
FOR_UNROLLED(i, 2) columns[i].locate(task.quotient * 16 + 8 * i + threadIdx.x % 32 / 4, s);
const auto first_row = [&](int y) { return y * Taps::stride_down - static_cast<int>(s.pad_top); };
const int end = max(0, min(first_row(bottom - 1) + Taps::height, static_cast<int>(s.in_height)));
begin<Tile::threads>();

typename Column::Row rows[kept + fresh][2];
FOR_UNROLLED(r, kept + fresh)
FOR_UNROLLED(i, 2) columns[i].fetch(rows[r][i], in, first_row(top) + r, end, s);
float biases[Tile::groups][8];
FOR_UNROLLED(group, Tile::groups)
epilogue.template read_biases<8>(biases[group], min(channel + 32 * group, s.out_channels - 8));
u32 right[4 * Tile::groups][Tile::pieces];
read_stem_filters<Taps, Tile>(right, filters, first_filter, s);
u32 window[(kept + fresh) * row_words];
const auto enter = [&](int r) {
FOR_UNROLLED(i, row_words) window[r * row_words + i] = Column::word_of(rows[r][i % 2], i / 2);
};
FOR_UNROLLED(r, kept) enter(r);

#pragma unroll 1
for (int y = top; y < bottom; y += Tile::height) {
FOR_UNROLLED(r, fresh) {
enter(kept + r);
FOR_UNROLLED(i, 2) columns[i].fetch(rows[kept + r][i], in, first_row(y) + fresh + kept + r, end, s);
}
FOR_UNROLLED(group, Tile::groups) {
float sums[Tile::height][4][4] = {};
FOR_UNROLLED(step, (Tile::pieces + 1) / 2)
FOR_UNROLLED(down, Tile::height)
FOR_UNROLLED(j, 4) {
const u32 *const left = window + down * Taps::stride_down * row_words + 4 * step,
*const column = right[4 * group + j] + 2 * step;
if (2 * step + 1 < Tile::pieces)
mma<In>(sums[down][j], {{left[0], left[1], left[2], left[3]}}, column);
else
mma_half_step<In>(sums[down][j], left, *column);
}
FOR_UNROLLED(down, Tile::height)
FOR_UNROLLED(i, 2) {
float eight[8];
FOR_UNROLLED(e, 8) eight[e] = sums[down][e / 2][2 * i + e % 2];
const Index at = columns[i].out_at + (y + down) * s.y.row + channel + 32 * group;
const bool exists = columns[i].length && channel + 32 * group < s.out_channels && y + down < bottom;
epilogue.template finish<8>(eight, biases[group], at, exists);
Raw<16> packed;
FOR_UNROLLED(j, 4) packed.words[j] = pack_two<In>(eight[2 * j], eight[2 * j + 1]);
if (exists) store(out + at, packed);
}
}
FOR_UNROLLED(i, kept * row_words) window[i] = window[i + fresh * row_words];
}
}

}}
)cuda"},
{"strip_sizes.cuh", R"cuda(
#pragma once

#include "cuload/sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {

template <class Index>
struct BandedSizes {
ConvSizes<Index> conv;

Divisor<Index> segments_down, segments_across, block_segments, channel_blocks;

Index quads, slots;
};

template <class Index>
struct StemSizes {
ConvSizes<Index> conv;
Divisor<Index> filter_blocks, strips;
Index strip_height;
};

}}}}
)cuda"},
{"sum_again.cuh", R"cuda(

#pragma once

#include "cuload/common.cuh"
#include "cuload/sum_again_sizes.cuh"

namespace cuload { namespace kernels {

struct KeepSums {
template <int Count, class Math, class OffsetOf>
CULOAD_DEVICE void mend(Math*, OffsetOf) const {}
};

template <class First, class Second>
struct SumAgain : WholeSum {

template <int Count, class OffsetOf>
CULOAD_DEVICE void mend(float* values, OffsetOf offset_of) const {
static_assert(Count <= 32, "each value needs a bit");
u32 overflowed = 0;
FOR_UNROLLED(i, Count) overflowed |= u32(fabsf(values[i]) > 65504.0F) << i;
#pragma unroll 1
for (; overflowed; overflowed &= overflowed - 1) {
const int which = __ffs(overflowed) - 1;
const float sum = sum_at(offset_of(which));

FOR_UNROLLED(i, Count) values[i] = i == which ? sum : values[i];
}
}

private:
static CULOAD_DEVICE void move(SumAxis& at, i64 steps, const SumAxis& axis) {
at.first += steps * axis.first;
at.second += steps * axis.second;
FOR_UNROLLED(b, 3) at.bound[b] += steps * axis.bound[b];
}

CULOAD_DEVICE bool enter_bounds(SumAxis& at) const {
bool inside = true;
FOR_UNROLLED(b, 3) {
const i64 value = bounds[b].start + at.bound[b], coordinate = value / bounds[b].divisor;
inside &= value >= 0 && coordinate * bounds[b].divisor == value && coordinate < bounds[b].limit;
at.first += coordinate * bounds[b].stride;
}
return inside;
}

CULOAD_DEVICE float sum_at(i64 offset) const {
SumAxis element = {};
#pragma unroll 1
for (int a = 0; a < axis_count; ++a) {
const i64 index = offset / axes[a].out;
offset -= index * axes[a].out;
move(element, index, axes[a]);
}
const SumAxis& inner = sums[sum_count - 1];
float sum = 0;
#pragma unroll 1
for (i64 run = 0;; ++run) {
SumAxis at = element;
i64 rest = run;
#pragma unroll 1
for (int a = 0; a < sum_count - 1; rest /= sums[a++].size) move(at, rest % sums[a].size, sums[a]);
if (rest) break;
if (!enter_bounds(at)) continue;
#pragma unroll 1
for (i64 k = 0; k < inner.size; ++k)
sum += read(static_cast<const First*>(first) + at.first + k * inner.first) *
read(static_cast<const Second*>(second) + at.second + k * inner.second);
}
return sum * static_cast<float>(alpha) * (first_scale ? *first_scale * *second_scale : 1.0F);
}
};

}}
)cuda"},
{"sum_again_sizes.cuh", R"cuda(
#pragma once

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {

struct SumAxis {
long long size, out, first, second, bound[3];
};

struct SumBound {
long long start, limit, stride, divisor;
};



struct WholeSum {
const void *first, *second;
const float *first_scale, *second_scale;
double alpha;
int axis_count, sum_count;
SumAxis axes[8], sums[4];
SumBound bounds[3];
};

}}}}
)cuda"},
{"tiled.cuh", R"cuda(


#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {



enum class Source { matrix, image, spaced_image };



template <class In, bool OnTensorCores, bool AlongK>
struct Stage {

using Factor = typename Choose<is_same<In, bfloat16>, bfloat16, half>::Type;

using Cell = typename Choose<OnTensorCores, u32, Number<In>>::Type;
static constexpr int piece_cells = 16 / sizeof(Cell), cells = 4 * piece_cells;
static constexpr int piece = OnTensorCores ? 8 : piece_cells, depth = 4 * piece, lanes = tiled_side / piece;

static constexpr int row_step = AlongK ? cells + piece_cells : 1, cell_step = AlongK ? 1 : tiled_side + 8;
static constexpr int size = tiled_side * (cells + piece_cells);

Raw<piece * sizeof(In)> pieces[2];

static CULOAD_DEVICE int row_of(int p) { return AlongK ? threadIdx.x / 4 + 64 * p : threadIdx.x % lanes * piece; }
static CULOAD_DEVICE int k_of(int p) { return AlongK ? threadIdx.x % 4 * piece : threadIdx.x / lanes * 2 + p; }

static CULOAD_DEVICE bool is_aligned(const In* base) {
return reinterpret_cast<u64>(base) % (piece * sizeof(In)) == 0;
}


template <class Index, class Locate>
CULOAD_DEVICE void fetch(const In* base, bool in_vectors, Locate locate) {
Index at;
if (in_vectors) {
FOR_UNROLLED(p, 2) {
const bool exists = locate(row_of(p), k_of(p), at);
pieces[p] = load_if<piece * sizeof(In)>(exists, base + at);
}
return;
}
Raw<sizeof(In)> elements[2][piece];
FOR_UNROLLED(p, 2) {
FOR_UNROLLED(e, piece) {
const bool exists = locate(row_of(p) + (AlongK ? 0 : e), k_of(p) + (AlongK ? e : 0), at);
elements[p][e] = load_if<sizeof(In)>(exists, base + at);
}
}
FOR_UNROLLED(p, 2) {
pieces[p] = {};
FOR_UNROLLED(e, piece) {
FOR_UNROLLED(w, (int{sizeof(In)} + 3) / 4)
pieces[p].words[e * sizeof(In) / 4 + w] |= elements[p][e].words[w] << (e * sizeof(In) % 4 * 8);
}
}
}


CULOAD_DEVICE u32 pair(int p, int i, int q, int j) const {
if constexpr (sizeof(In) == 1)
return pack_halves(get<In>(pieces[p], i), get<In>(pieces[q], j));
else if constexpr (AlongK)
return pieces[p].words[i / 2];
else
return get<u16>(pieces[p], i) | get<u16>(pieces[q], j) << 16;
}

CULOAD_DEVICE void put(Cell* tile) const {
FOR_UNROLLED(p, 2) {
Cell values[piece_cells];
FOR_UNROLLED(c, piece_cells) {
if constexpr (!OnTensorCores)
values[c] = get<In>(pieces[p], c);
else
values[c] = AlongK ? pair(p, 2 * c, p, 2 * c + 1) : pair(0, 4 * p + c, 1, 4 * p + c);
}
const int row = row_of(p) + (OnTensorCores && !AlongK ? 4 * p : 0), cell = k_of(p) / (OnTensorCores ? 2 : 1);
write<piece_cells>(tile + row * row_step + cell * cell_step, values);
}
}

static CULOAD_DEVICE Cell at(const Cell* tile, int row, int cell) {
return tile[row * row_step + cell * cell_step];
}
};


template <Source Kind, class Index>
CULOAD_DEVICE TiledPlace<Index> tiled_place(Index index, const TiledAxis<Index>* axes, TiledPlace<Index> at) {
if constexpr (Kind == Source::matrix) {
return {index * axes[0].step.first, index * axes[0].step.other, {}};
} else {
FOR_UNROLLED(a, tiled_axes) {
const Division<Index> split = divide(index, axes[a].size);
at.first += split.remainder * axes[a].step.first;
at.other += split.remainder * axes[a].step.other;
FOR_UNROLLED(d, 3) at.coordinate[d] += split.remainder * axes[a].step.coordinate[d];
index = split.quotient;
}
return at;
}
}



template <bool OnTensorCores, class Left, class Right, class Math>
CULOAD_DEVICE void multiply_tiles(Math (&sums)[4][4][4], const typename Left::Cell* left,
const typename Right::Cell* right, int top, int start) {
const int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
if constexpr (OnTensorCores) {
FOR_UNROLLED(part, 2) {
u32 b[4][2];
FOR_UNROLLED(j, 4)
FOR_UNROLLED(w, 2) b[j][w] = Right::at(right, start + 8 * j + g, 8 * part + 4 * w + t);
FOR_UNROLLED(i, 4) {
Raw<16> a;
FOR_UNROLLED(w, 4) a.words[w] = Left::at(left, top + 16 * i + w % 2 * 8 + g, 8 * part + w / 2 * 4 + t);
FOR_UNROLLED(j, 4) mma<typename Left::Factor>(sums[i][j], a, b[j]);
}
}
} else {
#pragma unroll 2
for (int k = 0; k < Left::cells; ++k) {
Math b[8];
FOR_UNROLLED(j, 8) b[j] = Right::at(right, start + j / 2 * 8 + 2 * t + j % 2, k);
FOR_UNROLLED(i, 8) {
const Math a = Left::at(left, top + 8 * i + g, k);
FOR_UNROLLED(j, 8) sums[i / 2][j / 2][i % 2 * 2 + j % 2] += a * b[j];
}
}
}
}


template <class First, class Second, bool OnTensorCores, bool FirstAlongK, bool SecondAlongK, Source Kind,
class Finish, class Known>
__global__ void __launch_bounds__(256, Kind == Source::matrix && sizeof(First) + sizeof(typename Known::Index) <= 8
? 2
: 1)
tiled(typename Finish::Out* out, const First* first, const Second* second, const Finish epilogue, i64 rows,
const TiledSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Place = TiledPlace<Index>;
using Math = typename Finish::Math;
using Left = Stage<First, OnTensorCores, FirstAlongK>;
using Right = Stage<Second, OnTensorCores, SecondAlongK>;
constexpr int depth = Left::depth;


constexpr bool has_tables = Kind != Source::matrix;
constexpr int gap = sizeof(Index) == 4;
__shared__ __align__(16) typename Left::Cell tiles[2][2][Left::size];
__shared__ Place row_table[has_tables ? tiled_side + gap * tiled_side / 8 : 1],
k_table[2][has_tables ? depth : 1];

const TiledSizes<Index> s = Known::sizes(given);
const Division<Index> across = divide(blockIdx.x, s.column_tiles), down = divide(across.quotient, s.row_tiles);
const Index m = s.is_ranged ? static_cast<Index>(rows) : s.m, batch = down.quotient;
const Index first_row = down.remainder * tiled_side, first_column = across.remainder * tiled_side;
const int thread = threadIdx.x;
begin<256>();
if (first_row >= m) return;
const BatchStep<Index> origin = batch_start(batch, {s.first_batch, s.second_batch, s.out_batch}, s.batches);
first += origin.a;
second += origin.b;

const auto list_step = [&](Index k, int table) {
if (has_tables && thread < depth) k_table[table][thread] = tiled_place<Kind>(k + thread, s.depth, Place{});
};
const auto row_place = [&](int row) {
return has_tables ? row_table[row + gap * row / 8] : tiled_place<Kind>(first_row + row, s.rows, s.start);
};
if constexpr (has_tables) {
if (thread < tiled_side)
row_table[thread + gap * thread / 8] = tiled_place<Kind>(first_row + thread, s.rows, s.start);
list_step(0, 0);
__syncthreads();
}

const bool first_in_vectors = s.first_in_vectors && Left::is_aligned(first);
const bool second_in_vectors = s.second_in_vectors && Right::is_aligned(second);
const int top = thread / 128 * 64, start = thread / 32 % 4 * 32;
Math sums[4][4][4] = {};
Left left;
Right right;
int side = 0;
#pragma unroll 1
for (Index next = 0; next < s.k + depth; next += depth, side ^= 1) {
const auto k_place = [&](int k) {
return has_tables ? k_table[side][k] : tiled_place<Kind>(next + k, s.depth, Place{});
};
if (next < s.k) {
left.template fetch<Index>(first, first_in_vectors, [&](int row, int k, Index& at) {
const Place r = row_place(row), step = k_place(k);
bool exists = first_row + row < m && next + k < s.k;
at = r.first + step.first;
FOR_UNROLLED(d, has_tables ? 3 : 0) {
Index coordinate = r.coordinate[d] + step.coordinate[d];
if constexpr (Kind == Source::spaced_image) {
const Division<Index> split = divide(coordinate < 0 ? 0 : coordinate, s.spacing[d]);
exists &= coordinate >= 0 && split.remainder == 0;
coordinate = split.quotient;
at += coordinate * s.stride[d];
}
exists &= is_below(coordinate, s.limit[d]);
}
return exists;
});
right.template fetch<Index>(second, second_in_vectors, [&](int column, int k, Index& at) {
at = (first_column + column) * s.second_column + k_place(k).other;
return first_column + column < s.n && next + k < s.k;
});
list_step(next + depth, side ^ 1);
}
if (next > 0)
multiply_tiles<OnTensorCores, Left, Right>(sums, tiles[side ^ 1][0], tiles[side ^ 1][1], top, start);
if (next >= s.k) break;
left.put(tiles[side][0]);
right.put(tiles[side][1]);
__syncthreads();
}

const auto column_of = [&](int j) { return first_column + start + j / 2 * 8 + thread % 4 * 2 + j % 2; };
const bool in_pairs = s.out_in_pairs && reinterpret_cast<u64>(out) % (2 * sizeof *out) == 0;
Math biases[8];
FOR_UNROLLED(j, 8) biases[j] = column_of(j) < s.n ? epilogue.bias_at(batch * s.bias_batch + column_of(j)) : 0;
FOR_UNROLLED(i, 8) {
const int row = top + 8 * i + thread % 32 / 4;
if (first_row + row >= m) break;
const Index at = origin.c + row_place(row).other;
Math values[8];
FOR_UNROLLED(j, 8)
values[j] = epilogue.finish_one(sums[i / 2][j / 2][i % 2 * 2 + j % 2], biases[j],
at + column_of(j) * s.out_column, column_of(j) < s.n);
if (in_pairs) {
FOR_UNROLLED(j, 4)
if (column_of(2 * j) < s.n) write<2>(out + at + column_of(2 * j), values + 2 * j);
} else {
FOR_UNROLLED(j, 8)
if (column_of(j) < s.n) write<1>(out + at + column_of(j) * s.out_column, values + j);
}
}
}

}}
)cuda"},
{"types.cuh", R"cuda(
#pragma once

#include "cuload/ptx.cuh"

namespace cuload {


struct half {
unsigned short bits;

half() = default;
CULOAD_DEVICE half(float value) : bits(static_cast<unsigned short>(kernels::pack_halves(value, 0))) {}
CULOAD_DEVICE operator float() const { return kernels::half_to_float(bits, false); }
CULOAD_DEVICE half& operator+=(float other) { return *this = *this + other; }
CULOAD_DEVICE half& operator-=(float other) { return *this = *this - other; }
CULOAD_DEVICE half& operator*=(float other) { return *this = *this * other; }
CULOAD_DEVICE half& operator/=(float other) { return *this = *this / other; }
};

struct bfloat16 {
unsigned short bits;

bfloat16() = default;
CULOAD_DEVICE bfloat16(float value) : bits(static_cast<unsigned short>(kernels::pack_bfloat16s(value, 0))) {}
CULOAD_DEVICE operator float() const { return __uint_as_float(static_cast<unsigned>(bits) << 16); }
CULOAD_DEVICE bfloat16& operator+=(float other) { return *this = *this + other; }
CULOAD_DEVICE bfloat16& operator-=(float other) { return *this = *this - other; }
CULOAD_DEVICE bfloat16& operator*=(float other) { return *this = *this * other; }
CULOAD_DEVICE bfloat16& operator/=(float other) { return *this = *this / other; }
};

using kernels::let_next_kernel_start;
using kernels::wait_for_previous_kernel;

}
)cuda"},
{"window.cuh", R"cuda(


#pragma once

#include "cuload/epilogue.cuh"

namespace cuload { namespace kernels {



template <class In, int Inputs, int Outputs, int BlockGroups, int BlockOutputs>
struct WindowChannels {
static constexpr int inputs = Inputs, outputs = Outputs, block_groups = BlockGroups, block_outputs = BlockOutputs;

static constexpr int piece = 8 / sizeof(In), pieces = (Inputs + piece - 1) / piece, padded = pieces * piece;
static constexpr int splits = (Outputs + BlockOutputs - 1) / BlockOutputs;

static_assert(BlockOutputs % 8 == 0 && (BlockGroups == 1 || splits == 1));
};


template <int Height, int Width, int WarpM, int WarpN, int Threads, int Blocks>
struct WindowTile {
static constexpr int height = Height, width = Width, pixels = Height * Width;
static constexpr int warp_m = WarpM, warp_n = WarpN, threads = Threads, blocks = Blocks;

static_assert(Threads % 32 == 0 && Threads <= 1024);
};



template <int Vector, int Pitch, bool ChannelsLast>
struct WindowAccess {
static constexpr int vector = Vector, pitch = Pitch;
static constexpr bool channels_last = ChannelsLast;
};


template <class In, int Vector, class Channels>
struct ChannelUnit {
static constexpr int size = Vector > 1 ? Vector : Channels::piece;
Raw<Vector * sizeof(In)> parts[size / Vector];

template <class Index>
CULOAD_DEVICE void fetch(bool wanted, const In* from, Index step, int channel) {
FOR_UNROLLED(e, size / Vector) {
const bool exists = Channels::inputs < size
? e < Channels::inputs
: Channels::inputs == Channels::padded || channel + e < Channels::inputs;
parts[e] = load_if<Vector * sizeof(In)>(wanted && exists, from + e * step);
}
}

CULOAD_DEVICE void keep(In* to) const {
Raw<size * sizeof(In)> raw;
FOR_UNROLLED(i, static_cast<int>(sizeof raw / 4)) {
if constexpr (is_same<In, float>)
raw.words[i] = round_to_tf32(parts[i / Vector].words[i % Vector]);
else if constexpr (Vector > 1)
raw.words[i] = parts[0].words[i];
else
raw.words[i] = parts[2 * i].words[0] | parts[2 * i + 1].words[0] << 16;
}
store(to, raw);
}
};


template <class Taps, class Channels, class W, int Steps, int Threads, class In, class Index>
CULOAD_DEVICE void stage_filters(In* staged, const In* filters, Index first_group, Index first_output,
const ConvSizes<Index>& s) {
using Unit = ChannelUnit<In, W::vector, Channels>;
constexpr int units = Steps * 4 * Channels::piece / Unit::size,
count = Channels::block_groups * Channels::block_outputs * units;
constexpr int turns = (count + Threads - 1) / Threads;
constexpr int batch = W::vector == 1 ? 12 / Unit::size : turns <= 13 ? turns : turns <= 26 ? (turns + 1) / 2 : 8;
#pragma unroll 1
for (int start = threadIdx.x; start < count; start += batch * Threads) {
Unit own[batch];
FOR_UNROLLED(u, batch) {
const u32 i = start + u * Threads, row = i / units;
const int tap = i % units * Unit::size / Channels::padded,
channel = i % units * Unit::size % Channels::padded;
const Index output = first_output + row % Channels::block_outputs;
const Index filter = (first_group + row / Channels::block_outputs) * Channels::outputs + output;
own[u].fetch(i < count && output < Channels::outputs && tap < Taps::taps,
filters + filter * s.w.outer + channel * s.w.channel + tap / Taps::width * s.w.row +
tap % Taps::width * s.w.column,
s.w.channel, channel);
}
FOR_UNROLLED(u, batch) {
const u32 i = start + u * Threads;
if (i < count) own[u].keep(staged + i / units * W::pitch + i % units * Unit::size);
}
}
}


template <class Tile, class Index>
struct WindowPlace {
Index image;
int top, left;

CULOAD_DEVICE WindowPlace(Index tile, const TiledConvSizes<Index>& tiled) {
const Division<Index> x = divide(tile, tiled.tiles_across), y = divide(x.quotient, tiled.tiles_down);
image = y.quotient;
top = static_cast<int>(y.remainder) * Tile::height;
left = static_cast<int>(x.remainder) * Tile::width;
}
};


template <class In, class Taps, class Channels, class Tile, class X>
struct NextWindow {
using Unit = ChannelUnit<In, X::vector, Channels>;
static constexpr int width = Taps::columns_for(Tile::width), pixels = Taps::rows_for(Tile::height) * width;
static constexpr int units = Channels::block_groups * Channels::padded / Unit::size;
static constexpr int turns = (pixels * units + Tile::threads - 1) / Tile::threads;
Unit own[turns];


struct Spot {
bool live;
u32 pixel, channel;
};
static CULOAD_DEVICE Spot spot(int turn) {
const u32 i = turn * Tile::threads + threadIdx.x;
return {(turn + 1) * Tile::threads <= pixels * units || i < pixels * units,
X::channels_last ? i / units : i % pixels, (X::channels_last ? i % units : i / pixels) * Unit::size};
}

template <class Index>
CULOAD_DEVICE void fetch(const In* in, const WindowPlace<Tile, Index>& place, const ConvSizes<Index>& s) {
const auto top = static_cast<int>(place.top * Taps::stride_down - s.pad_top),
left = static_cast<int>(place.left * Taps::stride_across - s.pad_left);
const Index step = X::channels_last ? 1 : s.x.channel;
const In* const corner = in + (place.image * s.x.outer + top * s.x.row + left * s.x.column);
FOR_UNROLLED(turn, turns) {
const Spot at = spot(turn);
const int y = at.pixel / width, x = at.pixel % width;
const Index channel = Channels::inputs == Channels::padded
? at.channel
: at.channel / Channels::padded * Channels::inputs + at.channel % Channels::padded;
own[turn].fetch(at.live && is_below(top + y, s.in_height) && is_below(left + x, s.in_width),
corner + (y * s.x.row + x * s.x.column + channel * step), step,
at.channel % Channels::padded);
}
}

CULOAD_DEVICE void keep(In* window) const {
FOR_UNROLLED(turn, turns) {
const Spot at = spot(turn);
if (at.live) own[turn].keep(window + at.pixel * X::pitch + at.channel);
}
}
};


template <class In, class Taps, class Channels, class Tile, class X, class W, int Steps>
CULOAD_DEVICE void multiply_window(float (&sums)[Tile::warp_m][Tile::warp_n][4], const In* const* pixels,
const In* filter, u32 zero) {
constexpr int tiles = Tile::warp_m * Tile::warp_n, real_pieces = Taps::taps * Channels::pieces;

constexpr bool within_tap = Channels::pieces % 4 == 0;
const int own_piece = threadIdx.x % 4;
const auto add_step = [&](int step, bool is_real) {
const u32 piece = 4 * step + (within_tap ? 0 : own_piece), tap = piece / Channels::pieces;
const int row = tap / Taps::width * Taps::dilation_down, column = tap % Taps::width * Taps::dilation_across;
const int offset = (row * Taps::columns_for(Tile::width) + column) * X::pitch +
(piece % Channels::pieces + (within_tap ? own_piece : 0)) * Channels::piece;
Raw<16> left[Tile::warp_m];
FOR_UNROLLED(i, Tile::warp_m) {
left[i] = left_fragment(load_if<8>(is_real, pixels[2 * i] + offset).words,
load_if<8>(is_real, pixels[2 * i + 1] + offset).words, zero);
}
FOR_UNROLLED(j, Tile::warp_n) {
const Raw<8> right = load<8>(filter + 8 * j * W::pitch + 4 * Channels::piece * step);
FOR_UNROLLED(i, Tile::warp_m) mma<In>(sums[i][j], left[i], right.words);
}
};
#pragma unroll(Steps* tiles <= 80 ? Steps : tiles > 16 ? 2 : 4)
for (int step = 0; step < real_pieces / 4; ++step) add_step(step, true);

if constexpr (real_pieces % 4 != 0) add_step(Steps - 1, own_piece < real_pieces % 4);
}

template <class In, class Taps, class Channels, class Tile, class X, class W, class Y, class Finish, class Known>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks)
window(In* out, const In* in, const In* filters, const Finish epilogue, i64 rows,
const TiledConvSizes<typename Known::Index> given) {
using Index = typename Known::Index;
using Next = NextWindow<In, Taps, Channels, Tile, X>;
static_assert(!Finish::is_scaled, "the sums start from the bias");
constexpr int steps = (Taps::taps * Channels::pieces + 3) / 4, warp_pixels = 16 * Tile::warp_m;
constexpr int warps_n = Channels::block_outputs / (8 * Tile::warp_n),
warps_m = Tile::threads / 32 / (Channels::block_groups * warps_n);
const TiledConvSizes<Index> tiled = Known::sizes(given);
const ConvSizes<Index>& s = tiled.conv;
In* const staged = reinterpret_cast<In*>(dynamic_shared_memory());
In* const inputs = staged + Channels::block_groups * Channels::block_outputs * W::pitch;
In* const result = inputs + (Next::pixels * X::pitch + 7) / 8 * 8;
const int row_lane = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2, warp = threadIdx.x / 32;
const int own_output = warp / warps_m % warps_n * 8 * Tile::warp_n, own_group = warp / (warps_m * warps_n);
const Index first_group = blockIdx.y / Channels::splits * Channels::block_groups;
const Index first_output = blockIdx.y % Channels::splits * Channels::block_outputs;
const Index tiles = s.images * tiled.tiles_down.value * tiled.tiles_across.value,
out_step = Y::channels_last ? 1 : s.y.channel;
in += first_group * Channels::inputs * s.x.channel;
begin<Tile::threads>();

Next next;
next.fetch(in, WindowPlace<Tile, Index>(blockIdx.x, tiled), s);
stage_filters<Taps, Channels, W, steps, Tile::threads>(staged, filters, first_group, first_output, s);
const Index first_channel = first_group * Channels::outputs + first_output;
const int own_channel = own_group * Channels::outputs + own_output + pair;
const auto exists = [&](int j, int e) {
return Channels::outputs % Channels::block_outputs == 0 ||
first_output + own_output + 8 * j + pair + e < Channels::outputs;
};
float biases[Tile::warp_n][2];
FOR_UNROLLED(j, Tile::warp_n)
FOR_UNROLLED(e, 2) {
biases[j][e] =
Finish::has_bias && exists(j, e) ? epilogue.bias_at(first_channel + own_channel + 8 * j + e) : 0;
}

#pragma unroll 1
for (Index tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
next.keep(inputs);
__syncthreads();
if (tile + static_cast<Index>(gridDim.x) < tiles)
next.fetch(in, WindowPlace<Tile, Index>(tile + gridDim.x, tiled), s);
const WindowPlace<Tile, Index> place(tile, tiled);
const Index corner =
place.image * s.y.outer + place.top * s.y.row + place.left * s.y.column + first_channel * out_step;
const auto out_at = [&](u32 pixel) {
return corner + static_cast<Index>(pixel / Tile::width) * s.y.row +
static_cast<Index>(pixel % Tile::width) * s.y.column;
};
const auto in_image = [&](u32 pixel) {
return (Known::surely_divides(s.out_height.value, Tile::height) ||
place.top + static_cast<int>(pixel / Tile::width) < s.out_height.value) &&
(Known::surely_divides(s.out_width.value, Tile::width) ||
place.left + static_cast<int>(pixel % Tile::width) < s.out_width.value);
};

#pragma unroll 1
for (int first = warp % warps_m * warp_pixels; first < Tile::pixels; first += warps_m * warp_pixels) {
const In* pixels[2 * Tile::warp_m];
FOR_UNROLLED(i, 2 * Tile::warp_m) {
const u32 pixel =
Tile::pixels % warp_pixels ? min(first + 8 * i + row_lane, Tile::pixels - 1) : first + 8 * i + row_lane;
pixels[i] =
inputs + own_group * Channels::padded +
(pixel / Tile::width * Taps::stride_down * Next::width + pixel % Tile::width * Taps::stride_across) *
X::pitch;
}
float sums[Tile::warp_m][Tile::warp_n][4];
FOR_UNROLLED(i, Tile::warp_m)
FOR_UNROLLED(j, Tile::warp_n)
FOR_UNROLLED(e, 4) sums[i][j][e] = biases[j][e % 2];
multiply_window<In, Taps, Channels, Tile, X, W, steps>(
sums, pixels,
staged + (own_group * Channels::block_outputs + own_output + row_lane) * W::pitch +
pair / 2 * Channels::piece,
hidden_zero(rows));
FOR_UNROLLED(i, 2 * Tile::warp_m) {
const int pixel = first + 8 * i + row_lane;
if (Tile::pixels % warp_pixels && pixel >= Tile::pixels) continue;
FOR_UNROLLED(j, Tile::warp_n) {
float two[2];
FOR_UNROLLED(e, 2) {
two[e] = epilogue.finish_one(sums[i / 2][j][i % 2 * 2 + e], -0.0F,
out_at(pixel) + (own_channel + 8 * j + e) * out_step,
exists(j, e) && in_image(pixel));
}
if (!exists(j, 0)) continue;
if constexpr (Y::channels_last)
write<2>(result + pixel * Y::pitch + own_channel + 8 * j, two);
else
FOR_UNROLLED(e, 2) write<1>(result + (own_channel + 8 * j + e) * Y::pitch + pixel, two + e);
}
}
}
__syncthreads();


constexpr bool whole_groups = Channels::block_groups > 1 || Channels::outputs < Channels::block_outputs;
constexpr u32 channels = whole_groups ? Channels::block_groups * Channels::outputs : Channels::block_outputs;
constexpr u32 vectors = (Y::channels_last ? channels : Tile::pixels) / Y::vector,
count = Tile::pixels * channels / Y::vector;
#pragma unroll 4
for (u32 turn = 0; turn < (count + Tile::threads - 1) / Tile::threads; ++turn) {
const u32 i = turn * Tile::threads + threadIdx.x, line = i / vectors, in_line = i % vectors * Y::vector;
const u32 pixel = Y::channels_last ? line : in_line;
const Index channel = Y::channels_last ? in_line : line;
const bool is_channel = Channels::splits == 1 || Channels::outputs % Channels::block_outputs == 0 ||
first_output + channel < Channels::outputs;
if ((count % Tile::threads == 0 || i < count) && in_image(pixel) && is_channel)
store(out + (out_at(pixel) + channel * out_step),
load<Y::vector * sizeof(In)>(result + line * Y::pitch + in_line));
}
}
}

}}
)cuda"},
};

}}}  // namespace cuload::v1::detail

// Runs repacks and epilogues at the speed of memory: 16 bytes to a thread, whatever the rows' alignment.
#pragma once

#include "kernel_source.hpp"
#include "loop_ptx.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// ALONG is the axis that the output is contiguous in, and a thread writes V elements of it.
inline constexpr const char* loop_common = R"(
struct At { idx out, in, bias, b0, b1, b2, b3; };
FN At moved(At at, idx i, idx out, idx in, idx bias, idx b0, idx b1, idx b2, idx b3) {
  return {at.out + i * out, at.in + i * in, at.bias + i * bias, at.b0 + i * b0, at.b1 + i * b1, at.b2 + i * b2, at.b3 + i * b3};
}
FN bool within(const At& at, uidx l0, uidx l1, uidx l2, uidx l3) { return (uidx)at.b0 < l0 && (uidx)at.b1 < l1 && (uidx)at.b2 < l2 && (uidx)at.b3 < l3; }
FN bool inside(const At& at) { return within(at, LIMITS); }
#define AXIS(size, ...) at = moved(at, rest % size, __VA_ARGS__); rest /= size;

// Applies the epilogue to those of V elements that lie in the row.
FN void finish_all(Math* v, const At& at, idx j, const Out* addend, const Out* bias) {
  const auto addends = load_if<V * sizeof(Out)>(ADDEND && ADDEND_ALIGNED, addend + at.out);
  const auto biases = load_if<V * sizeof(Out)>(BIAS && BIAS_ALIGNED, bias + at.bias);
  EACH(e, V) {
    const At one = moved(at, e, ALONG);
    if (OUT_ALIGNED || (uidx)(j + e) < LENGTH)
      v[e] = finish(v[e], !ADDEND ? 0 : ADDEND_ALIGNED ? get<Out>(addends, e) : read(addend + one.out),
                    !BIAS ? 0 : BIAS_ALIGNED ? get<Out>(biases, e) : read(bias + one.bias));
  }
}
)";

inline constexpr const char* loop_rows = R"(
// Sixteen bytes from any address, cut out of the two aligned vectors around them.
FN Raw<16> load_shifted(const void* p) {
  const u32 shift = (u32)(i64)p & 15;
  Raw<32> r = load<32>((const char*)p - shift);
  if (shift & 8) EACH(i, 6) r.w[i] = r.w[i + 2];
  if (shift & 4) EACH(i, 5) r.w[i] = r.w[i + 1];
  Raw<16> cut;
  EACH(i, 4) cut.w[i] = __funnelshift_r(r.w[i], r.w[i + 1], 8 * shift);
  return cut;
}

KERNEL(THREADS, 1) {
  begin();
  uidx rest = (uidx)blockIdx.x * THREADS + threadIdx.x;
  if (rest >= COUNT) return;
  idx j = rest % CHUNKS * V;
  rest /= CHUNKS;
  At at = {START};
  AXES
  if (!OUT_ALIGNED) j -= (u32)(i64)(out + at.out) / sizeof(Out) % V;
  at = moved(at, j, ALONG);
  // A shifted load reads a vector's width to either side, so it keeps that far from the ends.
  constexpr int margin = IN_ALIGNED ? 0 : V;
  const bool whole = (IN_ALIGNED || IN_SHIFTED) && j >= margin && j + V + margin <= LENGTH &&
                     inside(moved(at, -margin, ALONG)) && inside(moved(at, V - 1 + margin, ALONG));
  Math v[V];
  _Pragma("unroll 8") for (int s = 0; s < SUMS_COUNT; ++s) {
    const In* from = in + (idx)s * SUMS_STEP;
    Math x[V];
    if (whole) {
#if IN_ALIGNED
      const auto r = load<V * sizeof(In)>(from + at.in);
#else
      const auto r = load_shifted(from + at.in);
#endif
      EACH(e, V) x[e] = get<In>(r, IN_ALIGNED || IN_SHIFTED ? e : 0);
    } else {
      EACH(e, V) {
        const At one = moved(at, e, ALONG);
        x[e] = get<In>(load_if<sizeof(In)>((uidx)(j + e) < LENGTH && inside(one), from + one.in), 0);
      }
    }
    EACH(e, V) v[e] = s ? v[e] + x[e] : x[e];
  }
  finish_all(v, at, j, addend, bias);
  if (OUT_ALIGNED || (j >= 0 && j + V <= LENGTH)) write<Out, V>(out + at.out, v);
  else EACH(e, V) if ((uidx)(j + e) < LENGTH) write<Out, 1>(out + at.out + e, v + e);
}
)";

/// The input is contiguous ACROSS. A thread turns a W by V block over in its registers, and a warp's blocks are
/// laid out so that it reads and writes whole sectors.
inline constexpr const char* loop_transpose = R"(
KERNEL(THREADS, 1) {
  begin();
  uidx rest = ((uidx)blockIdx.x * THREADS + threadIdx.x) / 32;
  if (rest >= COUNT / 32) return;
  const idx i = (rest % TILES_ACROSS * LANES + threadIdx.x % LANES) * W;
  rest /= TILES_ACROSS;
  const idx j = (rest % TILES_ALONG * (32 / LANES) + threadIdx.x % 32 / LANES) * V;
  rest /= TILES_ALONG;
  if (i >= BREADTH || j >= LENGTH) return;
  At at = {START};
  AXES
  at = moved(moved(at, i, ACROSS), j, ALONG);
  Math v[W][V];
  EACH(e, V) {
    const At one = moved(at, e, ALONG);
    const auto r = load_if<W * sizeof(In)>(inside(one), in + one.in);
    EACH(w, W) v[w][e] = get<In>(r, w);
  }
  EACH(w, W) finish_all(v[w], moved(at, w, ACROSS), j, addend, bias);
  EACH(w, W) write<Out, V>(out + moved(at, w, ACROSS).out, v[w]);
}
)";

class LoopKernel {
 public:
  LoopKernel(Loop loop, const Target& target) : loop_(std::move(loop)), target_(target) {
    // Without divisors, what the bounds add to the input's offset is linear like the rest.
    for (std::size_t b = 0; b < loop_.bounds.size(); ++b) {
      in_start_ += loop_.bounds[b].start * loop_.bounds[b].stride;
      for (Axis& axis : loop_.axes) axis.in += axis.bound[b] * loop_.bounds[b].stride;
    }
    along_ = loop_.axes.back();
    loop_.axes.pop_back();
  }

  Kernel write() {
    const std::int64_t wide = along_.out == 1 ? 16 / width_of(loop_.out_type) : 1;
    const std::int64_t fitting =
        common_width(wide, {along_.size, address_width(loop_.out, loop_.out_type, target_), strides(&Axis::out)});
    const auto across = std::find_if(loop_.axes.begin(), loop_.axes.end(),
                                     [](const Axis& axis) { return axis.in == 1 && axis.size >= 4; });
    if (along_.in != 1 && across != loop_.axes.end() && loop_.sums.empty()) return transpose(fitting, across);
    const bool aligned = fitting == wide || along_.size < 8 * wide;
    const std::int64_t v = aligned ? fitting : wide, chunks = ceil_div(along_.size + (aligned ? 0 : v - 1), v);
    const Axis sum = loop_.sums.empty() ? Axis{} : loop_.sums[0];
    const std::int64_t in_bytes = v * width_of(loop_.in_type);
    const bool in_aligned =
        aligned &&
        (v == 1 || (along_.in == 1 && common_width(v, {in_start_, strides(&Axis::in), sum.in}) == v &&
                    loop_.in.alignment(target_.alignment, loop_.in_type) >= std::min<std::int64_t>(in_bytes, 16)));
    KernelSource source = begin(v, aligned);
    source.set({{"CHUNKS", chunks},
                {"IN_ALIGNED", in_aligned},
                {"IN_SHIFTED", along_.in == 1 && in_bytes == 16},
                {"SUMS_COUNT", sum.size},
                {"SUMS_STEP", sum.in}});
    return end(source, loop_rows, chunks);
  }

 private:
  /// All the outer axes' steps of one kind, in one number whose low bits they share.
  [[nodiscard]] std::int64_t strides(std::int64_t Axis::*member) const {
    std::int64_t bits = 0;
    for (const Axis& axis : loop_.axes) bits |= axis.*member;
    return bits;
  }

  static std::string steps(const Axis& axis) {
    return cat(axis.out, ", ", axis.in, ", ", axis.bias, ", ", axis.bound[0], ", ", axis.bound[1], ", ",
               axis.bound[2], ", ", axis.bound[3]);
  }

  [[nodiscard]] KernelSource begin(std::int64_t v, bool aligned) const {
    std::int64_t span = std::abs(in_start_), count = 32 * along_.size;
    for (const auto& list : {loop_.axes, loop_.sums, {along_}})
      for (const Axis& axis : list) span += axis.size * std::max(axis.out, std::abs(axis.in));
    for (const Axis& axis : loop_.axes) count *= axis.size;
    span = std::max(span, count / 8);
    const std::int64_t size = width_of(loop_.out_type);
    const char* bits = size == 1 ? "u8" : size == 2 ? "u16" : size == 4 ? "u32" : "f64";
    KernelSource source = loop_.is_copy() ? KernelSource(bits, bits, size == 8 ? "f64" : "u32", {}, span)
                                          : KernelSource(loop_.in_type, loop_.out_type, loop_.epilogue, span);
    Strings starts = {"0", cat(in_start_), "0"}, limits;
    for (std::size_t b = 0; b < max_bounds; ++b) {
      starts.push_back(cat(b < loop_.bounds.size() ? loop_.bounds[b].start : 0));
      limits.push_back(cat(b < loop_.bounds.size() ? loop_.bounds[b].limit : 1));
    }
    const auto fits = [&](const Ref& ref) { return aligned && address_width(ref, loop_.out_type, target_) >= v; };
    source.define("START", join(starts, ", ")).define("LIMITS", join(limits, ", ")).define("ALONG", steps(along_));
    source.set({{"V", v},
                {"LENGTH", along_.size},
                {"OUT_ALIGNED", aligned},
                {"ADDEND_ALIGNED", fits(loop_.epilogue.addend)},
                {"BIAS_ALIGNED", fits(loop_.epilogue.bias) && along_.bias == 1 && strides(&Axis::bias) % v == 0}});
    return source;
  }

  Kernel end(KernelSource& source, const char* body, std::int64_t count) const {
    std::string axes;
    for (auto axis = loop_.axes.rbegin(); axis != loop_.axes.rend(); ++axis) {
      axes += cat("AXIS(", axis->size, ", ", steps(*axis), ") ");
      count *= axis->size;
    }
    const std::int64_t threads = count < 512 * target_.multiprocessors ? 128 : 256;
    source.define("AXES", axes).set({{"COUNT", count}});
    return source.finish(cat(loop_common, body), loop_.out, loop_.in, {}, {ceil_div(count, threads), 1, 1},
                         threads);
  }

  Kernel transpose(std::int64_t v, std::vector<Axis>::iterator found) {
    KernelSource source = begin(v, true);
    const Axis across = *found;
    loop_.axes.erase(found);
    const bool bounded = across.bound != decltype(across.bound){};
    const std::int64_t most = bounded ? 1
                                      : std::min<std::int64_t>(address_width(loop_.in, loop_.in_type, target_),
                                                               std::max<std::int64_t>(32 / v, 4));
    const std::int64_t w = common_width(most, {across.size, in_start_, along_.in, strides(&Axis::in)});
    // Enough lanes for 64 bytes of input, and the rest along the output, unless one side is too short for its
    // share.
    std::int64_t lanes = std::clamp<std::int64_t>(64 / (w * width_of(loop_.in_type)), 4, 16);
    while (lanes < 32 && 16 / lanes * v >= along_.size) lanes *= 2;
    while (lanes > 1 && lanes / 2 * w >= across.size) lanes /= 2;
    const std::int64_t tiles_across = ceil_div(across.size, lanes * w),
                       tiles_along = ceil_div(along_.size, 32 / lanes * v);
    source.define("ACROSS", steps(across));
    source.set({{"W", w},
                {"BREADTH", across.size},
                {"LANES", lanes},
                {"TILES_ACROSS", tiles_across},
                {"TILES_ALONG", tiles_along}});
    return end(source, loop_transpose, 32 * tiles_across * tiles_along);
  }

  Loop loop_;
  Target target_;
  Axis along_;
  std::int64_t in_start_ = 0;
};

/// Nothing for the loops that only the PTX writer covers: whole products, ranges of m, and 8-bit arithmetic.
inline std::optional<Kernel> loop_kernel(const Loop& loop, const Target& target) {
  if (!target.has_nvrtc || loop.factor || loop.ranged || loop.epilogue.first_scale || loop.sums.size() > 1)
    return std::nullopt;
  if (!loop.is_copy() && size_of(loop.in_type) == 1) return std::nullopt;
  return LoopKernel(loop, target).write();
}

/// The kernel that carries a step out, or nothing if that is for a vendor's library.
inline std::optional<Kernel> kernel_of(const Step& step, const Target& target) {
  const Loop* loop = std::get_if<Loop>(&step.work);
  if (!loop) return step.kernel;
  auto fast = loop_kernel(*loop, target);
  return fast ? fast : loop_ptx(*loop);
}

}}}  // namespace cuload::v1::detail

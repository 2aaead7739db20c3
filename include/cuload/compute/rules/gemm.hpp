// The strategies of a GEMM, and which of them a plan by rule takes on each generation of GPUs.
#pragma once

#include "../gemm/axpy.hpp"
#include "../gemm/batched.hpp"
#include "../gemm/cublaslt.hpp"
#include "../gemm/fold.hpp"
#include "../gemm/split_f32.hpp"
#include "../gemm/widen.hpp"
#include "../program/tiled_kernel.hpp"
#include "../sm90/offer_gemm.hpp"
#include "offers.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The product as a candidate of one kernel has restated it.
inline const Gemm& restated(const Program& program) { return *std::get_if<Gemm>(&program.steps.back().work); }

/// The first tile of `dot`, if it loads whole vectors.
inline Program* dot_in_vectors(Programs& programs, const Target& target) {
  Program* const dot = first_of(programs, "dot");
  if (!dot) return nullptr;
  const Gemm& g = restated(*dot);
  return std::min(g.a.alignment(target.alignment), g.b.alignment(target.alignment)) >= 16 && g.k % 8 == 0 ? dot
                                                                                                          : nullptr;
}

/// Copies pay for themselves when each element is used many times, on tensor cores.
inline void prefer_aligned_copies(const Gemm& given, const Target& target, Programs& programs) {
  const Gemm g = given.with_rows_contiguous();
  const std::int64_t alignment =
      std::min({g.a.alignment(target.alignment), g.b.alignment(target.alignment), g.c.alignment(target.alignment)});
  if (!(is_16_bit(g.a.type) || g.compute == Compute::tf32) || alignment > 4 || std::min({g.m, g.n, g.k}) < 256)
    return;
  const bool spares_b = first_of(programs, "pad+split-n") && g.k % (16 / width_of(g.a.type)) == 0 &&
                        g.b.alignment(target.alignment) >= 16 && !target.constant_second;
  prefer(programs, spares_b ? "pad+split-n" : "pad");
}

inline void apply_common_rules(const Gemm& g, const Target& target, Programs& programs) {
  if (Program* const dot = dot_in_vectors(programs, target)) {
    const Gemm& turned = restated(*dot);
    dot->preferred = turned.m == 1 && turned.k >= 1024 && turned.n >= 1024;
  }
  if (std::min({g.m, g.n, g.k}) >= 512) prefer(programs, "split-f32");
  prefer_aligned_copies(g, target, programs);
  // Widening cannot beat a real fp8 kernel, so where one is to be expected it is not worth timing.
  if (Program* const widen = first_of(programs, "widen");
      widen && target.capability >= 89 && (g.a.type != Type::f8_e5m2 || g.b.type != Type::f8_e5m2))
    widen->last_resort = true, widen->choices = 1;
  // A run with less aligned pointers than planned is planned for no alignment at all, where cuBLASLt loads single
  // elements of every operand. The tiled kernel looks at each pointer, and so does better once it fills the GPU.
  if (Program* const tiled = first_of(programs, "tiled");
      tiled && target.any_size && target.alignment == 1 && has_mma(target, g.a.type))
    tiled->preferred =
        std::min(g.m, g.n) >= sizes::tiled_side && 2 * tiled->steps[0].kernel->grid[0] >= target.multiprocessors;
}

/// Whether the first tile can be counted on to beat both cuBLASLt and wgmma.
inline bool dot_leads_on_sm90(const Gemm& g, const Target& target) {
  // The tile follows the sizes, which the one-call functions could not afford.
  if (target.few_kernels || !(has_mma(target, g.a.type) || g.a.type == Type::f32) || g.batch > 1) return false;
  // A block sums the whole of k, so a few blocks with a long one leave the GPU idle.
  if (g.k > 8192 && g.n < 1024) return false;
  if (g.a.type == Type::f32) return g.k >= 512 && g.m <= 32 && g.n * g.k <= (g.m <= 8 ? 32 : 4) << 20;
  // These tiles take two columns, so a short k leaves many blocks with little to do.
  if (g.m <= 2) return g.n * g.k <= 16 << 20 && (g.k >= 1024 || g.n <= 4096);
  if (g.m <= 16) return g.n * g.k <= 4 << 20 || streams_b(g);
  return g.m <= 64 && g.k <= 2048 && ceil_div(g.m, 16) * ceil_div(g.n, 16) <= target.multiprocessors;
}

/// Whether wgmma gains by starting early. On long products, and on large weights, cuBLASLt is level.
inline bool is_short_on_sm90(const Gemm& g) {
  // cuBLASLt cuts a very long k into more parts, and has kernels for a very short one.
  if (g.k > 6144 || (g.k < 64 && g.m * g.n > 1 << 20)) return false;
  return g.m > 16 && g.n * g.k <= 8 << 20 && 2 * g.multiply_adds() <= (g.k <= 1024 ? 2e10 : 6e9);
}

inline void apply_sm90_rules(const Gemm&, const Target& target, Programs& programs) {
  if (Program* const dot = dot_in_vectors(programs, target)) {
    const Gemm& turned = restated(*dot);
    dot->preferred |= dot_leads_on_sm90(turned, target);
    // In f32, several rows take up to a third longer with their sizes as arguments. A model has few such large
    // weights, so even a plan by rule can afford a kernel for each.
    const bool is_by_rule = target.any_size && !target.times_tiles;
    dot->fixes_sizes =
        is_by_rule && dot->preferred && turned.a.type == Type::f32 && turned.m > 2 && streams_b(turned);
  }
  Program* const wgmma = first_wgmma(programs);
  if (!wgmma) return;
  const Gemm& g = restated(*wgmma);
  if (g.a.type == Type::f32) {
    const bool is_short = g.m > 16 && g.k >= 64 && g.k <= 6144 && g.n * g.k <= 8 << 20 && g.multiply_adds() <= 1e10;
    // Halves need three products where thirds need six.
    const Program* const halves = first_of(programs, "split-f32");
    const bool pays = has_full_tensor_cores(target) && g.multiply_adds() >= 1e8 && !(halves && halves->preferred);
    wgmma->preferred = g.compute == Compute::tf32 ? !fuses(g) || (is_short && !target.few_kernels) : pays;
    return;
  }
  // cuBLASLt needs a second pass for some epilogues, and a copy of a ragged output.
  wgmma->preferred =
      !fuses(g) || HopperShape(as_pointwise(g), target).ragged || (is_short_on_sm90(g) && !target.few_kernels);
}

inline constexpr Generation<Gemm> gemm_generations[] = {{90, offer_wgmma, apply_sm90_rules}};

inline void offer_for_generation(const Gemm& gemm, const Target& target, Programs& programs) {
  for (const Generation<Gemm>& generation : gemm_generations)
    if (generation.capability == target.capability) generation.offer(gemm, target, programs);
}

/// For a batch with several strides. Our kernels take it in one launch, and cuBLASLt in a series of calls.
inline Programs offer_for_batch_axes(const Gemm& gemm, const Target& target) {
  Programs programs =
      collect(gemm, target, {offer_vendor, offer_batched, offer_dot, offer_axpy, offer_tiled<Gemm>});
  Gemm call = gemm;
  split_off_repeats(call);
  // Below this many products in a call, it takes longer to launch than our kernels take to compute them.
  const double least_work =
      (has_mma(target, gemm.a.type) ? 1e6 : 2e5) * static_cast<double>(target.multiprocessors);
  bool prefers_own = call.multiply_adds() < least_work;
  for (Program& program : programs) {
    if (!program.steps[0].kernel) continue;
    program.last_resort = false;
    program.preferred = std::exchange(prefers_own, false);
  }
  return programs;
}

inline Programs offer_unfolded(const Gemm& gemm, const Target& target) {
  if (gemm.k == 0) return collect(gemm, target, {});
  if (!gemm.has_one_batch_stride()) return offer_for_batch_axes(gemm, target);
  if (seeks_wgmma(target)) return collect(gemm, target, {offer_for_generation});
  Programs programs =
      collect(gemm, target,
              {offer_vendor, offer_batched, offer_dot, offer_for_generation, offer_axpy, offer_split_f32,
               offer_realigned, offer_split_k, offer_swapped, offer_widened, offer_tiled<Gemm>});
  apply_common_rules(gemm, target, programs);
  for (const Generation<Gemm>& generation : gemm_generations)
    if (generation.capability == target.capability) generation.apply_rules(gemm, target, programs);
  return programs;
}

/// Where a batch folds into fewer products, their candidates come first, and the rules take one of them.
inline Programs offer(const Gemm& gemm, const Target& target) {
  const std::optional<Gemm> single = gemm.k ? folded(gemm) : std::nullopt;
  if (!single) return offer_unfolded(gemm, target);
  Programs programs = offer_unfolded(*single, target);
  programs.pop_back();  // the direct loop gains nothing by it
  for (Program& program : programs) program.name.insert(0, "fold+");
  for (Program& program : offer_unfolded(gemm, target)) {
    program.preferred = false;
    programs.push_back(std::move(program));
  }
  return programs;
}

/// One task; or for a range of m, one for each stretch that ends at a power of two, and at the top.
inline std::vector<Task> tasks_of(const Gemm& whole, const Operands& operands) {
  std::vector<Task> tasks;
  Gemm gemm = whole;
  for (std::int64_t low = whole.min_m, power = 1; tasks.empty() || gemm.m < whole.m; low = gemm.m + 1) {
    while (power < low) power *= 2;
    if (whole.min_m) {
      gemm.min_m = low;
      gemm.m = std::min(power, whole.m);
    }
    Task task = {
        gemm.text(), operands, oracle_of(gemm), gemm.m, gemm.min_m, true, gemm.epilogue.addend.role == Role::out};
    task.offer = [gemm](const Target& target) { return offer(gemm, target); };
    task.vendor = [](Device& device, const Target& target, std::int64_t limit) {
      return std::make_unique<LtVendor>(device, target, limit);
    };
    tasks.push_back(std::move(task));
  }
  return tasks;
}

}}}  // namespace cuload::v1::detail

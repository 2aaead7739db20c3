// The strategies of a convolution, and which of them a plan by rule takes on each generation of GPUs.
#pragma once

#include "../conv/as_gemm.hpp"
#include "../conv/cudnn.hpp"
#include "../conv/depthwise.hpp"
#include "../conv/implicit.hpp"
#include "../conv/restate.hpp"
#include "../conv/short_sum.hpp"
#include "../conv/stem.hpp"
#include "../conv/window.hpp"
#include "../program/tiled_kernel.hpp"
#include "../sm90/offer_conv.hpp"
#include "offers.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Whether tensor cores that sum in f32 are at least 16 times as fast as plain arithmetic, as on the A100 and its
/// successors. Only there do the rules choose a kernel that needs that speed.
inline bool has_fast_mma(const Target& target) {
  return target.capability == 80 || (target.capability >= 90 && target.capability < 110);
}

inline void apply_depthwise_rules(const Conv& c, const Target& target, Programs& programs) {
  bool prefers_banded = first_of(programs, "banded") && has_fast_mma(target);
  if (prefers_banded) {
    // A stride leaves less arithmetic for each byte, so the plain kernel keeps up. So it does where an image is too
    // small to fill a strip.
    const bool is_strided = volume(c.stride) > 1;
    drop(programs, "depthwise", is_strided || volume(c.y.spatial()) < 16 ? 1 : 0);
    prefers_banded = !is_strided || has_few_outputs(c, target);
  }
  prefer(programs, prefers_banded ? "banded" : "depthwise");
  for (Program& program : programs) {
    // Its twin with fixed sizes would win, so there is no need to wait for both. With channels first, the other
    // tile gains so much by fixing that its time without says little.
    if (target.hurried && !target.any_size && !prefers_banded && is_of(program, "depthwise") &&
        (program.preferred || c.y.strides[1] != 1))
      program.fixes_sizes = true, program.gains_by_fixing = false;
    // cuDNN compiles its depthwise engines at run time, in 1 to 3 seconds.
    program.slow_to_build |= contains(program.name, "cudnn");
  }
}

inline void apply_few_channels_rules(const Conv& c, const Target& target, Programs& programs) {
  if (is_tiny_pointwise(c)) {
    prefer(programs, "implicit");
    drop(programs, "window");
  } else if (first_of(programs, "stem") && has_fast_mma(target)) {
    // The stem kernel is well ahead with a large filter, and level with the first window otherwise.
    prefer(programs, "stem");
    drop(programs, "window", has_large_stem_filter(c) ? 0 : 1);
  } else if (is_16_bit(c.type) && c.taps() > 1 && volume(c.stride) < c.taps() &&
             c.w.shape[1] <= (c.groups > 1 ? 16 : 4)) {
    // These are the shapes that cuDNN pads or runs on poorly filled tiles.
    prefer(programs, "window");
  }
}

inline void apply_common_rules(const Conv& c, const Target& target, Programs& programs) {
  if (suits_depthwise(c, target)) apply_depthwise_rules(c, target, programs);
  apply_few_channels_rules(c, target, programs);
  for (const char* strategy : {"gemm", "im2col+gemm"}) {
    if (target.has_cudnn && !copies_once(c)) drop(programs, strategy);
    // cuDNN pads a patch's few channels to 8, for every tap.
    if (c.taps() > 1 && copies_once(c) && c.in_channels() % 8 && is_16_bit(c.type)) prefer(programs, strategy);
  }
  // Engines split the long sum of a filter's gradient, and some keep the parts in the filter's type without saying
  // so. Measuring checks each engine's result. A plan by rule checks nothing, and so has the gradient made in f32.
  if (!target.any_size) drop(programs, "widen+cudnn");
  prefer(programs, "widen+cudnn");
}

/// Whether wgmma would be behind the kernels that keep all their filters in shared memory.
inline bool has_few_channels_on_sm90(const Conv& c) {
  if (needs_thirds(c) && !has_terms_for_thirds(c)) return true;
  return c.w.shape[1] <= (c.groups == 1 ? 4 : is_16_bit(c.type) && c.taps() > 1 ? 24 : 16);
}

/// For images whose pixels are contiguous, as in NCHW.
inline void apply_planar_rules_on_sm90(const Conv& c, const Target& target, Programs& programs) {
  if (first_of(programs, "planar")) {
    drop(programs, "depthwise");
    prefer(programs, "planar");
    // Its twin with fixed sizes would win, and the other tile seldom does.
    if (target.hurried && !target.any_size) {
      drop(programs, "planar", 1);
      Program& planar = *first_of(programs, "planar");
      planar.fixes_sizes = true, planar.gains_by_fixing = false;
    }
  }
  if (has_few_channels_on_sm90(c))
    prefer(programs, first_of(programs, "window") ? "window" : "short-sum");
  else if (target.hurried && first_wgmma(programs) && (c.groups == 1 || c.w.shape[1] >= 32))
    drop(programs, "short-sum"), drop(programs, "window");
  if (target.hurried && first_of(programs, "window")) drop(programs, "short-sum");
}

inline void apply_sm90_rules(const Conv& c, const Target& target, Programs& programs) {
  const bool copies_x = !takes_image_as_it_lies(c, target), has_planes = c.x.strides[1] != 1;
  if (Program* const wgmma = first_wgmma(programs); wgmma && c.in_channels() > 4)
    wgmma->preferred = needs_thirds(c) ? has_full_tensor_cores(target) : !copies_x || c.taps() > 1 || has_planes;
  if (has_planes) return apply_planar_rules_on_sm90(c, target, programs);
  if (c.type == Type::f32) {
    if (c.groups > 1 || c.in_channels() <= 4)
      prefer(programs, "window");
    else if (target.hurried && first_wgmma(programs))
      drop(programs, "window");
  }
  // So few channels leave most of a step of wgmma idle, whether it is ours or cuDNN's.
  const bool is_narrow = c.w.shape[1] <= 40;
  if (!target.few_kernels && is_16_bit(c.type) && c.taps() == 1 && c.groups == 1 && is_narrow && c.pixels() >= 4096)
    prefer(programs, "window");
  // Where wgmma takes it as it lies, a short budget has no time to compile what it almost always beats.
  if (!target.hurried || !suits_wgmma(c, target) || copies_x || !takes_filters_as_they_lie(c, target) ||
      c.pixels() <= 256)
    return;
  drop(programs, "implicit");
  if (c.taps() == 1 && !is_narrow && c.out_channels() > 32) drop(programs, "window");
}

inline constexpr Generation<Conv> conv_generations[] = {{90, offer_wgmma, apply_sm90_rules}};

inline void offer_for_generation(const Conv& conv, const Target& target, Programs& programs) {
  for (const Generation<Conv>& generation : conv_generations)
    if (generation.capability == target.capability) generation.offer(conv, target, programs);
}

inline Programs offer(const Conv& conv, const Target& target) {
  if (!conv.x.count() || !conv.w.count() || !conv.y.count()) return collect(conv, target, {});
  if (seeks_wgmma(target)) return collect(conv, target, {offer_for_generation});
  Programs programs = collect(
      conv, target,
      {offer_vendor, offer_depthwise, offer_stem, offer_window, offer_short_sum, offer_for_generation,
       offer_implicit, offer_as_gemm, offer_relayout, offer_space_to_depth, offer_widened, offer_tiled<Conv>});
  apply_common_rules(conv, target, programs);
  for (const Generation<Conv>& generation : conv_generations)
    if (generation.capability == target.capability) generation.apply_rules(conv, target, programs);
  return programs;
}

inline std::vector<Task> tasks_of(const Conv& conv, const Operands& operands) {
  Task task = {conv.text(), operands, oracle_of(conv)};
  task.uses_cudnn = true;
  task.offer = [conv](const Target& target) { return offer(conv, target); };
  task.vendor = [](Device& device, const Target& target, std::int64_t limit) {
    return std::make_unique<ConvVendor>(device, target, limit);
  };
  return {task};
}

}}}  // namespace cuload::v1::detail

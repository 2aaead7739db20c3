// An f32 number as the sum of three bf16, which is how tensor cores multiply it without loss.
#pragma once

#include "../kernels/common.cuh"

namespace cuload { namespace kernels {

/// The type of f32 numbers that are multiplied so.
struct thirds {};

/// Numbers are scaled up before they are split, so that subnormal ones keep every bit. What overflows in return,
/// numbers from 2^104 and sums from 2^78, is computed again in plain f32, as infinities and NaN are.
constexpr float thirds_scale = 0x1p24F, thirds_unscale = 0x1p-48F, thirds_most_sum = 0x1p78F;

/// `parts` receives the high, the middle and the low thirds of eight numbers, which are given by their bits.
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

}}  // namespace cuload::kernels

// A row's random operands on the device. Each repeats a pattern, which is all that the host holds.
#pragma once

#include "gpu.hpp"
#include "rows.hpp"

namespace bench {

/// A prime, which keeps rows and tiles from repeating.
inline constexpr std::int64_t pattern_elements = 250007;

/// The copies of the weights fill the L2 cache this many times. At twice, loads with a hint still find some there.
inline constexpr std::size_t caches_of_weights = 8;
/// So weights under 1/512 of the L2 cache stay in it.
inline constexpr std::size_t most_weight_copies = 512;

class Tensors {
 public:
  /// With `rotate`, successive calls get equal copies of the weights, so that they come from memory.
  Tensors(Gpu& gpu, Dtype dtype, const Extents& sizes, bool rotate);

  [[nodiscard]] std::size_t copies() const { return rotation_.copies(); }
  [[nodiscard]] Operands on_device(std::size_t call) const;
  /// On the host, `pattern_elements` of each input. The output is null.
  [[nodiscard]] const Operands& patterns() const { return patterns_; }

  [[nodiscard]] Replay capture(const Runner& runner, double replay_us = timed_replay_us) const;

 private:
  Gpu& gpu_;
  Operands patterns_;
  std::size_t pitch_;
  /// The first capture settles its parts.
  mutable Rotation rotation_;
  cuload::Buffer input_, weights_, bias_, residual_, output_;
};

}  // namespace bench

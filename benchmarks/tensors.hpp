// A row's random operands, on the host and on the device.
#pragma once

#include "gpu.hpp"
#include "rows.hpp"

namespace bench {

using Bytes = std::vector<unsigned char>;

/// With this many copies, weights under 1/512 of twice the L2 cache stay in it.
inline constexpr std::size_t most_weight_copies = 512;

class Tensors {
 public:
  /// With `rotate`, successive calls get equal copies of the weights, enough to pass twice the L2 cache.
  Tensors(Gpu& gpu, Dtype dtype, const Extents& sizes, bool rotate);

  [[nodiscard]] std::size_t copies() const { return copies_; }
  [[nodiscard]] Operands on_device(std::size_t call) const;
  /// The output is null.
  [[nodiscard]] Operands on_host() const;

  [[nodiscard]] Replay capture(const Runner& runner) const;
  /// What a replay writes over an output that was all NaN.
  [[nodiscard]] Bytes output_of(const Replay& replay) const;

 private:
  Gpu& gpu_;
  Bytes host_input_, host_weights_, host_bias_;
  std::size_t output_bytes_, pitch_, copies_;
  cuload::Buffer input_, weights_, bias_, output_;
};

}  // namespace bench

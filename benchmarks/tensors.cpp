// Makes the patterns, and repeats them on the device.
#include "tensors.hpp"

#include <map>
#include <random>
#include <stdexcept>

#include "plans.hpp"

namespace bench {
namespace {

/// Uniform in [-1, 1), and made once for all rows.
const void* pattern(Dtype dtype, unsigned seed) {
  static std::map<std::pair<Dtype, unsigned>, std::vector<unsigned char>> made;
  std::vector<unsigned char>& bytes = made[{dtype, seed}];
  if (!bytes.empty()) return bytes.data();
  constexpr auto count = static_cast<std::size_t>(pattern_elements);
  const cuload::Type type = type_of(dtype);
  bytes.resize(count * size_of(dtype));
  std::mt19937_64 generator(seed);
  for (std::size_t i = 0; i < count; ++i) {
    do {
      cuload::reference::write(type, bytes.data(), i, static_cast<double>(generator() >> 11) * 0x1p-52 - 1);
    } while (cuload::reference::read(type, bytes.data(), i) >= 1);
  }
  return bytes.data();
}

/// Repeats the first `period` bytes up to `bytes`.
void repeat(Gpu& gpu, const cuload::Buffer& buffer, std::size_t period, std::size_t bytes) {
  for (std::size_t done = period; done < bytes; done *= 2)
    gpu.copy(static_cast<char*>(buffer.data()) + done, buffer.data(), std::min(done, bytes - done));
}

}  // namespace

Tensors::Tensors(Gpu& gpu, Dtype dtype, const Extents& sizes, bool rotate) : gpu_(gpu) {
  const double elements = sizes.input + sizes.weights + sizes.output + sizes.residual;
  if (elements * static_cast<double>(size_of(dtype)) > static_cast<double>(gpu.context.device().memory_bytes))
    throw std::runtime_error("the operands are larger than the device's memory");
  const auto bytes_of = [&](double count) { return static_cast<std::size_t>(count) * size_of(dtype); };
  pitch_ = (bytes_of(sizes.weights) + 255) / 256 * 256;
  if (rotate) rotation_ = Rotation(std::min(caches_of_weights * gpu.l2_bytes() / pitch_ + 1, most_weight_copies));

  const auto fill = [&](cuload::Buffer& buffer, unsigned seed, double count, std::size_t capacity = 0) {
    const std::size_t bytes = bytes_of(count), period = bytes_of(pattern_elements);
    const void* values = bytes ? pattern(dtype, seed) : nullptr;
    if (!values) return values;
    buffer = gpu.context.allocate(std::max(bytes, capacity)).value();
    buffer.upload(values, std::min(bytes, period)).value();
    repeat(gpu, buffer, period, bytes);
    return values;
  };
  patterns_ = {fill(input_, 1, sizes.input), fill(weights_, 2, sizes.weights, pitch_ * copies()), nullptr,
               fill(bias_, 3, sizes.bias), fill(residual_, 4, sizes.residual)};
  repeat(gpu, weights_, pitch_, pitch_ * copies());
  output_ = gpu.context.allocate(bytes_of(sizes.output)).value();
  gpu.context.synchronize().value();
}

Operands Tensors::on_device(std::size_t call) const {
  return {input_.data(), static_cast<const char*>(weights_.data()) + call % copies() * pitch_, output_.data(),
          bias_.data(), residual_.data()};
}

Replay Tensors::capture(const Runner& runner, double replay_us) const {
  return gpu_.capture([&](std::size_t call) { runner.call(on_device(call)); }, rotation_, replay_us);
}

}  // namespace bench

// Fills and uploads a row's operands.
#include "tensors.hpp"

#include <cstring>
#include <random>
#include <stdexcept>

#include "plans.hpp"

namespace bench {
namespace {

/// Uniform in [-1, 1). A large tensor repeats one block, whose prime length keeps rows and tiles from repeating.
Bytes random_bytes(Dtype dtype, double elements, unsigned seed) {
  constexpr std::size_t period = 250007;
  const auto count = static_cast<std::size_t>(elements);
  const cuload::Type type = type_of(dtype);
  Bytes bytes(count * size_of(dtype));
  std::mt19937_64 generator(seed);
  for (std::size_t i = 0; i < std::min(count, period); ++i) {
    do {
      cuload::reference::write(type, bytes.data(), i, static_cast<double>(generator() >> 11) * 0x1p-52 - 1);
    } while (cuload::reference::read(type, bytes.data(), i) >= 1);
  }
  const std::size_t block = period * size_of(dtype);
  for (std::size_t at = block; at < bytes.size(); at += block)
    std::memcpy(bytes.data() + at, bytes.data(), std::min(block, bytes.size() - at));
  return bytes;
}

cuload::Buffer uploaded(Gpu& gpu, const Bytes& bytes, std::size_t capacity) {
  if (bytes.empty()) return {};
  cuload::Buffer buffer = gpu.context.allocate(capacity).value();
  buffer.upload(bytes.data(), bytes.size()).value();
  return buffer;
}

}  // namespace

Tensors::Tensors(Gpu& gpu, Dtype dtype, const Extents& sizes, bool rotate)
    : gpu_(gpu), output_bytes_(static_cast<std::size_t>(sizes.output) * size_of(dtype)) {
  // A row that cannot fit is refused before the host runs out of memory for it.
  const double bytes = (sizes.input + sizes.weights + sizes.output) * static_cast<double>(size_of(dtype));
  if (bytes > static_cast<double>(gpu.context.device().memory_bytes))
    throw std::runtime_error("the operands are larger than the device's memory");
  host_input_ = random_bytes(dtype, sizes.input, 1);
  host_weights_ = random_bytes(dtype, sizes.weights, 2);
  host_bias_ = random_bytes(dtype, sizes.bias, 3);
  pitch_ = (host_weights_.size() + 255) / 256 * 256;
  copies_ = rotate ? std::min(2 * gpu.l2_bytes() / pitch_ + 1, most_weight_copies) : 1;

  input_ = uploaded(gpu, host_input_, host_input_.size());
  weights_ = uploaded(gpu, host_weights_, pitch_ * copies_);
  bias_ = uploaded(gpu, host_bias_, host_bias_.size());
  output_ = gpu.context.allocate(output_bytes_).value();
  for (std::size_t i = 1; i < copies_; ++i)
    gpu.copy(static_cast<char*>(weights_.data()) + i * pitch_, weights_.data(), host_weights_.size());
  gpu.context.synchronize().value();
}

Operands Tensors::on_device(std::size_t call) const {
  return {input_.data(), static_cast<const char*>(weights_.data()) + call % copies_ * pitch_, output_.data(),
          bias_.data()};
}

Operands Tensors::on_host() const {
  return {host_input_.data(), host_weights_.data(), nullptr, host_bias_.empty() ? nullptr : host_bias_.data()};
}

Replay Tensors::capture(const Runner& runner) const {
  return gpu_.capture([&](std::size_t call) { runner.call(on_device(call)); }, copies_);
}

Bytes Tensors::output_of(const Replay& replay) const {
  gpu_.check(gpu_.cudart().cudaMemsetAsync(output_.data(), 0xFF, output_bytes_, gpu_.context.stream()),
             "cudaMemsetAsync");
  gpu_.launch(replay);
  Bytes bytes(output_bytes_);
  output_.download(bytes.data(), bytes.size()).value();
  return bytes;
}

}  // namespace bench

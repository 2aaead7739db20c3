// ResNet-18 as a list of layers, in f16 and NHWC, with batch norm folded into each filter and bias.
#pragma once

#include <cuload/cuload.hpp>
#include <optional>
#include <string>
#include <vector>

namespace resnet18 {

using cuload::Activation;
using cuload::Layout;
inline constexpr cuload::Type f16 = cuload::Type::f16;

enum class Kind { images, conv, max_pool, average_pool, classifier };

/// `input` and `residual` are the indices of earlier layers. `name` is the checkpoint's.
struct Layer {
  Kind kind = Kind::images;
  std::string name;
  Layout output;
  std::size_t input = 0;
  int window = 1, stride = 1, padding = 0;
  Activation activation = Activation::none;
  std::optional<std::size_t> residual = {};
  /// Of rank 0 in a layer without parameters.
  Layout weights = {};
};

/// The first layer is the images, and the last the logits.
inline std::vector<Layer> layers(std::int64_t batch) {
  std::vector<Layer> all = {{Kind::images, "images", Layout::channels_last(f16, {batch, 3, 224, 224})}};
  const auto add = [&](Kind kind, const std::string& name, std::size_t input, std::int64_t channels, int window,
                       int stride, int padding) {
    const std::int64_t side = (all[input].output.shape[2] + std::int64_t{2} * padding - window) / stride + 1;
    all.push_back(
        {kind, name, Layout::channels_last(f16, {batch, channels, side, side}), input, window, stride, padding});
    return all.size() - 1;
  };
  const auto conv = [&](const std::string& name, std::size_t input, std::int64_t channels, int window, int stride,
                        Activation activation, std::optional<std::size_t> residual = std::nullopt) {
    const std::size_t at = add(Kind::conv, name, input, channels, window, stride, window / 2);
    all[at].activation = activation;
    all[at].residual = residual;
    all[at].weights = Layout::channels_last(f16, {channels, all[input].output.shape[1], window, window});
    return at;
  };

  std::size_t x = conv("conv1", 0, 64, 7, 2, Activation::relu);
  x = add(Kind::max_pool, "maxpool", x, 64, 3, 2, 1);
  for (int stage = 1, channels = 64; stage <= 4; ++stage, channels *= 2) {
    for (int block = 0; block < 2; ++block) {
      const std::string name = "layer" + std::to_string(stage) + "." + std::to_string(block);
      const int stride = stage > 1 && block == 0 ? 2 : 1;
      const std::size_t skip = stride == 1 ? x : conv(name + ".downsample.0", x, channels, 1, 2, Activation::none);
      x = conv(name + ".conv1", x, channels, 3, stride, Activation::relu);
      x = conv(name + ".conv2", x, channels, 3, 1, Activation::relu, skip);
    }
  }
  x = add(Kind::average_pool, "global_pool", x, 512, 7, 1, 0);
  all.push_back({Kind::classifier, "fc", Layout::packed(f16, {batch, 1000}), x});
  all.back().weights = Layout::packed(f16, {1000, 512});
  return all;
}

}  // namespace resnet18

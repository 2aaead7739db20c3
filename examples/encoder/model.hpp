// The sizes of all-MiniLM-L6-v2, and where each of its tensors lies in the file that run.py exports.
#pragma once

#include <array>
#include <cstdint>

namespace encoder {

inline constexpr std::int64_t vocabulary = 30522, positions = 512, segments = 2;
inline constexpr std::int64_t width = 384, heads = 12, head_width = width / heads, hidden_width = 1536;
/// The longest text that the model was trained to embed.
inline constexpr int max_length = 256;

/// The bits of an f16, which the host only moves.
using Half = std::uint16_t;

/// A linear layer's weight is [outputs, inputs], as in PyTorch.
struct Parameters {
  const Half *weight, *bias;
};

struct Layer {
  /// The projections to queries, keys and values lie together, so that one product makes all three.
  Parameters qkv, output, attention_norm, up, down, final_norm;
};

struct Weights {
  const Half *words, *positions, *segments;
  Parameters norm;
  std::array<Layer, 6> layers;
};

inline constexpr std::size_t weights_bytes = 45'130'752;

/// `next` is a copy of the file, which holds the tensors in this order with no gaps.
inline Weights locate_weights(const Half* next) {
  const auto take = [&](std::int64_t count) { return (next += count) - count; };
  const auto linear = [&](std::int64_t in, std::int64_t out) { return Parameters{take(out * in), take(out)}; };
  const auto norm = [&] { return Parameters{take(width), take(width)}; };

  Weights weights = {take(vocabulary * width), take(positions * width), take(segments * width), norm(), {}};
  for (Layer& layer : weights.layers)
    layer = {linear(width, 3 * width),    linear(width, width),        norm(),
             linear(width, hidden_width), linear(hidden_width, width), norm()};
  return weights;
}

}  // namespace encoder

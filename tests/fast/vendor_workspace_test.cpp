// When a call's workspace is so large that cuDNN need not be asked about it.
#include <cuload/fast/serving/vendor_workspace.hpp>

#include "support/gpu.hpp"

namespace {

using namespace cuload;
using namespace cuload::detail;

struct SquareLayer {
  int channels, size, filters, taps;
};

fast::ConvFacts facts_of(const SquareLayer& layer, int batch, int type, bool channels_last) {
  const auto images = [&](int channels) {
    const int size = layer.size, image = channels * size * size;
    fast::TensorFacts tensor = {type, 4, {batch, channels, size, size}, {image, size * size, size, 1}};
    if (channels_last) tensor.strides[1] = 1, tensor.strides[2] = size * channels, tensor.strides[3] = channels;
    return tensor;
  };
  fast::ConvFacts facts;
  facts.x = images(layer.channels), facts.y = images(layer.filters);
  facts.w = {type,
             channels_last ? cudnn::tensor_nhwc : cudnn::tensor_nchw,
             4,
             {layer.filters, layer.channels, layer.taps, layer.taps}};
  facts.dimensions = 2, facts.groups = 1;
  for (const int i : {0, 1}) facts.padding[i] = layer.taps / 2, facts.stride[i] = facts.dilation[i] = 1;
  facts.mode = cudnn::cross_correlation, facts.compute = cudnn::data_float, facts.math = cudnn::tensor_op_math;
  return facts;
}

/// Checks that a byte less than cuDNN asks for never seems ample, whichever size of the range was met first.
/// Returns how many sizes cuDNN accepted.
int check_range(Device& device, const fast::ConvFacts& largest) {
  std::vector<std::pair<fast::Spans, std::size_t>> sizes;
  std::size_t least = SIZE_MAX;
  const int top = batch_of(largest);
  for (const int batch : {top / 2 + 1, 3 * top / 4, top - 1, top}) {
    const fast::ConvFacts facts = with_batch(largest, batch);
    const auto launch = fast::ConvReplay::create(device, *test::gpu_libraries()->cudnn(), facts);
    if (!launch) continue;
    const Task task = task_of(facts, {}, Compute::f32).value();
    auto& [spans, needed] = sizes.emplace_back();
    for (std::size_t role = 0; role < spans.size(); ++role) spans[role] = task.operands[role].bytes;
    least = std::min(least, needed = static_cast<std::size_t>((*launch)->scratch_bytes));
  }
  for (const auto& size : sizes) {
    const std::size_t needed = size.second;
    INFO(name_of(largest), ", algorithm ", largest.algorithm, ", ", task_of(largest, {}, Compute::f32)->key,
         ": from ", least, " to ", needed, " bytes");
    if (needed) CHECK(!fast::is_ample(needed - 1, least, size.first));
  }
  return static_cast<int>(sizes.size());
}

}  // namespace

TEST_CASE("fast: a workspace is ample with twice what another size needs, the operands and 64 MiB") {
  constexpr std::size_t mib = 1 << 20;
  const fast::Spans spans = {10 * mib, mib, 20 * mib};
  CHECK(fast::is_ample(105 * mib, 5 * mib, spans));
  CHECK(!fast::is_ample(105 * mib - 1, 5 * mib, spans));
  CHECK(!fast::is_ample(SIZE_MAX, fast::Entry::not_asked, spans));
}

TEST_CASE("fast: cuDNN never asks for more than a workspace that seems ample") {
  NEEDS_GPU();
  if (!test::gpu_libraries()->cudnn()) SKIP("no cuDNN");
  const auto device =
      Device::open(Access::set(*test::gpu_libraries()), {std::nullopt, std::nullopt, {}, SIZE_MAX}).value();
  const Device::SetupScope scope(*device);
  using fast::ConvFunction;
  int accepted = 0;
  for (const SquareLayer layer :
       {SquareLayer{18, 19, 256, 3}, {256, 19, 256, 3}, {64, 56, 256, 1}, {512, 7, 512, 3}})
    for (const int type : {cudnn::data_half, cudnn::data_float})
      for (const bool channels_last : {false, true})
        for (const int top : {4, 16, 64, 512})
          for (const auto& [function, algorithms] : {std::pair(ConvFunction::forward, 8),
                                                     {ConvFunction::backward_data, 6},
                                                     {ConvFunction::backward_filter, 7}}) {
            fast::ConvFacts facts = facts_of(layer, top, type, channels_last);
            facts.function = function;
            for (; facts.algorithm < algorithms; ++facts.algorithm) accepted += check_range(*device, facts);
          }
  CHECK(accepted > 700);
}

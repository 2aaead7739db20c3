// Chains of layers that each read what the last one wrote. Our kernels start before the one ahead has ended, so a
// read or a write that comes too early shows only here.
#include <cuload/compute/program/builder.hpp>
#include <cuload/runtime/context_state.hpp>

#include "drawn.hpp"
#include "support/gpu.hpp"
#include "support/sweep.hpp"

using namespace hopper_test;

namespace {

/// Every layer maps an image of this shape to another, and keeps the size of its numbers.
constexpr std::int64_t chain_images = 4, chain_channels = 128, chain_side = 28;
constexpr std::int64_t chain_pixels = chain_images * chain_side * chain_side;

struct Layer {
  Executable executable;
  /// Without weights, the second operand is the start of the first.
  const test::Guarded* weights;
};

class Chains {
 public:
  Chains(Context& context, Type type)
      : type_(type),
        context_(context),
        jit_(Access::state(context)->resources->jit),
        queue_(jit_.compiler_or_null()) {
    for (std::size_t i = 0; i < images_.size(); ++i) {
      first_images_[i] = numbers(chain_pixels * chain_channels, 1);
      images_[i] = test::Guarded(context, first_images_[i].size());
    }
    const Layout planes = Layout::packed(type, {chain_images, chain_channels, chain_side, chain_side});
    for (const std::int64_t taps : {1, 3}) {
      ConvProblem planar = {planes, Layout::packed(type, {chain_channels, chain_channels, taps, taps}), planes, 1,
                            taps / 2};
      const test::Guarded* filters = weights(taps * taps * chain_channels);
      const bool is_copied_as_it_lies = type == Type::f16 && taps == 1;
      add(planar, filters,
          is_copied_as_it_lies ? Strings{"wgmma"} : Strings{"gather+wgmma", "repack+wgmma", "cudnn"});
      planar.activation = Activation::tanh;
      planar.residual = planar.residual_after_activation = true;
      if (type == Type::f32) planar.compute = Compute::tf32;
      add(planar, filters, {is_copied_as_it_lies ? "wgmma" : "gather+wgmma"});
      if (type == Type::f32 && taps == 1) add(planar, filters, {"short-sum"});
    }
    add(ConvProblem{planes, Layout::packed(type, {chain_channels, 1, 3, 3}), planes, 1, 1, 1, chain_channels},
        weights(9), {"planar"});
    ConvProblem grouped = {
        planes, Layout::packed(type, {chain_channels, 32, 3, 3}), planes, 1, 1, 1, chain_channels / 32};
    const test::Guarded* filters = weights(9 * grouped.w.shape[1]);
    add(grouped, filters, {"gather+wgmma", "repack+wgmma", type == Type::f32 ? "short-sum" : "window"});
    grouped.compute = Compute::tf32;
    if (type == Type::f32) add(grouped, filters, {"window"});
    if (type == Type::f16) add_channels_last();
    workspace_ = test::Guarded(context, static_cast<std::size_t>(workspace_bytes_));
  }

  void add_channels_last() {
    const Layout image = Layout::channels_last(Type::f16, {chain_images, chain_channels, chain_side, chain_side});
    ConvProblem conv = {image, Layout::channels_last(Type::f16, {chain_channels, chain_channels, 3, 3}), image, 1,
                        1};
    const test::Guarded* dense = weights(9 * chain_channels);
    add(conv, dense, {"wgmma", "cudnn", "tiled"});
    conv.w = Layout::packed(Type::f16, {chain_channels, chain_channels, 3, 3});
    add(conv, dense, {"repack+wgmma"});
    conv.w = Layout::channels_last(Type::f16, {chain_channels, chain_channels, 3, 3});
    conv.activation = Activation::tanh;
    conv.residual = conv.residual_after_activation = true;
    add(conv, dense, {"wgmma"});
    add(ConvProblem{image, Layout::channels_last(Type::f16, {chain_channels, 1, 3, 3}), image, 1, 1, 1,
                    chain_channels},
        weights(9), {"depthwise"});
    const Layout rows = Layout::packed(Type::f16, {chain_pixels, chain_channels});
    GemmProblem product = {rows, Layout::packed(Type::f16, {chain_channels, chain_channels}).transposed(), rows};
    add(product, weights(chain_channels), {"wgmma", "cublaslt", "direct"});
    product.alpha = 0.25;
    product.activation = Activation::tanh;
    add(product, nullptr, {"wgmma"});
  }

  /// Where there is wgmma, two layers in three are that.
  std::vector<const Layer*> draw(std::size_t length) {
    std::vector<const Layer*> chain;
    while (chain.size() < length) {
      const std::vector<Layer>& from = wgmma_.empty() || random_() % 3 == 0 ? others_ : wgmma_;
      chain.push_back(&from[random_() % from.size()]);
    }
    return chain;
  }

  void reset() {
    for (std::size_t i = 0; i < images_.size(); ++i) images_[i].write(first_images_[i]);
  }

  /// Each layer overwrites what the one before it read, which is also any residual. All share a workspace.
  void enqueue(const std::vector<const Layer*>& chain, bool waits) {
    for (std::size_t i = 0; i < chain.size(); ++i) {
      Pointers pointers;
      pointers.rows = chain_pixels;
      pointers[Role::first] = images_[i % 2].data();
      pointers[Role::second] = chain[i]->weights ? chain[i]->weights->data() : pointers[Role::first];
      pointers[Role::out] = pointers[Role::residual] = images_[1 - i % 2].data();
      pointers[Role::workspace] = workspace_.data();
      chain[i]->executable.enqueue(pointers, context_.stream()).value();
      if (waits) jit_.device->synchronize(context_.stream()).value();
    }
  }

  std::array<test::Bytes, 2> result() {
    CHECK((images_[0].intact() && images_[1].intact() && workspace_.intact()));
    return {images_[0].read(), images_[1].read()};
  }

 private:
  test::Bytes numbers(std::int64_t count, double most) {
    test::Bytes bytes(size_of(type_) * static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
      write_number(type_, bytes.data(), i, (static_cast<double>(random_()) * 0x1p-31 - 1) * most);
    return bytes;
  }

  const test::Guarded* weights(std::int64_t terms) {
    const test::Bytes bytes = numbers(terms * chain_channels, std::sqrt(3 / static_cast<double>(terms)));
    weights_.emplace_back(context_, bytes.size()).write(bytes);
    return &weights_.back();
  }

  /// Also of a way that the estimate rules out.
  template <class Work>
  static Programs tiles_of(const Work& work, const std::string& strategy, const Target& target) {
    Programs programs;
    for (const HopperWay& way : wgmma_ways(work, target))
      if (way.begun.name == strategy) offer_wgmma_tiles({way}, work, target, programs);
    return programs;
  }

  /// Of wgmma it takes the best two tiles for the whole GPU, and the best for a few multiprocessors. That one runs
  /// long, and leaves the others free for the next kernel to start on.
  template <class Problem>
  void add(const Problem& problem, const test::Guarded* its_weights, const Strings& strategies) {
    const auto work = validate(problem).value();
    const Task task = tasks_of(work, operands_of(problem, work))[0];
    Target target = jit_.target();
    for (const std::string& strategy : strategies) {
      const bool wgmma = contains(strategy, "wgmma");
      if (wgmma && !target.has_wgmma) continue;
      std::vector<Layer>& layers = wgmma ? wgmma_ : others_;
      const auto take = [&](std::int64_t multiprocessors, std::size_t most) {
        target.multiprocessors = multiprocessors;
        ProgramBuilder builder(jit_, queue_, task, target, std::int64_t{1} << 28);
        const std::size_t before = layers.size();
        for (const Program& program :
             wgmma ? tiles_of(work, strategy, target) : list_candidates(task.offer(target))) {
          if (test::strategy_of(program) != strategy || layers.size() == before + most) continue;
          auto prepared = builder.prepare(program);
          if (!prepared || !*prepared) continue;
          workspace_bytes_ = std::max(workspace_bytes_, (*prepared)->workspace_bytes);
          layers.push_back({std::move(**prepared), its_weights});
        }
        REQUIRE_MESSAGE(layers.size() > before, cat(strategy, " for ", task.key));
      };
      if (wgmma) take(6, 1);
      take(jit_.device->gpu.multiprocessors, wgmma ? 2 : 1);
    }
  }

  Type type_;
  Context& context_;
  Jit& jit_;
  CompileQueue queue_;
  std::mt19937 random_{test::sweep_size("TEST_SWEEP_FIRST", 0)};
  std::array<test::Bytes, 2> first_images_;
  std::array<test::Guarded, 2> images_;
  std::deque<test::Guarded> weights_;
  test::Guarded workspace_;
  std::int64_t workspace_bytes_ = 0;
  std::vector<Layer> wgmma_, others_;
};

/// A chain that has overflowed or died away would equal any other.
bool is_lively(const test::Bytes& image, Type type) {
  std::set<double> values;
  for (std::size_t i = 0; i < image.size() / size_of(type); i += 97) {
    const double value = read_number(type, image.data(), i);
    if (!std::isfinite(value)) return false;
    values.insert(value);
  }
  return values.size() > 100;
}

}  // namespace

TEST_CASE("gpu: a chain of wgmma, our other kernels and the vendor's gives the same bits with and without waits") {
  NEEDS_GPU();
  Context context = test::make_context();
  Device& device = *Access::state(context)->device;
  const Device::SetupScope scope(device);
  if (!device.set.nvrtc() || !device.set.cublaslt() || !device.set.cudnn()) SKIP("needs NVRTC, cuBLASLt and cuDNN");
  Type type = Type::f16;
  SUBCASE("f16") {}
  SUBCASE("f32 and TF32") { type = Type::f32; }
  Chains chains(context, type);
  for (unsigned round = 0; round < test::sweep_size("TEST_SWEEP_CHAINS", 40); ++round) {
    const std::vector<const Layer*> chain = chains.draw(12);
    Strings names;
    for (const Layer* layer : chain) names.push_back(layer->executable.name);
    INFO(join(names, " "));
    chains.reset();
    chains.enqueue(chain, true);
    const auto expected = chains.result();
    CHECK(is_lively(expected[0], type));

    chains.reset();
    chains.enqueue(chain, false);
    CHECK_MESSAGE((chains.result() == expected), "in a stream");

    chains.reset();
    test::run_captured(context.stream(), [&] { chains.enqueue(chain, false); });
    CHECK_MESSAGE((chains.result() == expected), "in a graph");
  }
}

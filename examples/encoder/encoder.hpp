// The forward pass, from token ids to sentence embeddings.
#pragma once

#include "batch.hpp"
#include "products.hpp"

namespace encoder {

/// The kernels of kernels.cu.
struct Kernels {
  /// In a block. Both divide what their kernels work on, since a length is a multiple of 8.
  static constexpr int warps = 8, softmax_rows = 16;

  cuload::Kernel embed_tokens, layer_norm, masked_softmax, mean_pool;

  static Kernels compile(cuload::Context& gpu, const std::string& source, int length) {
    cuload::KernelOptions options;
    options.file_name = "kernels.cu";
    options.starts_early = true;
    const auto kernel = [&](const std::string& name, const std::string& arguments) {
      return cuload::Kernel::compile(gpu, source, name + "<" + arguments + ">", options).value();
    };
    using std::to_string;
    return {kernel("embed_tokens", to_string(width)), kernel("layer_norm", to_string(width)),
            kernel("masked_softmax", to_string((length + 63) / 64)),
            kernel("mean_pool", to_string(width) + ", " + to_string(warps))};
  }
};

/// Embeds batches of one shape. Encoders for other shapes can share the Context and the weights, which must outlive
/// them.
class Encoder {
 public:
  Encoder(cuload::Context& gpu, const Weights& weights, const std::string& kernel_source, std::int64_t sentences,
          int length, bool measure)
      : weights_(weights),
        sentences_(sentences),
        rows_(sentences * length),
        length_(length),
        stream_(gpu.stream()),
        tokens_(allocate<int>(gpu, rows_)),
        states_(allocate<Half>(gpu, rows_ * width)),
        qkv_(allocate<Half>(gpu, rows_ * 3 * width)),
        scores_(allocate<Half>(gpu, rows_ * heads * length)),
        hidden_(allocate<Half>(gpu, rows_ * hidden_width)),
        embeddings_(allocate<float>(gpu, sentences * width)),
        kernels_(Kernels::compile(gpu, kernel_source, length)),
        products_(Products::create(gpu, sentences, length, measure)),
        workspace_(gpu.allocate(products_.workspace_bytes()).value()) {}

  [[nodiscard]] const Products& products() const { return products_; }

  void upload(const Batch& batch) {
    if (batch.sentences != sentences_ || batch.length != length_)
      throw std::runtime_error("the batch has another shape than the Encoder was made for");
    tokens_.upload(batch.tokens.data(), tokens_.size()).value();
  }

  /// Waits for nothing, so a graph can capture it.
  void enqueue() {
    kernels_.embed_tokens
        .launch(warp_for_each_token(), states_, tokens_, length_, weights_.words, weights_.positions,
                weights_.segments, weights_.norm.weight, weights_.norm.bias)
        .value();
    for (const Layer& layer : weights_.layers) {
      attend(layer);
      feed_forward(layer);
    }
    kernels_.mean_pool.launch({{sentences_}, {32, Kernels::warps}}, embeddings_, states_, tokens_, length_).value();
  }

  /// Waits for the pass, and returns [sentences, width].
  [[nodiscard]] std::vector<float> download() const {
    std::vector<float> embeddings(embeddings_.size() / sizeof(float));
    embeddings_.download(embeddings.data(), embeddings_.size()).value();
    return embeddings;
  }

 private:
  template <class T>
  static cuload::Buffer allocate(cuload::Context& gpu, std::int64_t count) {
    return gpu.allocate(static_cast<std::size_t>(count) * sizeof(T)).value();
  }

  void attend(const Layer& layer) {
    const Half* queries = static_cast<const Half*>(qkv_.data());
    const Half *keys = queries + width, *values = keys + width;
    const cuload::LaunchOptions softmax = {{sentences_, heads * length_ / Kernels::softmax_rows},
                                           {8, Kernels::softmax_rows}};

    run(products_.qkv, {states_.data(), layer.qkv.weight, qkv_.data(), layer.qkv.bias});
    run(products_.scores, {queries, keys, scores_.data()});
    kernels_.masked_softmax.launch(softmax, scores_, tokens_, length_).value();
    run(products_.mix, {scores_.data(), values, hidden_.data()});
    add_and_normalise(products_.output, layer.output, layer.attention_norm);
  }

  void feed_forward(const Layer& layer) {
    run(products_.up, {states_.data(), layer.up.weight, hidden_.data(), layer.up.bias});
    add_and_normalise(products_.down, layer.down, layer.final_norm);
  }

  /// states = layer_norm(states + projection(hidden)). The states are both the product's residual and its output.
  void add_and_normalise(GemmPlan& plan, const Parameters& projection, const Parameters& norm) {
    run(plan, {hidden_.data(), projection.weight, states_.data(), projection.bias, states_.data()});
    kernels_.layer_norm.launch(warp_for_each_token(), states_, norm.weight, norm.bias).value();
  }

  void run(GemmPlan& plan, const cuload::GemmArgs& args) {
    plan.run(args, {stream_, workspace_.data(), workspace_.size()}).value();
  }

  [[nodiscard]] cuload::LaunchOptions warp_for_each_token() const {
    return {{rows_ / Kernels::warps}, {32, Kernels::warps}};
  }

  Weights weights_;
  std::int64_t sentences_, rows_;
  int length_;
  cuload::Stream stream_;
  cuload::Buffer tokens_, states_, qkv_, scores_, hidden_, embeddings_;
  Kernels kernels_;
  Products products_;
  cuload::Buffer workspace_;
};

}  // namespace encoder

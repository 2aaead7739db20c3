// Runs ResNet-18 as one captured CUDA graph on the tensors that run.py exports, and times it.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <functional>
#include <memory>
#include <stdexcept>

#include "network.hpp"

namespace {

namespace rt = cuload::cudart;
namespace dnn = cuload::cudnn;
using resnet18::f16;
using resnet18::Kind;
using resnet18::Layer;
using resnet18::Layout;
using Bytes = std::vector<char>;
using Step = std::function<void()>;

// run.py times PyTorch with the same counts.
constexpr int rounds = 51, passes_per_round = 20;

/// A layer's tensors. Those that it lacks are empty.
template <class Memory>
struct Tensors {
  Memory weights, bias, output;
};

Bytes read_tensor(const std::string& path, const Layout& layout) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path + ", which run.py --export writes");
  Bytes data(layout.bytes() + 1);  // the spare byte shows a file that is too long
  file.read(data.data(), static_cast<std::streamsize>(data.size()));
  data.resize(static_cast<std::size_t>(file.gcount()));
  if (data.size() != layout.bytes())
    throw std::runtime_error(path + " must hold " + std::to_string(layout.bytes()) + " bytes, but holds " +
                             (data.size() > layout.bytes() ? "more" : std::to_string(data.size())));
  return data;
}

Tensors<Bytes> read_layer(const std::string& folder, const Layer& layer) {
  const std::string stem = folder + "/" + layer.name;
  Tensors<Bytes> host;
  if (layer.kind == Kind::images)
    host.output = read_tensor(stem + "." + std::to_string(layer.output.shape[0]) + ".f16", layer.output);
  if (layer.weights.rank > 0) {
    host.weights = read_tensor(stem + ".weight.f16", layer.weights);
    host.bias = read_tensor(stem + ".bias.f16", Layout::packed(f16, {layer.output.shape[1]}));
  }
  return host;
}

/// The network on the GPU, with its plans and its graph.
class Model {
 public:
  Model(const cuload::Libraries& cuda, std::vector<Layer> layers, const std::vector<Tensors<Bytes>>& host)
      : gpu_(cuload::Context::create(cuda).value()),
        cudart_(cuda.cudart()),
        cudnn_(cuda.cudnn().value()),
        layers_(std::move(layers)),
        handle_(make(cudnn_.cudnnCreate, cudnn_.cudnnDestroy)) {
    check(cudnn_.cudnnSetStream(handle_.get(), gpu_.stream()));
    for (std::size_t i = 0; i < layers_.size(); ++i)
      tensors_.push_back({upload(host[i].weights), upload(host[i].bias),
                          i == 0 ? upload(host[i].output) : gpu_.allocate(layers_[i].output.bytes()).value()});
    cuload::PlanRequests requests;
    for (std::size_t i = 1; i < layers_.size(); ++i) {
      const Kind kind = layers_[i].kind;
      steps_.push_back(kind == Kind::conv         ? conv(i, requests)
                       : kind == Kind::classifier ? classifier(i, requests)
                                                  : pool(i));
    }
    // Planned at once, their kernels compile side by side.
    plans_ = cuload::create_plans(gpu_, requests).value();
    print_choices(requests.convs, plans_.convs);
    print_choices(requests.gemms, plans_.gemms);
    capture();
  }

  [[nodiscard]] const std::string& device_name() const { return gpu_.device().name; }

  /// Every activation is NaN beforehand, so the logits can only come from this one launch of the graph.
  Bytes logits() {
    for (std::size_t i = 1; i < tensors_.size(); ++i)
      check(cudart_.cudaMemsetAsync(output(i), 0xff, tensors_[i].output.size(), gpu_.stream()));
    launch();
    Bytes result(layers_.back().output.bytes());
    tensors_.back().output.download(result.data(), result.size()).value();
    return result;
  }

  double median_microseconds() {
    const auto start = make(cudart_.cudaEventCreate, cudart_.cudaEventDestroy);
    const auto end = make(cudart_.cudaEventCreate, cudart_.cudaEventDestroy);
    std::vector<float> milliseconds(rounds);
    for (float& lap : milliseconds) {
      check(cudart_.cudaEventRecord(start.get(), gpu_.stream()));
      for (int i = 0; i < passes_per_round; ++i) launch();
      check(cudart_.cudaEventRecord(end.get(), gpu_.stream()));
      gpu_.synchronize().value();
      check(cudart_.cudaEventElapsedTime(&lap, start.get(), end.get()));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return 1000.0 * milliseconds[rounds / 2] / passes_per_round;
  }

 private:
  void check(rt::Status status) const {
    if (status != rt::success) throw std::runtime_error(cudart_.cudaGetErrorString(status));
  }
  void check(dnn::Status status) const {
    if (status != dnn::status_success) throw std::runtime_error(cudnn_.cudnnGetErrorString(status));
  }

  /// Owns one of the vendor's objects, given the two table members that create and destroy it.
  template <template <class> class Slot, class Status, class T>
  std::shared_ptr<T> make(const Slot<Status(T**)>& create, const Slot<Status(T*)>& destroy) const {
    T* object = nullptr;
    check(create(&object));
    return {object, destroy};
  }

  cuload::Buffer upload(const Bytes& host) {
    if (host.empty()) return {};
    cuload::Buffer buffer = gpu_.allocate(host.size()).value();
    buffer.upload(host.data(), host.size()).value();
    return buffer;
  }

  [[nodiscard]] void* output(std::size_t layer) const { return tensors_[layer].output.data(); }

  template <class Requests, class Plans>
  static void print_choices(const Requests& requests, const Plans& plans) {
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const std::string choice = plans[i].describe();
      std::fprintf(stderr, "%-22s %s\n", requests[i].name.c_str(), choice.substr(0, choice.find('\n')).c_str());
    }
  }

  /// Adds a layer's problem to `requests`, and returns the index that its plan will have.
  template <class Problem>
  std::size_t request(std::size_t at, const Problem& problem,
                      std::vector<cuload::PlanRequest<Problem>>& requests) const {
    cuload::PlanOptions options;
    options.weights = tensors_[at].weights.data();
    requests.push_back({problem, options, layers_[at].name});
    return requests.size() - 1;
  }

  Step conv(std::size_t at, cuload::PlanRequests& requests) {
    const Layer& layer = layers_[at];
    cuload::ConvProblem problem = {layers_[layer.input].output, layer.weights, layer.output};
    problem.stride = layer.stride;
    problem.padding = layer.padding;
    problem.bias = true;
    problem.activation = layer.activation;
    problem.residual = layer.residual.has_value();
    const cuload::ConvArgs args = {output(layer.input), tensors_[at].weights.data(), output(at),
                                   tensors_[at].bias.data(), layer.residual ? output(*layer.residual) : nullptr};
    return [this, args, index = request(at, problem, requests.convs)] { plans_.convs[index].run(args).value(); };
  }

  Step classifier(std::size_t at, cuload::PlanRequests& requests) {
    const Layer& layer = layers_[at];
    cuload::GemmProblem problem = {Layout::packed(f16, {layer.output.shape[0], layer.weights.shape[1]}),
                                   layer.weights.transposed(), layer.output};
    problem.bias = true;
    const cuload::GemmArgs args = {output(layer.input), tensors_[at].weights.data(), output(at),
                                   tensors_[at].bias.data()};
    return [this, args, index = request(at, problem, requests.gemms)] { plans_.gemms[index].run(args).value(); };
  }

  Step pool(std::size_t at) {
    const auto describe = [this](const Layout& layout) {
      const auto size = [&](int dimension) { return static_cast<int>(layout.shape[dimension]); };
      auto tensor = make(cudnn_.cudnnCreateTensorDescriptor, cudnn_.cudnnDestroyTensorDescriptor);
      check(cudnn_.cudnnSetTensor4dDescriptor(tensor.get(), dnn::tensor_nhwc, dnn::data_half, size(0), size(1),
                                              size(2), size(3)));
      return tensor;
    };
    const Layer& layer = layers_[at];
    const auto x = describe(layers_[layer.input].output), y = describe(layer.output);
    const auto pooling = make(cudnn_.cudnnCreatePoolingDescriptor, cudnn_.cudnnDestroyPoolingDescriptor);
    const auto mode = layer.kind == Kind::max_pool ? dnn::pooling_max : dnn::pooling_average_count_include_padding;
    check(cudnn_.cudnnSetPooling2dDescriptor(pooling.get(), mode, dnn::propagate_nan, layer.window, layer.window,
                                             layer.padding, layer.padding, layer.stride, layer.stride));
    return [this, pooling, x, y, from = output(layer.input), to = output(at)] {
      const float one = 1, zero = 0;
      check(cudnn_.cudnnPoolingForward(handle_.get(), pooling.get(), &one, x.get(), from, &zero, y.get(), to));
    };
  }

  void capture() {
    // cuDNN loads kernels at their first use, which is best kept out of a capture.
    for (const Step& step : steps_) step();
    gpu_.synchronize().value();

    check(cudart_.cudaStreamBeginCapture(gpu_.stream(), rt::stream_capture_mode_thread_local));
    for (const Step& step : steps_) step();
    rt::Graph graph = nullptr;
    check(cudart_.cudaStreamEndCapture(gpu_.stream(), &graph));
    rt::GraphExec executable = nullptr;
    const rt::Status status = cudart_.cudaGraphInstantiateWithFlags(&executable, graph, 0);
    check(cudart_.cudaGraphDestroy(graph));
    check(status);
    graph_.reset(executable, cudart_.cudaGraphExecDestroy);
  }

  void launch() { check(cudart_.cudaGraphLaunch(graph_.get(), gpu_.stream())); }

  cuload::Context gpu_;
  const rt::Table& cudart_;
  const dnn::Table& cudnn_;
  std::vector<Layer> layers_;
  std::shared_ptr<std::remove_pointer_t<dnn::Handle>> handle_;
  std::vector<Tensors<cuload::Buffer>> tensors_;
  cuload::Plans plans_;
  std::vector<Step> steps_;
  std::shared_ptr<std::remove_pointer_t<rt::GraphExec>> graph_;  // last, since the plans must outlive it
};

int parse_batch(const std::string& text) {
  int batch = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, batch).ptr != end || batch < 1 || batch > 1024)
    throw std::runtime_error("the batch must be a whole number from 1 to 1024, not '" + text + "'");
  return batch;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3)
    throw std::runtime_error(
        "usage: cuload-resnet18 FOLDER BATCH\n"
        "Reads what run.py --export FOLDER wrote, writes logits.BATCH.f16 there, and prints the GPU's name and\n"
        "the microseconds of one pass.");
  const std::string folder = argv[1];
  const int batch = parse_batch(argv[2]);
  const std::vector<Layer> layers = resnet18::layers(batch);
  std::vector<Tensors<Bytes>> host;
  host.reserve(layers.size());
  for (const Layer& layer : layers) host.push_back(read_layer(folder, layer));

  cuload::Options options;
  options.cudnn.need = cuload::Need::required;
  Model model(cuload::load(options).value(), layers, host);
  const double microseconds = model.median_microseconds();
  const Bytes logits = model.logits();

  const std::string path = folder + "/logits." + std::to_string(batch) + ".f16";
  std::ofstream file(path, std::ios::binary);
  if (!file.write(logits.data(), static_cast<std::streamsize>(logits.size())).flush())
    throw std::runtime_error("cannot write " + path);
  std::printf("%s\n%.2f\n", model.device_name().c_str(), microseconds);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// The convolution baseline: the choices of cuDNN's heuristics that keep the precision, build and run.
#include <array>
#include <map>
#include <optional>
#include <set>

#include "backend.hpp"
#include "epilogue.hpp"

namespace bench::baseline {
namespace {

/// Ids from `first_virtual_id` on are those of f32 intermediates.
constexpr std::int64_t x_id = 1, w_id = 2, y_id = 3, bias_id = 4, residual_id = 5, first_virtual_id = 6;
using Shape = std::array<std::int64_t, 4>;

cudnnHandle_t handle_on(cudaStream_t stream) {
  static cudnnHandle_t handle = nullptr;
  if (!handle) check(cudnnCreate(&handle), "cudnnCreate");
  check(cudnnSetStream(handle, stream), "cudnnSetStream");
  return handle;
}

cudnnDataType_t data_type(const Row& row) {
  return row.dtype == Dtype::f16    ? CUDNN_DATA_HALF
         : row.dtype == Dtype::bf16 ? CUDNN_DATA_BFLOAT16
                                    : CUDNN_DATA_FLOAT;
}

Shape output_shape(const ConvRow& row) { return {row.n, row.k, row.output_size(row.h), row.output_size(row.w)}; }

Descriptor tensor(const ConvRow& row, std::int64_t id, const Shape& shape) {
  const auto [n, c, h, w] = shape;
  const bool is_virtual = id >= first_virtual_id;
  return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, is_virtual ? CUDNN_DATA_FLOAT : data_type(row))
      .integers(CUDNN_ATTR_TENSOR_DIMENSIONS, {n, c, h, w})
      .integers(CUDNN_ATTR_TENSOR_STRIDES,
                {c * h * w, row.nhwc ? 1 : h * w, row.nhwc ? w * c : w, row.nhwc ? c : 1})
      .integers(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id})
      .integers(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {16})
      .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, is_virtual)
      .finalize();
}

/// cuDNN tells the groups from the channels of x and w.
Descriptor convolution(const ConvRow& row, const Descriptor& output) {
  const Descriptor geometry =
      Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
          .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
          .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION)
          .integers(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {2})
          .integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, {row.pad, row.pad})
          .integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, {row.pad, row.pad})
          .integers(CUDNN_ATTR_CONVOLUTION_DILATIONS, {1, 1})
          .integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, {row.stride, row.stride})
          .finalize();
  return Descriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, {tensor(row, x_id, {row.n, row.c, row.h, row.w})})
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
            {tensor(row, w_id, {row.k, row.c / row.groups, row.r, row.r})})
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, {output})
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, {geometry})
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, 1.0F)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, 0.0F)
      .finalize();
}

/// Left open, for parameters.
Descriptor pointwise_function(cudnnPointwiseMode_t mode) {
  return Descriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
      .set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
      .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT);
}

/// Unset where cuDNN has no single operation for the activation.
std::optional<Descriptor> activation_function(Activation activation) {
  static const std::map<std::string, cudnnPointwiseMode_t> modes = {{"relu", CUDNN_POINTWISE_RELU_FWD},
                                                                    {"relu6", CUDNN_POINTWISE_RELU_FWD},
                                                                    {"leaky_relu", CUDNN_POINTWISE_RELU_FWD},
                                                                    {"silu", CUDNN_POINTWISE_SWISH_FWD},
                                                                    {"sigmoid", CUDNN_POINTWISE_SIGMOID_FWD},
                                                                    {"tanh", CUDNN_POINTWISE_TANH_FWD},
                                                                    {"gelu", CUDNN_POINTWISE_GELU_APPROX_TANH_FWD},
                                                                    {"gelu_erf", CUDNN_POINTWISE_GELU_FWD}};
  const std::string name = name_of(activation);
  const auto mode = modes.find(name);
  if (mode == modes.end()) return std::nullopt;
  Descriptor function = pointwise_function(mode->second);
  if (name == "relu6") function.set(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP, CUDNN_TYPE_DOUBLE, 6.0);
  if (name == "leaky_relu")
    function.set(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP_SLOPE, CUDNN_TYPE_DOUBLE, leaky_slope);
  return function.finalize();
}

Descriptor operation_graph(const ConvRow& row, cudnnHandle_t handle) {
  // Each has a function, and may have a second operand. In this order they match cuDNN's precompiled engines.
  std::vector<std::pair<Descriptor, std::optional<Descriptor>>> stages;
  const Shape shape = output_shape(row);
  const auto add = [] { return pointwise_function(CUDNN_POINTWISE_ADD).finalize(); };
  if (row.residual) stages.emplace_back(add(), tensor(row, residual_id, shape));
  if (row.bias) stages.emplace_back(add(), tensor(row, bias_id, {1, row.k, 1, 1}));
  if (row.activation != Activation::none) {
    const auto function = activation_function(row.activation);
    if (!function) throw std::runtime_error("cuDNN has no " + name_of(row.activation));
    stages.emplace_back(*function, std::nullopt);
  }

  std::vector<Descriptor> operations;
  const auto next_result = [&] {
    const bool is_last = operations.size() == stages.size();
    return tensor(row, is_last ? y_id : first_virtual_id + static_cast<std::int64_t>(operations.size()), shape);
  };
  Descriptor result = next_result();
  operations.push_back(convolution(row, result));
  for (const auto& [function, operand] : stages) {
    Descriptor operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    operation.link(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, {function})
        .link(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, {result});
    if (operand) operation.link(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, {*operand});
    result = next_result();
    operations.push_back(operation.link(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, {result}).finalize());
  }
  return Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations)
      .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle)
      .finalize();
}

std::vector<cudnnBackendNumericalNote_t> numerical_notes(const Descriptor& engine) {
  return engine.read<cudnnBackendNumericalNote_t>(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                                                  CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
}

/// "Winograd" or "FFT", or empty for an engine that multiplies the tensors as they are.
std::string transform_of(const Descriptor& engine) {
  for (const cudnnBackendNumericalNote_t note : numerical_notes(engine)) {
    if (note == CUDNN_NUMERICAL_NOTE_WINOGRAD) return "Winograd";
    if (note == CUDNN_NUMERICAL_NOTE_FFT) return "FFT";
  }
  return {};
}

/// With f32 tensors, tensor cores mean TF32. Inputs that are converted down become f16, which has less range.
bool keeps_precision(const Descriptor& engine, Dtype dtype) {
  const auto notes = numerical_notes(engine);
  return std::none_of(notes.begin(), notes.end(), [&](cudnnBackendNumericalNote_t note) {
    return note == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS ||
           note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION ||
           note == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC ||
           (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && dtype == Dtype::f32);
  });
}

bool is_compiled(const Descriptor& engine) {
  const auto notes = engine.read<cudnnBackendBehaviorNote_t>(
      CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE, CUDNN_BEHAVIOR_NOTE_TYPE_COUNT);
  return std::count(notes.begin(), notes.end(), CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) > 0;
}

/// An execution plan. Its pointers are bound again only when they change, as a careful caller would have it.
class Execution {
 public:
  Execution(cudnnHandle_t handle, const Descriptor& configuration, std::int64_t most_workspace)
      : handle_(handle),
        plan_(Descriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
                  .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle)
                  .link(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {configuration})
                  .finalize()) {
    const std::int64_t bytes = plan_.integer(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE);
    if (bytes > most_workspace) throw std::runtime_error("it needs too large a workspace");
    workspace_ = workspace(static_cast<std::size_t>(bytes));
  }

  void operator()(const Operands& operands) {
    // In the order of their ids.
    const std::array<const void*, 5> pointers = {operands.input, operands.weights, operands.output, operands.bias,
                                                 operands.residual};
    if (!pack_ || pointers != bound_) {
      std::vector<std::int64_t> ids;
      std::vector<const void*> given;
      for (std::size_t i = 0; i < pointers.size(); ++i) {
        if (!pointers[i]) continue;
        ids.push_back(x_id + static_cast<std::int64_t>(i));
        given.push_back(pointers[i]);
      }
      pack_ = std::make_shared<const Descriptor>(
          Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
              .set_all(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, given)
              .integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
              .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace_.get())
              .finalize());
      bound_ = pointers;
    }
    check(cudnnBackendExecute(handle_, plan_.get(), pack_->get()), "cudnnBackendExecute");
  }

 private:
  cudnnHandle_t handle_;
  Descriptor plan_;
  Owned<void*> workspace_;
  std::shared_ptr<const Descriptor> pack_;
  std::array<const void*, 5> bound_ = {};
};

std::vector<Descriptor> suggestions(const Descriptor& graph, cudnnBackendHeurMode_t mode) {
  const Descriptor heuristic = Descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                                   .link(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph})
                                   .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode)
                                   .finalize();
  return heuristic.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                         heuristic.count(CUDNN_ATTR_ENGINEHEUR_RESULTS));
}

/// Finds the engines that compute the whole of a row.
class EngineSearch {
 public:
  EngineSearch(const ConvRow& row, cudaStream_t stream, const Operands& trial, const Search& search,
               std::string& last_failure)
      : row_(row),
        stream_(stream),
        handle_(handle_on(stream)),
        trial_(row.has_epilogue() ? trial : Operands{trial.input, trial.weights, trial.output}),
        search_(search),
        last_failure_(last_failure) {}

  /// In the heuristics' order.
  std::vector<Runner> run() && {
    std::optional<Descriptor> graph;
    attempt([&] { graph = operation_graph(row_, handle_); });
    if (!graph) return {};
    add_suggestions(*graph, CUDNN_HEUR_MODE_A, "");
    // The fallback list is slow. Where cuDNN would have compiled its fusion, a separate epilogue is the fairer
    // choice.
    if (runners_.empty() && !(passed_over_ && row_.has_epilogue()))
      add_suggestions(*graph, CUDNN_HEUR_MODE_FALLBACK, " from the fallback list");
    // Transforms pay only where many channels share them. None may pass for the heuristics' first choice.
    if (!runners_.empty() && looks_further() && row_.r > 1 && row_.c / row_.groups >= 16)
      attempt([&] { add_transforms(*graph); });
    return std::move(runners_);
  }

 private:
  /// The heuristics are at their best in 16-bit NHWC. Elsewhere their first choices may all be one engine's.
  [[nodiscard]] bool looks_further() const {
    return search_.candidates > 1 && (!row_.nhwc || size_of(row_.dtype) > 2);
  }

  template <class Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const std::runtime_error& error) {
      last_failure_ = error.what();
      cudaGetLastError();  // a refused launch must not be blamed on the next engine
    }
  }

  /// The first choices, and then half as many again of engines that are not among them.
  void add_suggestions(const Descriptor& graph, cudnnBackendHeurMode_t mode, const char* origin) {
    std::vector<Descriptor> configurations;
    attempt([&] { configurations = suggestions(graph, mode); });
    const std::size_t most = search_.candidates + (looks_further() ? search_.candidates / 2 : 0);
    for (const Descriptor& configuration : configurations)
      attempt([&] {
        if (runners_.size() >= search_.candidates && !looks_further()) return;
        const Descriptor engine =
            configuration.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
        const bool is_new = !entered_.count(engine.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX));
        if (runners_.size() < search_.candidates || (is_new && runners_.size() < most))
          add(engine, configuration, origin);
      });
  }

  /// Every Winograd or FFT engine that takes the graph and has not entered, with its default settings.
  void add_transforms(const Descriptor& graph) {
    const std::int64_t count = graph.integer(CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT);
    const std::string failure = last_failure_;  // most engines refuse most graphs, which explains nothing
    for (std::int64_t index = 0; index < count; ++index)
      attempt([&] {
        if (entered_.count(index)) return;
        const Descriptor engine = Descriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR)
                                      .link(CUDNN_ATTR_ENGINE_OPERATION_GRAPH, {graph})
                                      .integers(CUDNN_ATTR_ENGINE_GLOBAL_INDEX, {index})
                                      .finalize();
        if (transform_of(engine).empty()) return;
        add(engine,
            Descriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).link(CUDNN_ATTR_ENGINECFG_ENGINE, {engine}).finalize(),
            " beyond the heuristics");
      });
    last_failure_ = failure;
  }

  void add(const Descriptor& engine, const Descriptor& configuration, const char* origin) {
    if (!keeps_precision(engine, row_.dtype)) return;
    if (!search_.compiled_engines && is_compiled(engine)) {
      passed_over_ = true;
      return;
    }
    // An FFT may ask for most of the card's memory, and is then far too slow to matter.
    const double operands = extents(row_).moved() * static_cast<double>(size_of(row_.dtype));
    const auto most_workspace =
        runners_.empty() ? INT64_MAX : static_cast<std::int64_t>(std::max(0x1p32, 8 * operands));
    const std::int64_t index = engine.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX);
    const std::string transform = transform_of(engine);
    Runner runner{
        Execution(handle_, configuration, most_workspace),
        "cuDNN engine " + std::to_string(index) + (transform.empty() ? "" : " (" + transform + ")") + origin};
    runner.call(trial_);
    check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
    runners_.push_back(std::move(runner));
    entered_.insert(index);
  }

  const ConvRow& row_;
  cudaStream_t stream_;
  cudnnHandle_t handle_;
  Operands trial_;
  Search search_;
  std::string& last_failure_;
  std::vector<Runner> runners_;
  std::set<std::int64_t> entered_;
  bool passed_over_ = false;
};

}  // namespace

std::vector<Runner> candidates(Gpu& gpu, const ConvRow& row, const Operands& trial, const Search& search) {
  std::string last_failure = "none keeps the precision";
  std::vector<Runner> runners = fused_then_separate(gpu, row, search, [&](const ConvRow& part) {
    return EngineSearch(part, gpu.context.stream(), trial, search, last_failure).run();
  });
  if (runners.empty()) throw std::runtime_error("no cuDNN engine runs this convolution: " + last_failure);
  return runners;
}

}  // namespace bench::baseline

// The convolution baseline: the first choice of cuDNN's heuristics that keeps the precision, builds and runs.
#include <array>
#include <optional>

#include "backend.hpp"
#include "baseline.hpp"

namespace bench::baseline {
namespace {

enum Id : std::int64_t { x_id = 1, w_id, y_id, bias_id, sum_id, biased_id };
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

Descriptor tensor(const ConvRow& row, Id id, const Shape& shape) {
  const auto [n, c, h, w] = shape;
  const bool is_virtual = id == sum_id || id == biased_id;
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

/// Left open, for a second operand.
Descriptor pointwise(cudnnPointwiseMode_t mode, const Descriptor& input, const Descriptor& output) {
  const Descriptor function = Descriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
                                  .set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
                                  .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
                                  .finalize();
  return Descriptor(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, {function})
      .link(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, {input})
      .link(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, {output});
}

Descriptor operation_graph(const ConvRow& row, cudnnHandle_t handle) {
  const bool activated = row.activation != Activation::none;
  const Shape shape = output_shape(row);
  Descriptor last = tensor(row, row.bias || activated ? sum_id : y_id, shape);
  std::vector<Descriptor> operations = {convolution(row, last)};
  if (row.bias) {
    const Descriptor biased = tensor(row, activated ? biased_id : y_id, shape);
    operations.push_back(pointwise(CUDNN_POINTWISE_ADD, last, biased)
                             .link(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, {tensor(row, bias_id, {1, row.k, 1, 1})})
                             .finalize());
    last = biased;
  }
  if (activated) {
    const auto mode =
        row.activation == Activation::relu ? CUDNN_POINTWISE_RELU_FWD : CUDNN_POINTWISE_GELU_APPROX_TANH_FWD;
    operations.push_back(pointwise(mode, last, tensor(row, y_id, shape)).finalize());
  }
  return Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations)
      .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle)
      .finalize();
}

bool keeps_precision(const Descriptor& engine, Dtype dtype) {
  const auto notes = engine.read<cudnnBackendNumericalNote_t>(
      CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
  return std::none_of(notes.begin(), notes.end(), [&](cudnnBackendNumericalNote_t note) {
    return note == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS ||
           note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION ||
           note == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC ||
           (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && dtype == Dtype::f32);
  });
}

/// An execution plan. Its pointers are bound again only when they change, as a careful caller would have it.
class Execution {
 public:
  Execution(cudnnHandle_t handle, const Descriptor& configuration, bool bias)
      : handle_(handle),
        plan_(Descriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
                  .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle)
                  .link(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {configuration})
                  .finalize()),
        workspace_(allocate(static_cast<std::size_t>(plan_.integer(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE)))),
        bias_(bias) {}

  void operator()(const Operands& operands) {
    const std::array<const void*, 4> pointers = {operands.input, operands.weights, operands.output, operands.bias};
    if (!pack_ || pointers != bound_) {
      std::vector<std::int64_t> ids = {x_id, w_id, y_id};
      if (bias_) ids.push_back(bias_id);
      pack_ = Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                  .set_all(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR,
                           std::vector<const void*>(pointers.data(), pointers.data() + ids.size()))
                  .integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
                  .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace_.get())
                  .finalize();
      bound_ = pointers;
    }
    check(cudnnBackendExecute(handle_, plan_.get(), pack_->get()), "cudnnBackendExecute");
  }

 private:
  cudnnHandle_t handle_;
  Descriptor plan_;
  Owned<void*> workspace_;
  bool bias_;
  std::optional<Descriptor> pack_;
  std::array<const void*, 4> bound_ = {};
};

std::vector<Descriptor> suggestions(const Descriptor& graph, cudnnBackendHeurMode_t mode) {
  const Descriptor heuristic = Descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                                   .link(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph})
                                   .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode)
                                   .finalize();
  return heuristic.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                         heuristic.count(CUDNN_ATTR_ENGINEHEUR_RESULTS));
}

Runner first_choice(const ConvRow& row, cudaStream_t stream, const Operands& trial) {
  cudnnHandle_t handle = handle_on(stream);
  const Descriptor graph = operation_graph(row, handle);
  std::string last_failure = "none keeps the precision";
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    std::vector<Descriptor> configurations;
    try {
      configurations = suggestions(graph, mode);
    } catch (const std::runtime_error& error) {
      last_failure = error.what();
    }
    for (const Descriptor& configuration : configurations) {
      try {
        const Descriptor engine =
            configuration.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
        if (!keeps_precision(engine, row.dtype)) continue;
        Runner runner{Execution(handle, configuration, row.bias),
                      "cuDNN engine " + std::to_string(engine.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX)) +
                          (mode == CUDNN_HEUR_MODE_A ? "" : " from the fallback list")};
        runner.call(trial);
        check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
        return runner;
      } catch (const std::runtime_error& error) {
        last_failure = error.what();
        cudaGetLastError();  // a refused launch must not be blamed on the next engine
      }
    }
  }
  throw std::runtime_error("no cuDNN engine runs this convolution: " + last_failure);
}

Owned<cudnnTensorDescriptor_t> plain_tensor(const ConvRow& row, const Shape& shape) {
  cudnnTensorDescriptor_t raw = nullptr;
  check(cudnnCreateTensorDescriptor(&raw), "cudnnCreateTensorDescriptor");
  Owned<cudnnTensorDescriptor_t> owner(raw, cudnnDestroyTensorDescriptor);
  const auto size = [&](std::size_t i) { return static_cast<int>(shape[i]); };
  check(cudnnSetTensor4dDescriptor(raw, row.nhwc ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW, data_type(row), size(0),
                                   size(1), size(2), size(3)),
        "cudnnSetTensor4dDescriptor");
  return owner;
}

Runner with_separate_epilogue(const ConvRow& row, cudaStream_t stream, const Operands& trial) {
  ConvRow bare = row;
  bare.bias = false;
  bare.activation = Activation::none;
  const Runner first = first_choice(bare, stream, trial);

  cudnnActivationDescriptor_t raw = nullptr;
  check(cudnnCreateActivationDescriptor(&raw), "cudnnCreateActivationDescriptor");
  const Owned<cudnnActivationDescriptor_t> relu(raw, cudnnDestroyActivationDescriptor);
  check(cudnnSetActivationDescriptor(raw, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0),
        "cudnnSetActivationDescriptor");
  const auto y = plain_tensor(row, output_shape(row)), bias = plain_tensor(row, {1, row.k, 1, 1});
  const auto call = [=, handle = handle_on(stream)](const Operands& operands) {
    const float one = 1, zero = 0;
    first.call(operands);
    if (row.bias)
      check(cudnnAddTensor(handle, &one, bias.get(), operands.bias, &one, y.get(), operands.output),
            "cudnnAddTensor");
    if (row.activation == Activation::relu)
      check(cudnnActivationForward(handle, relu.get(), &one, y.get(), operands.output, &zero, y.get(),
                                   operands.output),
            "cudnnActivationForward");
  };
  call(trial);
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  return {call, first.description + ", then a separate epilogue: no engine fuses it"};
}

}  // namespace

Runner prepare(const ConvRow& row, CUstream_st* stream, const Operands& trial) {
  try {
    return first_choice(row, stream, trial);
  } catch (const std::runtime_error&) {
    const bool separable = row.activation == Activation::relu || (row.bias && row.activation == Activation::none);
    if (!separable) throw;
  }
  return with_separate_epilogue(row, stream, trial);
}

}  // namespace bench::baseline

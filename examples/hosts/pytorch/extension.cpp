// A PyTorch extension with cuDNN's softmax and cuload's convolution, built without any CUDA header or library.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <climits>
#include <cstdint>
#include <cuload/cuload.hpp>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace py = pybind11;
namespace dnn = cuload::cudnn;

const cuload::Libraries& cuda() {
  static const cuload::Libraries libraries = cuload::load().value();
  return libraries;
}

const dnn::Table& cudnn() {
  static const dnn::Table& table = cuda().cudnn().value();
  return table;
}

void check(dnn::Status status) {
  if (status != dnn::status_success) throw std::runtime_error(cudnn().cudnnGetErrorString(status));
}

template <class Pointer>
Pointer from_address(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr): Python has only the number
}

// Reading a tensor through Python spares the build PyTorch's own headers, which are slow to compile.
cuload::DeviceView view_of(const py::object& tensor, int device) {
  const auto dtype = py::str(tensor.attr("dtype")).cast<std::string>();
  const auto shape = tensor.attr("size")().cast<std::vector<std::int64_t>>();
  const auto strides = tensor.attr("stride")().cast<std::vector<std::int64_t>>();
  if (!tensor.attr("is_cuda").cast<bool>() || tensor.attr("get_device")().cast<int>() != device)
    throw py::value_error("tensors must be on cuda:" + std::to_string(device));
  if (dtype != "torch.float16" && dtype != "torch.float32")
    throw py::type_error("tensors must be float16 or float32, not " + dtype);
  if (shape.size() != 4) throw py::value_error("tensors must have four dimensions");
  return {from_address<void*>(tensor.attr("data_ptr")().cast<std::uintptr_t>()),
          cuload::Layout::strided(dtype == "torch.float16" ? cuload::Type::f16 : cuload::Type::f32,
                                  {shape[0], shape[1], shape[2], shape[3]},
                                  {strides[0], strides[1], strides[2], strides[3]})};
}

auto descriptor_of(const cuload::Layout& layout) {
  dnn::TensorDescriptor raw = nullptr;
  check(cudnn().cudnnCreateTensorDescriptor(&raw));
  std::shared_ptr<std::remove_pointer_t<dnn::TensorDescriptor>> owned(raw, cudnn().cudnnDestroyTensorDescriptor);
  int shape[4] = {}, strides[4] = {};
  for (int i = 0; i < 4; ++i) {
    if (layout.shape[i] > INT_MAX || layout.strides[i] > INT_MAX) throw py::value_error("too large for cuDNN");
    shape[i] = static_cast<int>(layout.shape[i]);
    strides[i] = static_cast<int>(layout.strides[i]);
  }
  const auto type = layout.type == cuload::Type::f16 ? dnn::data_half : dnn::data_float;
  check(cudnn().cudnnSetTensorNdDescriptor(raw, type, 4, shape, strides));
  return owned;
}

cuload::Context context_on(cuload::Stream stream) {
  cuload::ContextOptions options;
  options.stream = stream;
  options.measure_calls = true;
  return cuload::Context::create(cuda(), options).value();
}

/// Enqueues on one stream of the current device, given as `torch.cuda.Stream.cuda_stream`.
class Operators {
 public:
  explicit Operators(std::uintptr_t stream) : context_(context_on(from_address<cuload::Stream>(stream))) {
    dnn::Handle raw = nullptr;
    check(cudnn().cudnnCreate(&raw));
    handle_.reset(raw, cudnn().cudnnDestroy);
    check(cudnn().cudnnSetStream(raw, context_.stream()));
  }

  /// Over the channels.
  void softmax(const py::object& x, const py::object& out) {
    const cuload::DeviceView from = view(x), to = view(out);
    const float one = 1, zero = 0;
    check(cudnn().cudnnSoftmaxForward(handle_.get(), dnn::softmax_accurate, dnn::softmax_mode_channel, &one,
                                      descriptor_of(from.layout).get(), from.data, &zero,
                                      descriptor_of(to.layout).get(), to.data));
  }

  void conv2d(const py::object& x, const py::object& weight, std::int64_t padding, const py::object& out) {
    cuload::ConvOptions options;
    options.padding = padding;
    cuload::conv(context_, view(x), view(weight), view(out), options).value();
  }

 private:
  cuload::DeviceView view(const py::object& tensor) const { return view_of(tensor, context_.device().index); }

  cuload::Context context_;
  std::shared_ptr<std::remove_pointer_t<dnn::Handle>> handle_;
};

/// The path and source of each library, by the stem of its file's name.
std::map<std::string, std::pair<std::string, std::string>> libraries() {
  const auto origin = [](cuload::Library library) {
    const cuload::LibraryInfo info = cuda().info(library).value();
    return std::pair(info.path, info.source);
  };
  return {{"libcudart", origin(cuload::Library::cudart)},
          {"libcublas", origin(cuload::Library::cublas)},
          {"libcublasLt", origin(cuload::Library::cublaslt)},
          {"libcudnn", origin(cuload::Library::cudnn)}};
}

}  // namespace

PYBIND11_MODULE(TORCH_EXTENSION_NAME, extension) {
  extension.def("libraries", &libraries);
  py::class_<Operators>(extension, "Operators")
      .def(py::init<std::uintptr_t>(), py::arg("stream"))
      .def("softmax", &Operators::softmax, py::arg("x"), py::arg("out"))
      .def("conv2d", &Operators::conv2d, py::arg("x"), py::arg("weight"), py::arg("padding"), py::arg("out"));
}

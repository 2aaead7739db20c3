// Real calls through each family of the portable tables, on a GPU. Small whole numbers keep the results exact.
#include <cuload/load.hpp>

#include "support/skip.hpp"

namespace {

namespace rt = cuload::cudart;
using Floats = std::vector<float>;

#define OK(call) REQUIRE(static_cast<int>(call) == 0)
#define NEED_GPU(cuda)                                                       \
  const auto cuda = cuload::load(); /* NOLINT(bugprone-macro-parentheses) */ \
  if (!(cuda) || !cuload::probe(*(cuda))) SKIP("needs a GPU")

const float one = 1, zero = 0;

class OnDevice {
 public:
  OnDevice(const cuload::Libraries& cuda, const Floats& values) : cudart_(cuda.cudart()), size_(values.size()) {
    OK(cudart_.cudaMalloc(&data, size_ * sizeof(float)));
    OK(cudart_.cudaMemcpy(data, values.data(), size_ * sizeof(float), rt::memcpy_host_to_device));
    OK(cudart_.cudaDeviceSynchronize());
  }
  OnDevice(const OnDevice&) = delete;
  ~OnDevice() { cudart_.cudaFree(data); }

  [[nodiscard]] Floats read() const {
    Floats values(size_);
    OK(cudart_.cudaMemcpy(values.data(), data, size_ * sizeof(float), rt::memcpy_device_to_host));
    return values;
  }

  float* data = nullptr;

 private:
  const rt::Table& cudart_;
  std::size_t size_;
};

}  // namespace

TEST_CASE("gpu: the cudart table moves data through pinned, stream-ordered and pooled memory") {
  NEED_GPU(cuda);
  const rt::Table& t = cuda->cudart();
  int pools = 0;
  if (t.cudaDeviceGetAttribute(&pools, rt::dev_attr_memory_pools_supported, 0) != rt::success || !pools)
    SKIP("needs memory pools");
  cuload::Stream stream = nullptr;
  rt::MemPool pool = nullptr;
  const rt::MemPoolProps properties;
  int *pinned = nullptr, *ordered = nullptr, *pooled = nullptr;
  OK(t.cudaStreamCreateWithFlags(&stream, rt::stream_non_blocking));
  OK(t.cudaMemPoolCreate(&pool, &properties));
  OK(t.cudaMallocHost(&pinned, 8));
  OK(t.cudaMallocAsync(&ordered, 4, stream));
  OK(t.cudaMallocFromPoolAsync(&pooled, 4, pool, stream));
  pinned[0] = 42;
  pinned[1] = 0;
  OK(t.cudaMemcpyAsync(ordered, pinned, 4, rt::memcpy_host_to_device, stream));
  OK(t.cudaMemcpyAsync(pooled, ordered, 4, rt::memcpy_device_to_device, stream));
  OK(t.cudaMemcpyAsync(pinned + 1, pooled, 4, rt::memcpy_default, stream));
  OK(t.cudaStreamSynchronize(stream));
  CHECK(pinned[1] == 42);
  std::uint64_t used = 0;
  OK(t.cudaMemPoolGetAttribute(pool, rt::mem_pool_attr_used_mem_current, &used));
  CHECK(used >= 4);
  OK(t.cudaFreeAsync(ordered, stream));
  OK(t.cudaFreeAsync(pooled, stream));
  OK(t.cudaStreamSynchronize(stream));
  OK(t.cudaMemPoolDestroy(pool));
  OK(t.cudaFreeHost(pinned));
  OK(t.cudaStreamDestroy(stream));
}

TEST_CASE("gpu: the cudart table captures a graph, and times it with events") {
  NEED_GPU(cuda);
  const rt::Table& t = cuda->cudart();
  if (!t.has("cudaGraphInstantiateWithFlags")) SKIP("needs CUDA 11.4");
  const OnDevice x(*cuda, {1, 2});
  cuload::Stream stream = nullptr;
  rt::Graph graph = nullptr;
  rt::GraphExec executable = nullptr;
  rt::Event start = nullptr, end = nullptr;
  rt::CaptureStatus capturing;
  OK(t.cudaStreamCreate(&stream));
  OK(t.cudaStreamBeginCapture(stream, rt::stream_capture_mode_thread_local));
  OK(t.cudaMemsetAsync(x.data, 0, 4, stream));
  OK(t.cudaStreamIsCapturing(stream, &capturing));
  OK(t.cudaStreamEndCapture(stream, &graph));
  CHECK(capturing.value == rt::stream_capture_status_active.value);
  CHECK(x.read() == Floats{1, 2});
  OK(t.cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(t.cudaEventCreate(&start));
  OK(t.cudaEventCreate(&end));
  OK(t.cudaEventRecord(start, stream));
  OK(t.cudaGraphLaunch(executable, stream));
  OK(t.cudaEventRecord(end, stream));
  OK(t.cudaEventSynchronize(end));
  float ms = -1;
  OK(t.cudaEventElapsedTime(&ms, start, end));
  CHECK(ms >= 0);
  CHECK(x.read() == Floats{0, 2});
  for (rt::Event event : {start, end}) OK(t.cudaEventDestroy(event));
  OK(t.cudaGraphExecDestroy(executable));
  OK(t.cudaGraphDestroy(graph));
  OK(t.cudaStreamDestroy(stream));
}

TEST_CASE("gpu: the cuBLAS table computes level 1, GEMV and GEMM") {
  namespace blas = cuload::cublas;
  NEED_GPU(cuda);
  if (!cuda->cublas()) SKIP("needs cuBLAS");
  const blas::Table& t = *cuda->cublas();
  blas::Handle handle = nullptr;
  OK(t.cublasCreate_v2(&handle));
  const OnDevice a(*cuda, {1, 2, 3, 4}), b(*cuda, {5, 6, 7, 8}), c(*cuda, {1, 1, 1, 1});
  float dot = 0;
  OK(t.cublasSdot_v2(handle, 4, a.data, 1, b.data, 1, &dot));
  CHECK(dot == 70);
  OK(t.cublasSaxpy_v2(handle, 4, &one, a.data, 1, c.data, 1));
  CHECK(c.read() == Floats{2, 3, 4, 5});
  OK(t.cublasSgemv_v2(handle, blas::op_t, 2, 2, &one, a.data, 2, b.data, 1, &zero, c.data, 1));
  CHECK(c.read() == Floats{17, 39, 4, 5});
  OK(t.cublasSgemm_v2(handle, blas::op_n, blas::op_n, 2, 2, 2, &one, a.data, 2, b.data, 2, &zero, c.data, 2));
  CHECK(c.read() == Floats{23, 34, 31, 46});
  OK(t.cublasDestroy_v2(handle));
}

TEST_CASE("gpu: the cuBLASLt table multiplies with a heuristic's choice and an epilogue") {
  namespace lt = cuload::cublaslt;
  NEED_GPU(cuda);
  if (!cuda->cublaslt() || cuda->cuda_version().major < 11) SKIP("needs cuBLASLt 11");
  const lt::Table& t = *cuda->cublaslt();
  const OnDevice a(*cuda, {1, -2, 3, -4}), b(*cuda, {5, 6, 7, 8}), c(*cuda, {1, 1, 1, 1});
  lt::Handle handle = nullptr;
  lt::MatmulDesc operation;
  lt::MatrixLayout square;
  lt::Preference preference;
  lt::HeuristicResult choice;
  int found = 0;
  OK(t.cublasLtCreate(&handle));
  OK(t.cublasLtMatmulDescCreate(&operation, cuload::cublas::compute_32f, rt::r_32f));
  OK(t.cublasLtMatmulDescSetAttribute(operation, lt::matmul_desc_epilogue, &lt::epilogue_relu,
                                      sizeof(lt::Epilogue)));
  OK(t.cublasLtMatrixLayoutCreate(&square, rt::r_32f, 2, 2, 2));
  OK(t.cublasLtMatmulPreferenceCreate(&preference));
  OK(t.cublasLtMatmulAlgoGetHeuristic(handle, operation, square, square, square, square, preference, 1, &choice,
                                      &found));
  REQUIRE(found == 1);
  OK(t.cublasLtMatmul(handle, operation, &one, a.data, square, b.data, square, &zero, c.data, square, c.data,
                      square, &choice.algo, nullptr, 0, nullptr));
  CHECK(c.read() == Floats{23, 0, 31, 0});
  OK(t.cublasLtMatmulPreferenceDestroy(preference));
  OK(t.cublasLtMatrixLayoutDestroy(square));
  OK(t.cublasLtMatmulDescDestroy(operation));
  OK(t.cublasLtDestroy(handle));
}

TEST_CASE("gpu: the cuDNN table computes convolution, activation, pooling and softmax") {
  namespace dnn = cuload::cudnn;
  NEED_GPU(cuda);
  if (!cuda->cudnn()) SKIP("needs cuDNN");
  const dnn::Table& t = *cuda->cudnn();
  dnn::Handle handle = nullptr;
  OK(t.cudnnCreate(&handle));
  dnn::TensorDescriptor three = nullptr, two = nullptr;
  OK(t.cudnnCreateTensorDescriptor(&three));
  OK(t.cudnnCreateTensorDescriptor(&two));
  OK(t.cudnnSetTensor4dDescriptor(three, dnn::tensor_nchw, dnn::data_float, 1, 1, 3, 3));
  OK(t.cudnnSetTensor4dDescriptor(two, dnn::tensor_nchw, dnn::data_float, 1, 1, 2, 2));
  const OnDevice x(*cuda, {1, 2, 3, 4, 5, 6, 7, 8, 9}), w(*cuda, {1, 0, -1, 2}), y(*cuda, Floats(4));

  dnn::FilterDescriptor filter = nullptr;
  dnn::ConvolutionDescriptor convolution = nullptr;
  OK(t.cudnnCreateFilterDescriptor(&filter));
  OK(t.cudnnSetFilter4dDescriptor(filter, dnn::data_float, dnn::tensor_nchw, 1, 1, 2, 2));
  OK(t.cudnnCreateConvolutionDescriptor(&convolution));
  OK(t.cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, dnn::cross_correlation, dnn::data_float));
  OK(t.cudnnConvolutionForward(handle, &one, three, x.data, filter, w.data, convolution,
                               dnn::convolution_fwd_algo_implicit_gemm, nullptr, 0, &zero, two, y.data));
  CHECK(y.read() == Floats{7, 9, 13, 15});

  dnn::ActivationDescriptor relu = nullptr;
  OK(t.cudnnCreateActivationDescriptor(&relu));
  OK(t.cudnnSetActivationDescriptor(relu, dnn::activation_relu, dnn::propagate_nan, 0));
  OK(t.cudnnActivationForward(handle, relu, &one, two, w.data, &zero, two, y.data));
  CHECK(y.read() == Floats{1, 0, 0, 2});

  dnn::PoolingDescriptor pooling = nullptr;
  OK(t.cudnnCreatePoolingDescriptor(&pooling));
  OK(t.cudnnSetPooling2dDescriptor(pooling, dnn::pooling_max, dnn::propagate_nan, 2, 2, 0, 0, 1, 1));
  OK(t.cudnnPoolingForward(handle, pooling, &one, three, x.data, &zero, two, y.data));
  CHECK(y.read() == Floats{5, 6, 8, 9});

  OK(t.cudnnSoftmaxForward(handle, dnn::softmax_accurate, dnn::softmax_mode_instance, &one, two, w.data, &zero, two,
                           y.data));
  CHECK(static_cast<double>(y.read()[3]) == doctest::Approx(0.6439143));  // e^2 / (e + 1 + 1/e + e^2)

  OK(t.cudnnDestroyPoolingDescriptor(pooling));
  OK(t.cudnnDestroyActivationDescriptor(relu));
  OK(t.cudnnDestroyConvolutionDescriptor(convolution));
  OK(t.cudnnDestroyFilterDescriptor(filter));
  for (dnn::TensorDescriptor tensor : {three, two}) OK(t.cudnnDestroyTensorDescriptor(tensor));
  OK(t.cudnnDestroy(handle));
}

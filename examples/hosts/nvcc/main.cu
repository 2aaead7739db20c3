// A checked classifier layer in plain CUDA: cuBLAS's product, a kernel's bias and cuDNN's softmax.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cudnn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int rows = 48, inputs = 96, classes = 40, outputs = rows * classes;
constexpr int exit_no_gpu = 77;
using Floats = std::vector<float>;

__global__ void add_bias(float* scores, const float* bias) {
  scores[blockIdx.x * classes + threadIdx.x] += bias[threadIdx.x];
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("cudart: ") + cudaGetErrorString(status));
}
void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}
void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuDNN: ") + cudnnGetErrorString(status));
}

template <class Status>
void print_version(const char* name, Status (*get_property)(libraryPropertyType, int*)) try {
  int major_part = 0, minor_part = 0;
  check(get_property(MAJOR_VERSION, &major_part));
  check(get_property(MINOR_VERSION, &minor_part));
  std::printf("%s %d.%d\n", name, major_part, minor_part);
} catch (const std::runtime_error& error) {
  std::puts(error.what());
}

Floats random_floats(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Floats values(count);
  for (float& value : values) value = uniform(random);
  return values;
}

std::shared_ptr<float> to_device(const Floats& host) {
  float* data = nullptr;
  check(cudaMalloc(&data, host.size() * sizeof(float)));
  std::shared_ptr<float> owned(data, [](float* pointer) { cudaFree(pointer); });
  check(cudaMemcpy(data, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice));
  return owned;
}

// softmax(x * w + bias), with row-major matrices.
Floats on_gpu(const Floats& x, const Floats& w, const Floats& bias) {
  Floats result(outputs);
  const auto gpu_x = to_device(x), gpu_w = to_device(w), gpu_bias = to_device(bias);
  const auto scores = to_device(result), shares = to_device(result);
  const float one = 1, zero = 0;

  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, classes, rows, inputs, &one, gpu_w.get(), classes, gpu_x.get(),
                    inputs, &zero, scores.get(), classes));

  add_bias<<<rows, classes>>>(scores.get(), gpu_bias.get());
  check(cudaGetLastError());

  cudnnHandle_t dnn = nullptr;
  cudnnTensorDescriptor_t tensor = nullptr;
  check(cudnnCreate(&dnn));
  check(cudnnCreateTensorDescriptor(&tensor));
  check(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, rows, classes, 1, 1));
  check(cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, tensor, scores.get(),
                            &zero, tensor, shares.get()));

  check(cudaMemcpy(result.data(), shares.get(), outputs * sizeof(float), cudaMemcpyDeviceToHost));
  check(cudnnDestroyTensorDescriptor(tensor));
  check(cudnnDestroy(dnn));
  check(cublasDestroy(blas));
  return result;
}

std::vector<double> on_host(const Floats& x, const Floats& w, const Floats& bias) {
  std::vector<double> shares(outputs);
  for (std::size_t row = 0; row < rows; ++row) {
    double total = 0;
    for (std::size_t column = 0; column < classes; ++column) {
      double score = bias[column];
      for (std::size_t i = 0; i < inputs; ++i) score += double{x[row * inputs + i]} * w[i * classes + column];
      total += shares[row * classes + column] = std::exp(score);
    }
    for (std::size_t column = 0; column < classes; ++column) shares[row * classes + column] /= total;
  }
  return shares;
}

}  // namespace

int main() try {
  print_version("cuBLAS", cublasGetProperty);
  print_version("cuDNN", cudnnGetProperty);
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    int driver = 0;
    const bool absent = cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0;
    std::printf("No usable GPU: %s\n", absent ? "no CUDA driver is installed" : cudaGetErrorString(status));
    return exit_no_gpu;
  }

  const Floats x = random_floats(rows * inputs, 1), w = random_floats(inputs * classes, 2);
  const Floats bias = random_floats(classes, 3), result = on_gpu(x, w, bias);
  const std::vector<double> expected = on_host(x, w, bias);
  double worst = 0;
  for (std::size_t i = 0; i < outputs; ++i) {
    const double error = std::abs(result[i] / expected[i] - 1);
    if (!(error <= 1e-4)) {
      std::fprintf(stderr, "Output %zu is %g, not %g\n", i, result[i], expected[i]);
      return 1;
    }
    worst = std::max(worst, error);
  }
  std::printf("All %d outputs are correct, within a relative %.2g\n", outputs, worst);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Computes with dlib on the CPU. With "gpu", also compares each CUDA library that dlib calls with dlib's CPU code.
#include <dlib/cuda/tensor_tools.h>
#include <dlib/matrix.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <string>

namespace {

bool report(const char* what, float error, float limit) {
  std::printf("%s: error %g, %s\n", what, static_cast<double>(error), error <= limit ? "right" : "WRONG");
  return error <= limit;
}

float difference(const dlib::matrix<float>& a, const dlib::matrix<float>& b) {
  return dlib::is_finite(a) ? dlib::max(dlib::abs(a - b)) : INFINITY;
}

dlib::matrix<float> invertible(long size) {
  return dlib::matrix_cast<float>(dlib::randm(size, size)) + dlib::identity_matrix<float>(size) * 16.0F;
}

bool on_cpu() {
  const dlib::matrix<float> a = invertible(32);
  return report("CPU inverse", difference(a * dlib::inv(a), dlib::identity_matrix<float>(32)), 1e-5F);
}

bool on_gpu() {
  dlib::tt::tensor_rand random;
  dlib::resizable_tensor images(4, 8, 24, 24);
  dlib::resizable_tensor filters(16, 8, 3, 3);
  random.fill_uniform(images);
  random.fill_gaussian(filters, 0, 0.1F);
  bool right = report("cuRAND mean", std::abs(dlib::mean(dlib::mat(images)) - 0.5F), 0.02F);

  const dlib::matrix<float> matrix = invertible(32);
  const dlib::resizable_tensor a(matrix);
  dlib::resizable_tensor result(32, 32);
  dlib::cuda::gemm(0, result, 1, a, false, a, true);
  right &= report("cuBLAS product", difference(dlib::mat(result), matrix * dlib::trans(matrix)), 1e-3F);

  dlib::cuda::inv invert;
  invert(a, result);
  right &= report("cuSOLVER inverse", difference(dlib::mat(result), dlib::inv(matrix)), 1e-5F);

  dlib::cuda::multiply(false, result, a, a);
  right &= report("dlib's kernel", difference(dlib::mat(result), dlib::pointwise_multiply(matrix, matrix)), 1e-4F);

  dlib::resizable_tensor expected;
  dlib::cuda::tensor_conv gpu;
  dlib::cpu::tensor_conv cpu;
  gpu.setup(images, filters, 1, 1, 1, 1);
  cpu.setup(images, filters, 1, 1, 1, 1);
  gpu(false, result, images, filters);
  cpu(false, expected, images, filters);
  // cuDNN may round the inputs to TF32.
  right &= report("cuDNN convolution", difference(dlib::mat(result), dlib::mat(expected)), 5e-3F);
  return right;
}

}  // namespace

int main(int count, char** arguments) {
  if (!on_cpu()) return 1;
  const bool wants_gpu = count > 1 && std::string(arguments[1]) == "gpu";
  try {
    std::printf("%d GPUs\n", dlib::cuda::get_num_devices());
    return wants_gpu && !on_gpu() ? 1 : 0;
  } catch (const std::exception& error) {
    std::printf("dlib reports: %s\n", error.what());
    return wants_gpu ? 1 : 0;
  }
}

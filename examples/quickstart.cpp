// Loads CUDA, says what it found, and runs a checked GEMM and convolution. Without a GPU it uses the host
// reference.
#include <cstdio>
#include <cuload/cuload.hpp>
#include <random>
#include <vector>

namespace {

using cuload::Layout;
using cuload::Type;
using Bytes = std::vector<unsigned char>;

Bytes random_tensor(const Layout& layout, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Bytes data(layout.bytes());
  for (std::size_t i = 0; i < data.size() / cuload::size_of(layout.type); ++i)
    cuload::reference::write(layout.type, data.data(), i, uniform(random));
  return data;
}

cuload::Buffer to_device(cuload::Context& gpu, const Bytes& host) {
  cuload::Buffer buffer = gpu.allocate(host.size()).value();
  buffer.upload(host.data(), host.size()).value();
  return buffer;
}

cuload::Result<void> on_host(const cuload::GemmProblem& problem, const cuload::GemmArgs& args) {
  return cuload::reference::gemm(problem, args);
}
cuload::Result<void> on_host(const cuload::ConvProblem& problem, const cuload::ConvArgs& args) {
  return cuload::reference::conv(problem, args);
}

// GEMM and convolution take their arguments alike: two inputs, the output and a bias.
template <class Plan, class Problem>
void run(const char* title, cuload::Context* gpu, const Problem& problem, const Layout& first, const Layout& second,
         const Layout& out) {
  const Bytes x = random_tensor(first, 1), w = random_tensor(second, 2);
  const Bytes bias = random_tensor(Layout::packed(out.type, {out.shape[1]}), 3);
  Bytes result(out.bytes());
  if (!gpu) {
    on_host(problem, {x.data(), w.data(), result.data(), bias.data()}).value();
    std::printf("%s: computed by the host reference, not on a GPU\n", title);
    return;
  }
  const cuload::Buffer gpu_x = to_device(*gpu, x), gpu_w = to_device(*gpu, w), gpu_bias = to_device(*gpu, bias);
  const cuload::Buffer gpu_result = gpu->allocate(result.size()).value();
  Plan plan = Plan::create(*gpu, problem).value();
  plan.run({gpu_x.data(), gpu_w.data(), gpu_result.data(), gpu_bias.data()}).value();
  gpu_result.download(result.data(), result.size()).value();
  cuload::reference::check(problem, {x.data(), w.data(), nullptr, bias.data()}, result.data()).value();
  const std::string choice = plan.describe();
  std::printf("%s: correct on %s (%s)\n", title, gpu->device().name.c_str(),
              choice.substr(0, choice.find('\n')).c_str());
}

}  // namespace

int main() try {
  const auto cuda = cuload::load();
  if (cuda) std::puts(cuda->describe().c_str());
  auto context = cuda ? cuload::Context::create(*cuda) : cuda.error();
  if (!context) std::printf("No usable GPU:\n%s\n", context.error().what());
  cuload::Context* gpu = context ? &*context : nullptr;

  cuload::GemmProblem gemm = {Layout::packed(Type::f16, {96, 256}),
                              Layout::packed(Type::f16, {192, 256}).transposed(),
                              Layout::packed(Type::f16, {96, 192})};
  gemm.bias = true;
  gemm.activation = cuload::Activation::gelu;
  run<cuload::GemmPlan>("GEMM 96x192x256 with bias and GELU", gpu, gemm, gemm.a, gemm.b, gemm.c);

  cuload::ConvProblem conv;
  conv.x = Layout::channels_last(Type::f16, {2, 16, 28, 28});
  conv.w = Layout::channels_last(Type::f16, {32, 16, 3, 3});
  conv.padding = 1;
  conv.bias = true;
  conv.activation = cuload::Activation::relu;
  conv.y = cuload::conv_output(conv).value();
  run<cuload::ConvPlan>("3x3 convolution with bias and ReLU", gpu, conv, conv.x, conv.w, conv.y);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

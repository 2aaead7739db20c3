// A program written against release 0.2, which names what that added to the stable interface. Every later release
// must build it and run it to the end. Once 0.2 is released, this file never changes.
#include <cstdio>
#include <cstdlib>
#include <cuload/cuload.hpp>
#include <cuload/version.hpp>
#include <string>
#include <type_traits>

#if CULOAD_VERSION_MAJOR * 10000 + CULOAD_VERSION_MINOR * 100 + CULOAD_VERSION_PATCH < 200
#error "the version macros must be numbers that the preprocessor can compare"
#endif

namespace {

using namespace cuload;

void require(bool holds, int line) {
  if (holds) return;
  std::printf("line %d does not hold\n", line);
  std::exit(1);
}
#define REQUIRE(...) require(static_cast<bool>(__VA_ARGS__), __LINE__)

template <class Enum>
constexpr bool numbered_from(int next, std::initializer_list<Enum> values) {
  for (const Enum value : values)
    if (static_cast<int>(value) != next++) return false;
  return true;
}

static_assert(numbered_from(7, {Library::nvjitlink, Library::curand, Library::cufft, Library::cusparse,
                                Library::cusolver, Library::nccl, Library::nvml, Library::nvjpeg}));
static_assert(numbered_from(3, {Activation::relu6, Activation::leaky_relu, Activation::silu, Activation::mish,
                                Activation::hardswish, Activation::hardsigmoid, Activation::sigmoid,
                                Activation::tanh, Activation::gelu_erf}));
static_assert(std::is_copy_constructible_v<OpenLibrary> && std::is_copy_constructible_v<FoundSet>);
static_assert(std::is_copy_constructible_v<Kernel> && !std::is_default_constructible_v<Kernel>);
static_assert(Extent().x == 1 && Extent{5}.y == 1 && Extent{std::size_t{2}, 3U, 4L}.z == 4);

void kernel_options() {
  const LaunchOptions plain = {{8}, {16, 16}}, full = {{8}, {32}, 1024, Stream(), Extent{2}};
  REQUIRE(plain.grid.x == 8 && plain.block.y == 16 && plain.shared_bytes == 0 && !plain.stream && !plain.cluster);
  REQUIRE(full.shared_bytes == 1024 && full.stream && full.cluster->x == 2);
  const KernelOptions usual, given = {{"-DA=1"}, {{"a.h", "text"}}, "mine.cu", true};
  REQUIRE(usual.flags.empty() && usual.headers.empty() && usual.file_name == "kernel.cu" && !usual.starts_early);
  REQUIRE(given.flags[0] == "-DA=1" && given.headers[0].second == "text" && given.file_name == "mine.cu" &&
          given.starts_early);
}

void options() {
  Options options;
  REQUIRE(&options[Library::cublas] == &options.cublas && options[Library::cufft].need == Need::optional);
  REQUIRE(!options.allow_newer);
  options[Library::cufft] = {Need::required, "", {{11}, {12}}};
  options.sources = {"explicit"};
  options.static_cudart = {12, 4};
  options.use_environment = false;
  const Result<FoundSet> none = find(options);
  REQUIRE(!none && none.error().library() == Library::cufft && none.error().code() == ErrorCode::not_found);
  const FoundLibrary file = {"path", {1}, "source", "include"};
  REQUIRE(file.path == "path" && file.version.major == 1 && file.source == "source" &&
          file.include_directory == "include");
}

template <class Problem>
void has_new_epilogue_fields() {
  const Problem problem = {};
  REQUIRE(problem.slope == 0.01 && !problem.residual_after_activation);
}

void layers() {
  has_new_epilogue_fields<GemmProblem>();
  has_new_epilogue_fields<ConvProblem>();
  has_new_epilogue_fields<GemmOptions>();
  has_new_epilogue_fields<ConvOptions>();
  const PlanOptions borrows = {true, 0.7, 16, true, nullptr, false};
  REQUIRE(PlanOptions().own_workspace && !borrows.own_workspace && !GemmArgs().rows);

  const Layout heads = Layout::packed(Type::f32, {1, 4, 1, 1}), groups = Layout::packed(Type::f32, {1, 2, 1, 1});
  const GemmProblem problem = {heads, groups, heads, 1,   1,   false, Activation::leaky_relu, Compute::automatic,
                               true,  false,  1,     0.5, true};
  const float a[] = {1, 2, 3, 4}, b[] = {10, -10};
  float c[] = {2, 2, 2, 2};
  REQUIRE(reference::gemm(problem, {a, b, c, nullptr, c, nullptr, nullptr, 0, 0}) && c[0] == 2);
  REQUIRE(reference::gemm(problem, {a, b, c, nullptr, c, nullptr, nullptr, 0, 1}) && c[1] == 24 && c[2] == -12);
  const ConvArgs transposed = ConvArgs::backward_data(a, b, c, a + 1, a + 2);
  REQUIRE(transposed.dx == c && transposed.bias == a + 1 && transposed.residual == a + 2);
}

void any_library(const Libraries& cuda) {
  const FoundSet found = find().value();
  const OpenLibrary runtime = cuda.open(Library::cudart).value();
  REQUIRE(found.cuda_version().major == cuda.cuda_version().major);
  REQUIRE(found.info(Library::cudart)->path == runtime.info().path);
  REQUIRE(runtime.symbol<const char*(int)>("cudaGetErrorName").value() ==
          runtime.symbol<const char* (*)(int)>("cudaGetErrorName").value());
  REQUIRE(runtime.symbol<void()>("cudaNothing").error().code() == ErrorCode::unsupported);
}

void on_the_gpu(const Libraries& cuda) {
  int devices = 0;
  const DeviceInfo device = probe(cuda).value()[0];
  for (const std::string& warning : device.warnings) REQUIRE(!warning.empty());
  REQUIRE(cuda.open(Library::driver)->symbol<int(int*)>("cuDeviceGetCount").value()(&devices) == 0 && devices > 0);
}

void own_kernel(const Libraries& cuda) {
  Context gpu = Context::create(cuda).value();
  const char* source =
      "template <class T> __global__ void put(float* out, float value) {"
      "  cuload::wait_for_previous_kernel(); cuload::let_next_kernel_start();"
      "  *out = T(value) + cuload::bfloat16(1); }";
  const Result<Kernel> put = Kernel::compile(gpu, source, "put<cuload::half>", KernelOptions());
  if (!cuda.info(Library::nvrtc)) return REQUIRE(!put && put.error().library() == Library::nvrtc);
  Buffer out = gpu.allocate(sizeof(float)).value();
  float value = 0;
  REQUIRE(put.value().launch({{1}, {1}}, out, 2.5F) && out.download(&value, sizeof value) && value == 3.5F);
}

}  // namespace

int main() try {
  options();
  kernel_options();
  layers();
  std::puts("reached=host");
  const auto cuda = load();
  if (!cuda) return 0;
  any_library(*cuda);
  std::puts("reached=libraries");
  if (!probe(*cuda)) return 0;
  on_the_gpu(*cuda);
  own_kernel(*cuda);
  std::puts("reached=gpu");
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

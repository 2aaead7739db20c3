// A program written against release 0.3, which names what that added to the stable interface. Every later release
// must build it and run it to the end. Once 0.3 is released, this file never changes.
#include <cstdio>
#include <cstdlib>
#include <cuload/conv.hpp>
#include <cuload/kernel.hpp>
#include <cuload/load.hpp>

namespace {

using namespace cuload;

void require(bool holds, int line) {
  if (holds) return;
  std::printf("line %d does not hold\n", line);
  std::exit(1);
}
#define REQUIRE(...) require(static_cast<bool>(__VA_ARGS__), __LINE__)

constexpr Library added[] = {Library::npp,    Library::cusolvermg, Library::cufftw,     Library::cupti,
                             Library::cufile, Library::cutensor,   Library::cusparselt, Library::nvshmem,
                             Library::nvvm,   Library::tensorrt};

#ifdef _WIN32
constexpr ErrorCode without_linux_library = ErrorCode::unsupported;
#else
constexpr ErrorCode without_linux_library = ErrorCode::not_found;
#endif

void absent_libraries() {
  int number = 15;
  for (const Library library : added) {
    REQUIRE(static_cast<int>(library) == number++);
    Options options;
    REQUIRE(options[library].need == Need::optional);
    options[library].need = Need::required;
    options.sources = {"explicit"};
    options.static_cudart = {12, 4};
    options.use_environment = false;
    const Result<FoundSet> none = find(options);
    const bool linux_only = library == Library::cufile || library == Library::nvshmem;
    REQUIRE(!none && none.error().library() == library);
    REQUIRE(none.error().code() == (linux_only ? without_linux_library : ErrorCode::not_found));
  }
}

/// A function of each library that is installed. NPP's is in one of its parts.
void installed_libraries(const Libraries& cuda) {
  const std::pair<Library, const char*> functions[] = {{Library::npp, "nppiMalloc_8u_C1"},
                                                       {Library::cusolvermg, "cusolverMgCreate"},
                                                       {Library::cufftw, "fftw_execute"}};
  for (const auto& [library, name] : functions) {
    const Result<OpenLibrary> open = cuda.open(library);
    REQUIRE(open ? static_cast<bool>(open->symbol<void()>(name)) : open.error().library() != Library::none);
  }
}

void kernels_together(Context& gpu) {
  const char* source =
      "__device__ int kept; __global__ void put(int value) { kept = value; }"
      "__global__ void get(int* out) { *out = kept; }";
  const Result<std::vector<Kernel>> kernels =
      Kernel::compile_together(gpu, source, {"put", "get"}, KernelOptions());
  REQUIRE(kernels && kernels->size() == 2);
  const Buffer out = gpu.allocate(sizeof(int)).value();
  int value = 0;
  REQUIRE((*kernels)[0].launch({{1}, {1}}, 7) && (*kernels)[1].launch({{1}, {1}}, out));
  REQUIRE(out.download(&value, sizeof value) && value == 7);
}

void plans_at_once(Context& gpu) {
  const Layout square = Layout::packed(Type::f32, {2, 2}), pixel = Layout::packed(Type::f32, {1, 2, 1, 1});
  const PlanRequest<GemmProblem> product = {{square, square, square}, PlanOptions(), "product"};
  PlanRequests requests = {{product}, {{{pixel, Layout::packed(Type::f32, {2, 2, 1, 1}), pixel}}}};
  requests.convs[0].options.measure = false;
  Result<Plans> plans = create_plans(gpu, requests);
  REQUIRE(plans && plans->gemms.size() == 1 && plans->convs.size() == 1);
  const float given[] = {1, 2, 3, 4};
  float values[4] = {};
  Buffer in = gpu.allocate(sizeof given).value();
  const Buffer out = gpu.allocate(sizeof given).value();
  REQUIRE(in.upload(given, sizeof given) && plans->gemms[0].run({in.data(), in.data(), out.data()}));
  REQUIRE(out.download(values, sizeof values) && values[0] == 7 && values[3] == 22);
  REQUIRE(plans->convs[0].run({in.data(), in.data(), out.data()}));
  REQUIRE(out.download(values, sizeof values) && values[0] == 5 && values[1] == 11);

  requests.convs[0].problem.groups = 3;
  requests.convs[0].name = "broken";
  const Result<Plans> none = create_plans(gpu, requests);
  REQUIRE(!none && none.error().code() == ErrorCode::invalid_argument);
}

}  // namespace

int main() try {
  absent_libraries();
  std::puts("reached=host");
  const auto cuda = load();
  if (!cuda) return 0;
  installed_libraries(*cuda);
  std::puts("reached=libraries");
  auto gpu = Context::create(*cuda);
  if (!gpu || !cuda->info(Library::nvrtc)) return 0;
  kernels_together(*gpu);
  plans_at_once(*gpu);
  std::puts("reached=gpu");
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

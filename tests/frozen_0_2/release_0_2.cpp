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
static_assert(std::is_copy_constructible_v<OpenLibrary> && std::is_copy_constructible_v<FoundSet>);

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

}  // namespace

int main() try {
  options();
  std::puts("reached=host");
  const auto cuda = load();
  if (!cuda) return 0;
  any_library(*cuda);
  std::puts("reached=libraries");
  if (!probe(*cuda)) return 0;
  on_the_gpu(*cuda);
  std::puts("reached=gpu");
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

// The real libraries of this machine, where it has any.
#include <cuload/load.hpp>

#include "support/machine.hpp"
#include "support/skip.hpp"

using test::Holds;
using test::Run;

namespace {

Run run_here(const test::Strings& steps) {
  Run result = test::run_program("cuload-test-child", steps, test::own_environment());
  REQUIRE_MESSAGE(result.exit_code == 0, (result.out + result.err));
  return result;
}

/// Whether the machine has nothing to load. Any other error is the test's to report.
bool absent(const std::string& code) {
  return code == "not_found" || code == "version_mismatch" || code == "driver_too_old" || code == "unsupported";
}

}  // namespace

TEST_CASE("the installed cudart loads, with no cuBLAS or cuDNN mapped") {
  const Run result = run_here({"load", "open=cudart", "mapped", "call=cudaGetErrorString"});
  if (absent(result["load"])) SKIP("no CUDA runtime is installed");
  REQUIRE_MESSAGE(result["load"] == "ok", result["load.error"]);
  CHECK(result["cudaGetErrorString"] == "no error");
  CHECK(result.out == Holds{"mapped=" + result["cudart.path"]});
  for (const std::string& file : result.all("mapped")) {
    CHECK(file != Holds{"libcublas"});
    CHECK(file != Holds{"libcudnn"});
  }
}

TEST_CASE("the installed cuBLAS reports the version that the set gives") {
  const auto cuda = cuload::load();
  if (!cuda || absent(run_here({"load", "open=cublas"})["cublas"])) SKIP("no cuBLAS is installed");
  const cuload::cublas::Table& cublas = cuda->cublas().value();
  int major = 0;
  REQUIRE(cublas.cublasGetProperty(0, &major) == 0);
  CHECK(major == cuda->cuda_version().major);
  CHECK(major == cuda->info(cuload::Library::cublas)->version.major);
  CHECK(cublas.has("cublasSgemm_v2"));
}

TEST_CASE("the installed cuDNN opens with all its parts from one directory") {
  const Run result = run_here({"load", "open=cudnn", "mapped"});
  if (absent(result["load"]) || absent(result["cudnn"])) SKIP("no cuDNN is installed");
  REQUIRE_MESSAGE(result["cudnn"] == "ok", result["cudnn.error"]);
  const std::string path = result["cudnn.path"], directory = path.substr(0, path.rfind('/'));
  CHECK(result.out == Holds{"mapped=" + path});
  for (const std::string& file : result.all("mapped"))
    if (file == Holds{"/libcudnn"}) CHECK(file == Holds{directory + "/libcudnn"});
}

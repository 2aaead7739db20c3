// The loads behind forwarded calls, and a newer major standing in for a library.
#include "support/machine.hpp"

using test::Holds;
using test::Run;
using test::Strings;

namespace {

/// Has all of CUDA 13, and runs a program that was built on 12.4 with a static cudart.
struct Newer : test::Machine {
  std::string lib = test::add_math(test::add_toolkit(*this / "usr/local/cuda-13.0/lib64", {13, 0}), 13);

  [[nodiscard]] Run serve(const std::string& library, Strings steps = {}) const {
    steps.insert(steps.end(), {"forwarded=12.4", "own-cudart", "load", "serve=" + library});
    return run(steps);
  }
  void add_driver(const cuload::Version& cuda, int capability = 9) const {
    test::Fake driver = test::fake_driver(cuda);
    driver.config.capability[0] = capability;
    driver.write(*this / "usr/lib");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Newer, "without the switch, the error names it and the file that would do") {
  const Run result = serve("cublas");
  CHECK(result["cublas"] == "version_mismatch");
  CHECK(test::cause_and_fix(result["cublas.error"]) ==
        Holds{"set CULOAD_ALLOW_NEWER=1 to use CUDA 13's " + lib + "/libcublas.so.13."});
  CHECK(result.all("opened").empty());
  CHECK(serve("cudnn")["cudnn.error"] != Holds{"CULOAD_ALLOW_NEWER"});
}

TEST_CASE_FIXTURE(Newer, "with the variable or the option, a newer major stands in with all that it needs") {
  CHECK(serve("cublas", {"allow-newer"})["cublas.cuda"] == "13");
  env["CULOAD_ALLOW_NEWER"] = " \"1\" ";
  for (const std::string library : {"cublaslt", "curand", "cufft", "cusparse", "cusolver", "nvrtc"}) {
    const Run result = serve(library);
    CHECK(result[library + ".path"] == Holds{lib});
    CHECK(result.out != Holds{"cudart"});
  }
  env["CULOAD_ALLOW_NEWER"] = "0";
  CHECK(serve("cublas", {"allow-newer"})["cublas"] == "version_mismatch");
  env["CULOAD_ALLOW_NEWER"] = "maybe";
  CHECK(serve("cublas")["load"] == "invalid_setting");
}

TEST_CASE_FIXTURE(Newer, "the headers' own major comes first, and a damaged one is not got around") {
  env["CULOAD_ALLOW_NEWER"] = "1";
  const std::string own = test::add_cublas(*this / "usr/local/lib", {12, 4});
  if (test::on_windows) env["CULOAD_PATH"] = *this / "usr/local/lib";
  CHECK(serve("cublas")["cublas.path"] == own);
  test::resize_file(own, 2000);
  CHECK(serve("cublas")["cublas"] == "unusable");
}

TEST_CASE_FIXTURE(Newer, "a newer major never stands in for cudart, nor outside forwarding") {
  env["CULOAD_ALLOW_NEWER"] = "1";
  CHECK(run({"forwarded=12.4", "load"})["load"] == "version_mismatch");
  CHECK(run({"static=12.4", "load", "serve=cublas"})["cublas"] == "version_mismatch");
  test::add_cudart(*this / "usr/lib", {12, 4});
  const Run result = run({"forwarded=12.4", "cublas.need=required", "load", "serve=cudart", "serve=cublas"});
  CHECK(result["cudart.version"] == "12.4");
  CHECK(result["cublas.cuda"] == "13");
}

TEST_CASE_FIXTURE(Newer, "a newer major stands in only where the driver and the GPU can run it") {
  add_driver({12, 4});
  CHECK(serve("cublas")["cublas.error"] != Holds{"CULOAD_ALLOW_NEWER"});
  env["CULOAD_ALLOW_NEWER"] = "1";
  CHECK(serve("cublas")["cublas.error"] == Holds{"cannot stand in: the driver supports CUDA 12.4 at most.\\n"});
  add_driver({13, 0}, 6);
  CHECK(serve("cublas")["cublas.error"] == Holds{"cannot stand in: Fake GPU has compute capability 6.0, and"});
  add_driver({13, 0});
  CHECK(serve("cublas")["cublas"] == "ok");
  CHECK(serve("cublas", {"capability=7.0"})["cublas"] == "version_mismatch");
}

TEST_CASE_FIXTURE(Newer, "a pin may name the newer major") {
  env["CULOAD_CUBLAS"] = test::add_cublas(*this / "pinned", {13, 1});
  CHECK(serve("cublas")["load.error"] == Holds{"CULOAD_CUBLAS cannot be obeyed"});
  env["CULOAD_ALLOW_NEWER"] = "1";
  CHECK(serve("cublas")["cublas.path"] == env["CULOAD_CUBLAS"]);
}

TEST_CASE_FIXTURE(Newer, "a forwarded load chooses the same libraries with and without its runtime") {
  env["CULOAD_CUDART"] = test::add_toolkit(*this / "pinned", {12, 1});
  env["CULOAD_CUDA_VERSION"] = "12.1";
  const std::string cublas = *this / "pinned/libcublas.so.12";
  CHECK(run({"forwarded=12.4", "load", "serve=cublas"})["cublas.path"] == cublas);
  CHECK(serve("cublas")["cublas.path"] == cublas);
  env["CULOAD_CUDA_VERSION"] = "13";
  CHECK(serve("cublas")["load"] == "conflict");
}

TEST_CASE_FIXTURE(Newer,
                  "the user is told the cause and the fix, where there is a driver and CULOAD_LOG is not 0") {
  LINUX_ONLY("a driver on the loader's path");
  const Strings steps = {"forwarded=12.4", "own-cudart", "load", "tell=cudnn"};
  if (test::run_program("cuload-test-child", {"static=12.4", "load", "open=driver"}, {})["driver"] != "ok")
    CHECK(run(steps).err.empty());
  env["LD_LIBRARY_PATH"] = *this / "usr/lib";
  add_driver({13, 0});
  const Strings lines = cuload::detail::split(run(steps).err, "\n");
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == "cuload: cuDNN was not found for CUDA 12.");
  CHECK(lines[1] == Holds{"pip install nvidia-cudnn-cu12"});
  env["CULOAD_LOG"] = "0";
  CHECK(run(steps).err.empty());
}

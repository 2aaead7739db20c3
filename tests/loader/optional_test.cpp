// The libraries beyond cudart, cuBLAS and cuDNN: sought only on request, and then treated as those are.
#include "support/machine.hpp"

using test::add_math;
using test::add_toolkit;
using test::Fake;
using test::fake_math;
using test::Holds;
using test::Machine;
using test::Run;
using test::Strings;

namespace {

const Strings open_math = {"load", "open=curand", "open=cufft", "open=cusparse", "open=cusolver", "open=nvjitlink"};

Strings with(Strings first, const Strings& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Fake fake_nccl(const std::string& cuda) {
  Fake nccl = {"libnccl.so.2", {2, 27, 7}};
  nccl.text = "NCCL version 2.27.7+cuda" + cuda;
  return nccl;
}

}  // namespace

TEST_CASE_FIXTURE(Machine, "each optional library comes from the set's release, whatever its name's number") {
  env["CULOAD_PATH"] = *this / "13" + ":" + *this / "11" + ":" + *this / "12";
  for (const int major : {11, 12, 13}) add_math(add_toolkit(*this / std::to_string(major), {major, 8}), major);
  for (const std::string major : {"11", "12", "13"}) {
    env["CULOAD_CUDA_VERSION"] = major;
    const Run result = run(open_math);
    for (const std::string stem : {"curand", "cufft", "cusparse", "cusolver"}) {
      const Fake expected = fake_math(stem, std::stoi(major));
      CHECK(result[stem + ".path"] == *this / (major + "/" + expected.soname));
      CHECK(result[stem + ".version"] == expected.version.text());
    }
    CHECK(result["nvjitlink"] == (major == "11" ? "unsupported" : "ok"));
    for (const std::string& opened : result.all("opened")) CHECK(opened == Holds{*this / major + "/"});
  }
}

TEST_CASE_FIXTURE(Machine, "load neither reads nor opens a library that nobody asked for") {
  add_math(add_toolkit(*this / "usr/lib", {12, 9}), 12);
  test::write_file(*this / "usr/local/cuda/lib64/libcufft.so.12", "");
  const Run result = load_all({});
  CHECK(result.out != Holds{"cufft"});
  CHECK(result.out != Holds{"curand"});
  CHECK(run({"load", "describe"})["describe"] != Holds{"cufft"});
  CHECK(run({"load", "open=cufft", "describe"})["describe"] == Holds{"cufft     11.4.1"});
}

TEST_CASE_FIXTURE(Machine, "an optional library steers the choice of a set only when it is asked for") {
  add_toolkit(*this / "usr/local/cuda-13.0/lib64", {13, 0});
  add_math(add_toolkit(*this / "usr/local/cuda-12.9/lib64", {12, 9}), 12);
  CHECK(run({"load"})["cuda"] == "13.0");
  const Run wanted = run({"cusolver.need=wanted", "load"}), required = run({"cufft.need=required", "load"});
  CHECK(wanted["cuda"] == "12.9");
  CHECK(wanted.out != Holds{"cusolver"});
  CHECK(required["cuda"] == "12.9");
  CHECK(required["opened"] == Holds{"libcufft.so.11"});
}

TEST_CASE_FIXTURE(Machine, "a library opens after those that it needs, from wheels with no RUNPATH") {
  const std::string wheels = *this / "venv/lib/python3.12/site-packages/nvidia/";
  env["VIRTUAL_ENV"] = *this / "venv";
  const auto folder = [&](const std::string& wheel) {
    return wheels + "/" + wheel + (test::on_windows ? "/bin" : "/lib");
  };
  if (test::on_windows) env["CULOAD_PATH"] = wheels;
  test::add_cudart(folder("cuda_runtime"), {12, 9});
  const std::string cublas = test::add_cublas(folder("cublas"), {12, 9});
  const std::string linker = fake_math("nvJitLink", 12).write(folder("nvjitlink"));
  const std::string sparse = fake_math("cusparse", 12).write(folder("cusparse"));
  const std::string solver = fake_math("cusolver", 12).write(folder("cusolver"));
  const Strings opened = run({"load", "open=cusolver"}).all("opened");
  REQUIRE(opened.size() == 6);
  CHECK(Strings(opened.begin() + 2, opened.end()) == Strings{cublas, linker, sparse, solver});
}

TEST_CASE_FIXTURE(Machine, "a library that lacks another names it, and the fix is for that one") {
  test::add_cudart(*this / "usr/lib", {12, 9});
  fake_math("cusparse", 12).write(*this / "usr/lib");
  const Run absent = run({"load", "open=cusparse"});
  CHECK(absent["cusparse"] == "unusable");
  CHECK(test::cause_and_fix(absent["cusparse.error"]) == Holds{"needs nvJitLink, and there is none for CUDA 12"});
  CHECK(test::cause_and_fix(absent["cusparse.error"]) == Holds{"Fix: pip install nvidia-nvjitlink-cu12"});
  CHECK(absent.all("opened").size() == 1);

  Fake broken = fake_math("nvJitLink", 12);
  broken.without = {"nvJitLinkVersion"};
  broken.write(*this / "usr/lib");
  CHECK(run({"load", "open=cusparse"})["cusparse.error"] == Holds{"needs nvJitLink, which could not be opened"});
}

TEST_CASE_FIXTURE(Machine,
                  "a file whose name fits every major is told apart by a record, a neighbour or its answer") {
  test::add_cudart(*this / "usr/lib", {12, 9});
  const std::string right = fake_math("curand", 12).write(*this / "usr/local/cuda/lib64");
  bool asked = false;
  std::string wrong;
  SUBCASE("a wheel's record") {
    env["CULOAD_PATH"] = *this / "site";
    wrong = fake_math("curand", 11).write(*this / "site/nvidia/curand/lib");
    test::make_directory(*this / "site/nvidia_curand_cu11-10.3.0.86.dist-info");
  }
  SUBCASE("the cudart beside it") {
    env["CULOAD_PATH"] = *this / "newer";
    env["CULOAD_CUDA_VERSION"] = "12";
    test::add_cudart(*this / "newer", {13, 0});
    wrong = fake_math("curand", 13).write(*this / "newer");
  }
  SUBCASE("its own answer") {
    env["CULOAD_PATH"] = *this / "alone";
    wrong = fake_math("curand", 13).write(*this / "alone");
    asked = true;
  }
  const Run result = run({"load", "open=curand", "report"});
  CHECK(result["curand.path"] == right);
  CHECK(result["verdict:" + wrong] == "wrong_major");
  CHECK(cuload::detail::has_item(result.all("opened"), wrong) == asked);
}

TEST_CASE_FIXTURE(Machine, "NCCL is matched by the CUDA that it says it was built for") {
  test::add_cudart(*this / "usr/lib", {12, 9});
  if (test::on_windows) {
    CHECK(run({"load", "open=nccl"})["nccl.error"] == Holds{"there is no NCCL for Windows"});
    return;
  }
  fake_nccl("13.0").write(*this / "usr/lib");
  const Run wrong = run({"load", "open=nccl"});
  CHECK(wrong["nccl"] == "version_mismatch");
  CHECK(test::cause_and_fix(wrong["nccl.error"]) == Holds{"pip install nvidia-nccl-cu12"});
  const std::string right = fake_nccl("12.4").write(*this / "usr/local/lib");
  const Run result = run({"load", "open=nccl"});
  CHECK(result["nccl.path"] == right);
  CHECK(result["nccl.version"] == "2.27.7");
}

TEST_CASE_FIXTURE(Machine, "every library has a pin, which is obeyed or is the error") {
  const auto fill = [](const std::string& directory) {
    add_math(add_toolkit(directory, {12, 9}), 12);
    test::fake_driver({12, 9}).write(directory);
    Fake{"libnvidia-ml.so.1", {575, 57, 8}}.write(directory);
  };
  fill(*this / "usr/lib");
  fill(*this / "other");
  test::make_directory(*this / "empty");
  for (const auto& [variable, name] : test::Variables{{"CULOAD_CUBLASLT", "libcublasLt.so.12"},
                                                      {"CULOAD_NVRTC", "libnvrtc.so.12"},
                                                      {"CULOAD_CUFFT", "libcufft.so.11"},
                                                      {"CULOAD_CURAND", "libcurand.so.10"},
                                                      {"CULOAD_DRIVER", "libcuda.so.1"},
                                                      {"CULOAD_NVML", "libnvidia-ml.so.1"}}) {
    const std::string key = cuload::detail::lower(variable.substr(7)), file = *this / ("other/" + name);
    for (const std::string& pin : {file, *this / "other"}) {
      env = {{variable, pin}};
      const Run result = run({"load", "open=" + key, "report"});
      CHECK(result[key + ".path"] == file);
      CHECK(result.all("warning").empty());
    }
    for (const std::string& pin : {*this / "empty", *this / "other/libcudart.so.12"}) {
      env = {{variable, pin}};
      CHECK(run({"load"})["load.error"] == Holds{variable + " cannot be obeyed"});
    }
  }
}

TEST_CASE_FIXTURE(Machine, "NVML comes with the driver, and its absence is the driver's") {
  test::add_cudart(*this / "usr/lib", {12, 9});
  const Run absent = run({"load", "open=nvml"});
  CHECK(absent["nvml"] == "no_driver");
  CHECK(absent["nvml.error"] == Holds{"install the NVIDIA driver"});
  CHECK(run({"nvml.need=required", "load"})["load"] == "no_driver");
  const std::string path = Fake{"libnvidia-ml.so.1", {575, 57, 8}}.write(*this / "usr/lib");
  const Run result = run({"load", "open=nvml"});
  CHECK(result["nvml.path"] == path);
  CHECK(result["nvml.version"] == "575.57.8");
  CHECK(run({"nvml.min=580", "load", "open=nvml"})["nvml"] == "version_mismatch");
}

TEST_CASE_FIXTURE(Machine, "a typed symbol is callable, and a missing one is an error that names it") {
  add_math(add_toolkit(*this / "usr/lib", {12, 9}), 12);
  const Run result = run({"load", "symbol=cufft:cufftGetProperty", "symbol=cufft:cufftPlan9d"});
  CHECK(result["cufftGetProperty.major"] == "11");
  CHECK(result["cufftPlan9d"] == "unsupported");
  CHECK(result["cufftPlan9d.error"] == Holds{"(11.4.1) has no cufftPlan9d"});
}

TEST_CASE_FIXTURE(Machine, "find gives what load would, with the headers of that version, and opens nothing") {
  LINUX_ONLY("fully versioned file names");
  const std::string root = *this / "usr/local/cuda";
  add_math(add_toolkit(root + "/lib64", {12, 9}), 12);
  test::make_link(root + "/lib64/libcufft.so.11.4.1.4", "libcufft.so.11");
  test::make_link(root + "/lib64/libcurand.so.10.3.10.19", "libcurand.so.10");
  test::fake_driver({12, 9}).write(*this / "usr/lib");
  test::write_file(root + "/include/cuda.h", "#define CUDA_VERSION 12090\n");
  test::write_file(root + "/include/nvrtc.h", "");
  test::write_file(root + "/include/cufft.h",
                   "#define CUFFT_VER_MAJOR 11\r\n#define CUFFT_VER_MINOR 4\r\n#define CUFFT_VER_PATCH 1\r\n");
  test::write_file(root + "/include/curand.h",
                   "#define CURAND_VER_MAJOR 10\n#define CURAND_VER_MINOR 3\n#define CURAND_VER_PATCH 0\n");
  const Run found = run({"find"}), loaded = run(with(open_math, {"open=cublaslt", "open=driver"}));
  CHECK(found.all("opened").empty());
  for (const std::string key : {"curand", "cufft", "cusparse", "cusolver", "nvjitlink", "cublaslt", "driver"})
    CHECK(found["found." + key + ".path"] == loaded[key + ".path"]);
  CHECK(found["found.cufft.version"] == "11.4.1");
  for (const std::string key : {"cufft", "nvrtc", "driver"})
    CHECK(found["found." + key + ".include"] == root + "/include");
  CHECK(found["found.curand.include"].empty());
  CHECK(found["found.cudnn"] == "not_found");
  CHECK(run({"nccl.need=required", "find"})["find.error"] == Holds{"NCCL was not found for CUDA 12"});
}

TEST_CASE_FIXTURE(Machine, "the doctor shows and requires any library") {
  env = {{"CULOAD_SOURCES", "explicit"}, {"CULOAD_PATH", add_toolkit(*this / "lib", {11, 8})}};
  const std::string fft = fake_math("cufft", 11).write(*this / "lib");
  const Run json = test::run_program("cuload-doctor", {"--json", "--require", "cufft"}, env);
  CHECK(json.exit_code == 0);
  CHECK(json.out == Holds{R"("cufft": {"path": ")" + fft + R"(", "version": "10.9.0")"});
  CHECK(json.out == Holds{R"("curand": null)"});
  const Run text = test::run_program("cuload-doctor", {"--require", "cufft,curand"}, env);
  CHECK(text.exit_code == 1);
  CHECK(text.out == Holds{"FAILED: cuRAND was not found for CUDA 11.\nFix: pip install nvidia-curand-cu11"});
  CHECK(text.out == Holds{"  cuFFT     10.9.0     " + fft});
}

// Which source finds which install, and in what order.
#include "support/machine.hpp"

using test::add_cudart;
using test::Holds;
using test::Machine;
using test::Run;
using test::Strings;

TEST_CASE_FIXTURE(Machine, "the sources are searched in their order") {
  struct Install {
    std::string source, file;
  };
  const Install installs[] = {{"explicit", add_cudart(*this / "option/lib", {12, 1})},
                              {"explicit", add_cudart(*this / "path/lib64", {12, 2})},
                              {"loader", add_cudart(*this / "loader", {12, 3})},
                              {"env", add_cudart(*this / "home/lib64", {12, 4})},
                              {"system", add_cudart(*this / "cached", {12, 5})},
                              {"system", add_cudart(*this / "usr/lib", {12, 6})},
                              {"system", add_cudart(*this / "usr/local/cuda/lib64", {12, 8})}};
  env = {{"CULOAD_PATH", *this / "path"}, {"LD_LIBRARY_PATH", *this / "loader"}, {"CUDA_HOME", *this / "home"}};
  test::write_file(*this / "etc/ld.so.cache", test::linker_cache_of({installs[4].file}));
  const Strings steps = {"path=" + *this / "option", "load", "open=cudart"};
  for (const Install& install : installs) {
    if (test::on_windows && install.file == installs[4].file) continue;  // it has no linker cache
    const Run result = run(steps);
    CHECK(result["cudart.path"] == install.file);
    CHECK(result["cudart.source"] == install.source);
    CHECK(result.all("opened") == Strings{install.file});
    test::remove_file(install.file);
  }
  CHECK(run(steps)["load"] == "not_found");
}

TEST_CASE_FIXTURE(Machine, "each variable that names a root is searched") {
  const std::string cudart = add_cudart(*this / "toolkit/lib64", {12, 4});
  for (const char* variable : {"CUDNN_PATH", "CUDNN_ROOT", "CUDNN_HOME", "CUDA_HOME", "CUDA_PATH",
                               "CUDA_PATH_V12_4", "CUDA_ROOT", "CUDAToolkit_ROOT", "NVHPC_ROOT"}) {
    CAPTURE(variable);
    env = {{variable, *this / "toolkit"}};
    CHECK(run({"load", "open=cudart"})["cudart.path"] == cudart);
  }
}

TEST_CASE_FIXTURE(Machine, "the nvcc on PATH leads to its toolkit, through a link") {
  NEEDS_LINKS();
  const std::string cudart = add_cudart(*this / "toolkit/lib64", {12, 4});
  test::make_link(*this / "tools/nvcc", test::write_file(*this / "toolkit/bin/nvcc", ""));
  env["PATH"] = *this / "nothing:" + *this / "tools";
  const Run result = load_all();
  CHECK(result["cudart.path"] == cudart);
  CHECK(result["cudart.source"] == "env");
}

TEST_CASE_FIXTURE(Machine, "of versioned sibling installs the newest comes first") {
  add_cudart(*this / "usr/local/cuda-9.2/lib64", {9, 2});
  add_cudart(*this / "usr/local/cuda-12.9/lib64", {12, 9});
  add_cudart(*this / "usr/local/cuda-12.10/lib64", {12, 10});
  CHECK(run({"load"})["cuda"] == "12.10");
}

TEST_CASE_FIXTURE(Machine, "every name in one directory comes before the next directory") {
  test::fake_cudart({11, 8}).write(*this / "first", test::on_windows ? "" : "libcudart.so");
  add_cudart(*this / "second", {13, 0});
  env["LD_LIBRARY_PATH"] = *this / "first:" + *this / "second";
  CHECK(run({"load"})["cuda"] == "11.8");
}

TEST_CASE_FIXTURE(Machine, "a library is found under any of its usual names") {
  LINUX_ONLY("several names for a library");
  for (const char* name :
       {"libcudart.so", "libcudart.so.12", "libcudart.so.12.4.127", "libcudart-0123abcd.so.12"}) {
    const std::string file = test::fake_cudart({12, 4}).write(*this / "usr/lib", name);
    CHECK(run({"load", "open=cudart"})["cudart.path"] == file);
    test::remove_file(file);
  }
}

TEST_CASE_FIXTURE(Machine, "several links to one file are one candidate, known by its SONAME") {
  LINUX_ONLY("SONAMEs");
  const std::string real = test::fake_cudart({12, 4}).write(*this / "usr/lib", "libcudart.so.12.4.127");
  const std::string soname = test::make_link(*this / "usr/lib/libcudart.so.12", "libcudart.so.12.4.127");
  test::make_link(*this / "usr/lib/libcudart.so", "libcudart.so.12");
  const Run result = load_all();
  CHECK(result["verdict:" + soname] == "selected");
  CHECK(result["verdict:" + real] == "(absent)");
}

TEST_CASE_FIXTURE(Machine, "a stubs directory is never used") {
  add_cudart(*this / "toolkit/lib64/stubs", {12, 4});
  env["LD_LIBRARY_PATH"] = *this / "toolkit/lib64/stubs";
  const Run result = run({"load"});
  CHECK(test::cause_and_fix(result["load.error"]) == Holds{"stub"});
  CHECK(result.all("opened").empty());
}

TEST_CASE_FIXTURE(Machine, "the working directory and empty entries are never searched") {
  add_cudart(*this / "here", {12, 4});
  env = {{"LD_LIBRARY_PATH", ":.::"}, {"CULOAD_PATH", ".:"}, {"CUDA_HOME", "."}, {"CUDA_PATH", ""}};
  const Run result = load_all({"directory=" + *this / "here"});
  CHECK(result["load"] == "not_found");
  CHECK(result["warning"] == Holds{"CULOAD_PATH names the working directory"});
}

TEST_CASE_FIXTURE(Machine, "a resident library comes first, and brings the rest of its install") {
  test::add_toolkit(*this / "host", {12, 1});
  env["CULOAD_PATH"] = test::add_toolkit(*this / "other", {13, 0});
  const Run result = load_all({"preload=" + *this / "host/libcudart.so.12"});
  CHECK(result["cudart.source"] == "resident");
  CHECK(result["cuda"] == "12.1");
  CHECK(result["cublas.path"] == *this / "host/libcublas.so.12");
}

TEST_CASE_FIXTURE(Machine, "a resident library serves after its file is gone") {
  const std::string cudart = add_cudart(*this / "host", {12, 1});
  add_cudart(*this / "usr/lib", {12, 4});
  CHECK(run({"preload=" + cudart, "rename=" + cudart, "load"})["cuda"] == "12.1");
}

TEST_CASE_FIXTURE(Machine, "a failure gives the cause, the fix, what the settings lack and where it looked") {
  env = {{"CUDA_HOME", test::make_directory(*this / "bare")}, {"CUDA_PATH", *this / "stale"}};
  const Run result = run({"load"});
  const std::string error = result["load.error"];
  CHECK(error.substr(0, 37) == "cuload: cudart was not found.\\nFix: p");
  CHECK(error == Holds{"CUDA_HOME names " + *this / "bare, which holds no cudart"});
  CHECK(error == Holds{"CUDA_PATH names " + *this / "stale, which does not exist"});
  CHECK(error == Holds{"  env: " + *this / "bare"});
  CHECK(result.err.empty());
}

// The CULOAD_* variables and Options: each is obeyed, or is an error that names it.
#include "support/machine.hpp"

using test::add_cudnn;
using test::add_toolkit;
using test::cause_and_fix;
using test::Holds;
using test::Run;

namespace {

/// CUDA 13.0 wins unless a setting says otherwise. One more install lies where no source looks.
struct Three : test::Machine {
  std::string newest = add_toolkit(*this / "usr/local/cuda-13.0/lib64", {13, 0});
  std::string older = add_toolkit(*this / "usr/local/cuda-12.4/lib64", {12, 4});
  std::string hidden = add_toolkit(*this / "my cuda/lib", {12, 1});

  Run with(const std::string& variable, const std::string& value, const test::Strings& options = {}) {
    env[variable] = value;
    return load_all(options);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Three, "CULOAD_PATH is read as people type it") {
  CHECK(load_all()["cuda"] == "13.0");
  env["HOME"] = env["USERPROFILE"] = path();
  const std::string root = *this / "my cuda";
  for (const std::string& typed :
       test::Strings{root, hidden + "/", hidden + test::here("/libcudart.so.12"), "\"" + root + "\"",
                     " '" + root + "'\r\n", "\xEF\xBB\xBF" + root, root + " # mine", "~/my cuda", "$HOME/my cuda",
                     test::on_windows ? "%USERPROFILE%\\my cuda" : "${HOME}/my\\ cuda", "/absent:" + root + ":",
                     "/absent;" + root, "/absent, " + root, "\"/absent:" + root + "\"", "my cuda"}) {
    CAPTURE(typed);
    CHECK(with("CULOAD_PATH", typed, {"directory=" + path()})["cudart.path"] ==
          hidden + test::here("/libcudart.so.12"));
  }
}

TEST_CASE_FIXTURE(Three, "CULOAD_CUDART pins a file or a directory, and brings its install") {
  for (const std::string& pin : {hidden + test::here("/libcudart.so.12"), hidden, *this / "my cuda"}) {
    const Run result = with("CULOAD_CUDART", pin);
    CHECK(result["cuda"] == "12.1");
    CHECK(result["cublas.path"] == hidden + test::here("/libcublas.so.12"));
  }
}

TEST_CASE_FIXTURE(Three, "CULOAD_CUBLAS and CULOAD_CUDNN pin their library, and so the major") {
  const std::string cudnn = add_cudnn(*this / "cudnn", {9, 1, 0}, {12, 4});
  add_cudnn(older, {9, 5, 0}, {12, 4});
  add_cudnn(newest, {9, 12, 0}, {13, 0});
  const Run blas = with("CULOAD_CUBLAS", hidden + test::here("/libcublas.so.12"));
  CHECK(blas["cuda"] == "12.4");
  CHECK(blas["cublas.path"] == hidden + test::here("/libcublas.so.12"));
  CHECK(blas["cublaslt.path"] == hidden + test::here("/libcublasLt.so.12"));
  env.clear();
  for (const std::string& pin : {cudnn, *this / "cudnn"}) {
    const Run dnn = with("CULOAD_CUDNN", pin);
    CHECK(dnn["cuda"] == "12.4");
    CHECK(dnn["cudnn.path"] == cudnn);
  }
}

TEST_CASE_FIXTURE(Three, "a pin that cannot be obeyed is an error that names it, never a fallback") {
  for (const char* variable : {"CULOAD_CUDART", "CULOAD_CUBLAS", "CULOAD_CUDNN"}) {
    for (const std::string& pin :
         {*this / "absent", test::make_directory(*this / "empty"), test::write_file(*this / "notes.txt", "text"),
          hidden + test::here("/libnvrtc.so.12")}) {
      CAPTURE(pin);
      env.clear();
      const Run result = with(variable, pin);
      CHECK(cause_and_fix(result["load.error"]) == Holds{variable});
      CHECK(cause_and_fix(result["load.error"]) == Holds{pin});
      CHECK(result.all("opened").empty());
    }
  }
}

TEST_CASE_FIXTURE(Three, "a pinned file may have any name") {
  const std::string file = test::fake_cudart({12, 2}).write(*this / "odd", "runtime.bin");
  const Run result = with("CULOAD_CUDART", file, {"load"});
  CHECK(result.all("cuda") == test::Strings{"12.2", "12.2"});
  CHECK(result["cudart.path"] == file);
}

TEST_CASE_FIXTURE(Three, "a pin against a resident copy or the program's own pin is a conflict") {
  env["CULOAD_CUDART"] = hidden;
  for (const std::string& resident :
       {older + test::here("/libcudart.so.12"), newest + test::here("/libcudart.so.13")}) {
    const Run result = load_all({"preload=" + resident});
    CHECK(result["load"] == "conflict");
    CHECK(cause_and_fix(result["load.error"]) == Holds{resident});
  }
  CHECK(load_all({"preload=" + hidden + test::here("/libcudart.so.12")})["load"] == "ok");
  CHECK(load_all({"cudart.pin=" + older})["load"] == "conflict");
  CHECK(load_all({"cudart.pin=" + hidden})["load"] == "ok");
}

TEST_CASE_FIXTURE(Three, "CULOAD_CUDA_VERSION picks a major or a minor") {
  for (const char* typed : {"12", "12.4", " \"12.4\"\r", "v12.4", "12.x", "12.4.1"}) {
    CAPTURE(typed);
    CHECK(with("CULOAD_CUDA_VERSION", typed)["cuda"] == "12.4");
  }
  CHECK(with("CULOAD_CUDA_VERSION", "")["cuda"] == "13.0");
  CHECK(with("CULOAD_CUDA_VERSION", "12.4", {"path=" + hidden})["cuda"] == "12.4");
  const Run absent = with("CULOAD_CUDA_VERSION", "12.6");
  CHECK(absent["load"] == "version_mismatch");
  CHECK(cause_and_fix(absent["load.error"]) == Holds{"but CULOAD_CUDA_VERSION needs 12.6"});
  CHECK(with("CULOAD_CUDA_VERSION", "12", {"cudart.min=13"})["load"] == "conflict");
  CHECK(with("CULOAD_CUDA_VERSION", "12", {"cudart.min=12.2", "path=" + hidden})["cuda"] == "12.4");
}

TEST_CASE_FIXTURE(Three, "CULOAD_SOURCES narrows and reorders the search, but cannot widen the program's") {
  env["CULOAD_PATH"] = hidden;
  CHECK(with("CULOAD_SOURCES", "system,explicit")["cuda"] == "13.0");
  CHECK(with("CULOAD_SOURCES", " \"Explicit, SYSTEM\" ")["cuda"] == "12.1");
  const Run narrowed = with("CULOAD_SOURCES", "loader");
  CHECK(narrowed["load"] == "not_found");
  CHECK(narrowed["warning"] == Holds{"CULOAD_PATH is not searched"});
  CHECK(with("CULOAD_SOURCES", "system", {"source=explicit"})["load"] == "invalid_setting");
}

TEST_CASE_FIXTURE(Three, "a library opens its own set's companions where resident is not a source") {
  add_cudnn(hidden, {8, 9, 7}, {12, 1});
  env["CULOAD_PATH"] = hidden;
  const Run result = with("CULOAD_SOURCES", "explicit", {"load", "open=cudnn"});
  CHECK(result.all("load") == test::Strings{"ok", "ok"});
  CHECK(result.all("cudnn") == test::Strings{"ok", "ok"});
  CHECK(result["cublas.source"] == "explicit");
}

TEST_CASE_FIXTURE(Three, "CULOAD_LOG traces the search, and without it nothing is printed") {
  CHECK(load_all().err.empty());
  CHECK(with("CULOAD_LOG", "0").err.empty());
  const Run result = with("CULOAD_LOG", "1");
  CHECK(result.err == Holds{"cuload: searching " + older + " (system)\n"});
  CHECK(result.err == Holds{"cuload: opening " + newest + "/libcudart.so.13\n"});
}

TEST_CASE_FIXTURE(Three, "a value that cannot be read is an error that names its variable") {
  for (const auto& [variable, value] :
       {std::pair("CULOAD_CUDA_VERSION", "twelve"), std::pair("CULOAD_CUDA_VERSION", "12,4"),
        std::pair("CULOAD_CUDA_VERSION", "12040"), std::pair("CULOAD_SOURCES", "sytem"),
        std::pair("CULOAD_SOURCES", ","), std::pair("CULOAD_LOG", "loud")}) {
    env.clear();
    const Run result = with(variable, value);
    CHECK(result["load"] == "invalid_setting");
    CHECK(result["load.error"] == Holds{variable});
  }
  env.clear();
  CHECK(load_all({"cudnn.min=9", "cudnn.max=8"})["load.error"] == Holds{"Options::cudnn.version"});
  CHECK(load_all({"static=8.0"})["load"] == "unsupported");
}

TEST_CASE_FIXTURE(Three, "a misspelt variable is a warning that names the nearest") {
  CHECK(with("CULOAD_CACHE", *this / "store").all("warning").empty());
  const Run result = with("CULOAD_CUDAVERSION", "12");
  CHECK(result["cuda"] == "13.0");
  CHECK(result["warning"] ==
        "CULOAD_CUDAVERSION is not a variable that cuload reads; the nearest is CULOAD_CUDA_VERSION");
}

TEST_CASE_FIXTURE(Three, "a program can ignore the environment") {
  env = {{"CULOAD_CUDART", hidden}, {"CUDA_HOME", hidden}, {"LD_LIBRARY_PATH", hidden}, {"CULOAD_LOG", "loud"}};
  CHECK(load_all({"no-environment"})["cuda"] == "13.0");
}

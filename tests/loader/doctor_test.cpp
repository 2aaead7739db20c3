// cuload-doctor's reports and exit codes.
#include "support/machine.hpp"

using test::add_cudart;
using test::Holds;
using test::Run;
using test::Strings;

namespace {

/// The doctor sees the real system, so its search is narrowed. CUDA 11 suits any driver that the host may have.
struct Patient : test::Machine {
  std::string lib = *this / "lib";
  Patient() { env = {{"CULOAD_SOURCES", "explicit,env"}, {"CULOAD_PATH", test::make_directory(lib)}}; }
  [[nodiscard]] Run doctor(const Strings& arguments = {}) const {
    return test::run_program("cuload-doctor", arguments, env);
  }
};

std::string first_line(const Run& run) { return run.out.substr(0, run.out.find('\n')); }

}  // namespace

TEST_CASE_FIXTURE(Patient, "the doctor leads with its verdict, then what loaded, warnings, notes and losers") {
  const std::string cudnn = test::add_cudnn(test::add_toolkit(lib, {11, 8}), {8, 9, 7}, {11, 8});
  const std::string empty = test::write_file(*this / "home/lib/libcudart.so.12", "");
  env["CUDA_HOME"] = *this / "home";
  env["CULOAD_PTAH"] = "/";
  const Run result = doctor({"--require", "cudart,cublas,cudnn"});
  CHECK(result.exit_code == 0);
  CHECK(first_line(result) == Holds{"OK: loaded cudart, cuBLAS, cuDNN for CUDA 11"});
  CHECK(result.out == Holds{"  cuDNN     8.9.7      " + cudnn + " (explicit, from CULOAD_PATH)\n"});
  CHECK(result.out == Holds{"CULOAD_PTAH is not a variable that cuload reads; the nearest is CULOAD_PATH"});
  CHECK(result.out == Holds{"CUDA_HOME names " + *this / "home, which holds no cuBLAS\n"});
  CHECK(result.out == Holds{empty + " (env, from CUDA_HOME)\n      the file is empty"});
  CHECK(result.err.empty());
}

TEST_CASE_FIXTURE(Patient, "the doctor exits 0 only if all that is required loaded") {
  const Run nothing = doctor();
  CHECK(nothing.exit_code == 1);
  CHECK(first_line(nothing) == "FAILED: cudart was not found.");
  CHECK(nothing.out == Holds{"Searched:\n  explicit: " + lib});

  test::add_cublas(lib, {11, 8});
  CHECK(doctor().exit_code == 1);
  CHECK(doctor({"--require", "cublas"}).exit_code == 0);
  CHECK(doctor({"--require", "cublas,cudnn"}).exit_code == 1);

  const std::string cudart = add_cudart(lib, {11, 8});
  CHECK(doctor().exit_code == 0);
  const Run partial = doctor({"--require", "cudnn"});
  CHECK(partial.exit_code == 1);
  CHECK(first_line(partial) == "FAILED: cuDNN was not found for CUDA 11.");
  CHECK(partial.out == Holds{cudart + " (explicit"});
}

TEST_CASE_FIXTURE(Patient, "the doctor reads --require as people type it") {
  test::add_toolkit(lib, {11, 8});
  for (const Strings& arguments :
       {Strings{"--require=cudart,cublas"}, Strings{"--require", " CUDART , cuBLAS, "},
        Strings{"--require", "cudart,", "cublas"}, Strings{"--require", "'cudart cublas'\r"},
        Strings{"--require", "cudart", "--require=cublas,cudart"}})
    CHECK(first_line(doctor(arguments)) == Holds{"OK: loaded cudart, cuBLAS for"});
}

TEST_CASE_FIXTURE(Patient, "the doctor exits 2 on bad usage, and names the word") {
  for (const Strings& arguments :
       {Strings{"--jsno"}, Strings{"cudart"}, Strings{"--require"}, Strings{"--json", "--require", "cufft"}}) {
    const Run result = doctor(arguments);
    CHECK(result.exit_code == 2);
    CHECK(result.err == Holds{arguments.back()});
    CHECK(result.out.empty());
  }
  CHECK(doctor({"--require", "--json"}).exit_code == 2);
  CHECK(doctor({"--require=,"}).exit_code == 2);
  CHECK(doctor({"--help"}).exit_code == 0);
  CHECK(doctor({"--help"}).out == Holds{"--require LIST"});
}

TEST_CASE_FIXTURE(Patient, "the doctor's JSON has the set and every candidate") {
  const std::string cudart = add_cudart(lib, {10, 2});
  const std::string cut = test::write_file(lib + "/libcudart.so.12", "\177ELF");
  const Run result = doctor({"--json"});
  CHECK(result.exit_code == 0);
  CHECK(result.out == Holds{"{\n  \"ok\": true,\n  \"error\": null,\n  \"cuda_major\": 10,\n"});
  CHECK(result.out ==
        Holds{R"("cudart": {"path": ")" + cudart + R"(", "version": "10.2", "source": "explicit"},)"});
  CHECK(result.out == Holds{R"("cublas": null,)"});
  CHECK(result.out ==
        Holds{R"({"library": "cudart", "path": ")" + cut +
              R"(", "version": "12", "source": "explicit", "verdict": "truncated", "detail": "truncated: )"});
}

TEST_CASE_FIXTURE(Patient, "the doctor's JSON has the whole message on failure") {
  env["CULOAD_CUDA_VERSION"] = "twelve";
  const Run result = doctor({"--json"});
  CHECK(result.exit_code == 1);
  CHECK(result.out == Holds{R"("ok": false,)"});
  CHECK(
      result.out ==
      Holds{
          R"("error": "cuload: CULOAD_CUDA_VERSION is \"twelve\", which is not a CUDA version.\nFix: write it as 12 or 12.4.",)"});
  CHECK(result.out == Holds{R"("cuda_major": null,)"});
  CHECK(result.out == Holds{R"("candidates": [)"});
}

TEST_CASE_FIXTURE(Patient, "the doctor's reports are safe for any bytes in a path") {
  env["CULOAD_PATH"] = *this / "a\"b\\c\x1b\xff\xC3\xA9";
  add_cudart(env["CULOAD_PATH"], {11, 8});
  const Run json = doctor({"--json"}), text = doctor();
  CHECK(json.out == Holds{"a\\\"b\\\\c\\u001b\\ufffd\xC3\xA9/libcudart.so.11.0\""});
  CHECK(text.out == Holds{"a\"b\\c\\x1b\\xff\xC3\xA9/libcudart.so.11.0"});
  CHECK((json.out + text.out).find_first_of("\x1b\xff") == std::string::npos);
}

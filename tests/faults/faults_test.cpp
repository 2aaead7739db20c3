// Every vendor call and allocation made to fail in turn, on a fake GPU. TEST_FAULTS_SHARE=1 tries them all, and not
// just a sample.
#include <cuload/base/platform/path.hpp>
#include <cuload/base/text.hpp>
#include <thread>

#include "faults/install.hpp"
#include "support/skip.hpp"

namespace {

using cuload::detail::cat;
using test::install;
using test::Stack;
using test::Strings;

const Stack newest = {{13, 0}, {9, 19, 0}, {}, false, true};
/// On Hopper the rules prefer cuload's own kernels. Here they call the vendor's libraries.
const Stack by_vendor = {{13, 0}, {9, 19, 0}};
const Stack nameless = {{12, 9}, {8, 9, 7}, {}, true};
const Stack oldest = {{11, 0},
                      {8, 0, 5},
                      {"cuFuncGetParamInfo", "cuLaunchKernelEx", "cuCtxGetId", "cuTensorMapEncodeTiled",
                       "cublasLtGetStatusName", "nvrtcGetCUBIN", "nvrtcSetFlowCallback"}};

constexpr const char* program = "cuload-test-faults";

void tell_in(const test::TempDir& dir, const Stack& stack, const std::string& mode,
             const std::string& usual_share = "1", const std::string& last = "") {
  test::Variables environment = {{"CULOAD_PATH", dir.path()}, {"CULOAD_SOURCES", "explicit"}};
  if (stack.null_strings) environment["FAKE_NULL_STRINGS"] = "1";
  if (stack.is_hopper) environment["FAKE_HOPPER"] = "1";
  const std::string share = test::own_environment()["TEST_FAULTS_SHARE"];
  const test::Run run = test::run_program(
      program, {dir.path(), stack.cuda.text(), stack.cudnn.text(), mode, share.empty() ? usual_share : share, last},
      environment);
  INFO("CUDA ", stack.cuda.text(), ": ", run.out.substr(0, 8000), run.err.substr(0, 8000));
  CHECK(run.exit_code == 0);
  CHECK(run.all("finding").size() == 0);
  CHECK(std::atol(run["trials"].c_str()) > (usual_share == "1" ? 0 : 100));  // NOLINT(cert-err34-c)
  if (!share.empty()) MESSAGE(mode, " on CUDA ", stack.cuda.text(), ": ", run["trials"], " trials");
}

#define NEEDS_FAKE_GPU() \
  if (!test::is_built(program)) SKIP("the fake GPU is built by CMake, on Linux")

void tell(const Stack& stack, const std::string& mode, const std::string& usual_share = "1",
          const std::string& last = "") {
  NEEDS_FAKE_GPU();
  const test::TempDir dir;
  install(dir.path(), stack);
  tell_in(dir, stack, mode, usual_share, last);
}

}  // namespace

TEST_CASE("faults: a failed call is reported, leaks nothing, and is forgotten") {
  LONG_SWEEP();
  tell(newest, "calls", "60");
}
TEST_CASE("faults: so it is where the vendor's status names are null") { tell(nameless, "calls", "400"); }
TEST_CASE("faults: so it is on the oldest releases of the fast path") { tell(oldest, "calls", "400"); }
TEST_CASE("faults: a host without memory or threads gets an exception at worst") {
  LONG_SWEEP();
  tell(newest, "host", "400");
}
TEST_CASE("faults: waiting for a stream that is being captured is refused") { tell(newest, "sync-in-capture"); }
TEST_CASE("faults: one-call functions try again ever more rarely") { tell(newest, "lasting"); }
TEST_CASE("faults: what a reset of the device destroyed is not used again") {
  tell(newest, "reset");
  tell(by_vendor, "reset");
}
TEST_CASE("faults: a Context leaves the vendor's handles to the next") { tell(by_vendor, "handles"); }
TEST_CASE("faults: plans and Contexts that come and go leave nothing on the host") {
  tell(newest, "steady");
  tell(by_vendor, "steady");
}
TEST_CASE("faults: static plans call no library that has shut down") {
  tell(newest, "exit");
  tell(by_vendor, "exit");
}
TEST_CASE("faults: closing a plug-in is not taken for the end of the process") {
  tell(newest, "plugin", "1", test::beside_tests("libcuload-test-faults-plugin.so"));
}
TEST_CASE("faults: a plan by rule that the vendor refuses to run gives way, with the output untouched") {
  tell(by_vendor, "refusals");
  tell(nameless, "refusals");
}
TEST_CASE("faults: a second identical plan times and compiles nothing") { tell(newest, "second-plan"); }
TEST_CASE("faults: new shapes of a known kind compile nothing") { tell(newest, "series"); }
TEST_CASE("faults: a run whose output overlaps an input is refused, and launches nothing") {
  tell(newest, "overlap");
}
TEST_CASE("faults: a range of m keeps one copy of the weights for each packing") { tell(newest, "packing"); }
TEST_CASE("faults: captured one-call plans do not crowd out the others") { tell(by_vendor, "captured-plans"); }
TEST_CASE("faults: kernels that are compiled together are loaded once, for as long as any lives") {
  tell(newest, "together");
}
TEST_CASE("faults: a GPU with small clusters gets tiles that fit them") { tell(newest, "clusters"); }
TEST_CASE("faults: the candidates of a plan compile side by side") {
  if (std::thread::hardware_concurrency() < 2) SKIP("there is one core");
  tell(newest, "parallel");
}

TEST_CASE("faults: plans made at once choose and compile what they would one by one") {
  tell(newest, "many-alike");
  tell(by_vendor, "many-alike");
}
TEST_CASE("faults: plans made at once measure equal problems once, and use the store") {
  tell(newest, "many-again");
}
TEST_CASE("faults: a plan that waits for its twin lets the others go on, and holds no memory") {
  tell(newest, "many-twins");
}
TEST_CASE("faults: the kernels of plans made at once compile side by side") {
  if (std::thread::hardware_concurrency() < 2) SKIP("there is one core");
  tell(newest, "many-parallel");
}
TEST_CASE("faults: the error of plans made at once names the request") { tell(newest, "many-errors"); }

TEST_CASE("faults: with a store, a second process times and compiles nothing") {
  NEEDS_FAKE_GPU();
  const test::TempDir dir;
  install(dir.path(), newest);
  tell_in(dir, newest, "first-process");
  tell_in(dir, newest, "second-process");
}

TEST_CASE("faults: without NVRTC, a kernel's error says how to get it") {
  NEEDS_FAKE_GPU();
  const test::TempDir dir;
  install(dir.path(), newest);
  for (const std::string& name : test::files_below(dir.path()))
    if (cuload::detail::contains(name, "nvrtc")) test::remove_file(dir / name);
  tell_in(dir, newest, "no-nvrtc");
}

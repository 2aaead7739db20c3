// Who serves a program's calls, when, and what is kept: on the fake GPU, under cuload-run --fast.
#include <filesystem>

#include "faults/install.hpp"
#include "support/skip.hpp"

namespace {

using namespace cuload::detail;
using test::Strings;

#define NEEDS_FAKE_CALLER() \
  if (!test::is_built("cuload-test-fast-fake")) SKIP("the fake GPU is built by CMake, on Linux")

struct Scene {
  test::TempDir root;
  std::string store = root / "home/.cache/cuload/fast.store";
  test::Variables variables = {{"CULOAD_PATH", root / "cuda"},
                               {"CULOAD_SOURCES", "resident,explicit"},
                               {"HOME", test::make_directory(root / "home")}};

  Scene() { test::install(root / "cuda", {{13, 0}, {9, 19, 0}}); }

  [[nodiscard]] test::Run attempt(const std::string& steps, test::Variables more = {}, bool is_fast = true) const {
    Strings words = {is_fast ? "--fast" : "--", test::beside_tests("cuload-test-fast-fake"), root / "cuda"};
    for (const std::string& step : split(steps, " ")) words.push_back(step);
    more.insert(variables.begin(), variables.end());
    return test::run_program("cuload-run", words, more);
  }

  test::Run run(const std::string& steps, const test::Variables& more = {}) const {  // NOLINT(*-nodiscard)
    test::Run done = attempt(steps, more);
    INFO(steps, "\n", done.out.substr(0, 2000), done.err.substr(0, 4000));
    CHECK(done.exit_code == 0);
    CHECK(done.all("complaint").empty());
    return done;
  }

  [[nodiscard]] std::string servers(const std::string& steps, const test::Variables& more = {}) const {
    return join(run(steps, more).all("call"), " ");
  }

  [[nodiscard]] std::size_t verdicts() const {
    const Strings lines = is_file(store) ? split(test::read_file(store), "\n") : Strings();
    return static_cast<std::size_t>(std::count_if(
        lines.begin(), lines.end(), [](const std::string& line) { return starts_with(line, "choice"); }));
  }
};

const test::Variables waiting = {{"CULOAD_FAST", "wait"}};
const test::Variables telling = {{"CULOAD_FAST", "wait"}, {"CULOAD_LOG", "1"}};

}  // namespace

TEST_CASE("fast: the vendor serves until a problem is tuned, and the next run needs no tuning") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  const test::Run first = scene.run("call=3 until-taken call");
  CHECK(join(first.all("call"), " ") == "vendor vendor vendor cuload");
  CHECK(first.err == "");
  CHECK(first["compilations"] != "0");
  CHECK(scene.verdicts() == 1);
  CHECK(std::filesystem::status(parent_path(scene.store)).permissions() == std::filesystem::perms::owner_all);
  const test::Run second = scene.run("call=2");
  CHECK(join(second.all("call"), " ") == "cuload cuload");
  CHECK(second["compilations"] == "0");
}

TEST_CASE("fast: it is off unless asked for, and when CULOAD_FAST says so") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  CHECK(scene.attempt("call", waiting, false)["call"] == "vendor");
  CHECK(!exists(scene.root / "home/.cache"));
  CHECK(scene.servers("call", waiting) == "cuload");
  for (const char* off : {"0", "OFF", " \"no\" "}) CHECK(scene.servers("call", {{"CULOAD_FAST", off}}) == "vendor");
  for (const char* variable : {"CULOAD_FAST", "CULOAD_FAST_MEMORY"}) {
    const test::Run refused = scene.attempt("call", {{variable, "plenty"}});
    CHECK(refused.exit_code == 125);
    CHECK(contains(refused.err, cat(variable, " is \"plenty\"")));
  }
}

TEST_CASE("fast: no call waits for the compiler, but the exit does") {
  NEEDS_FAKE_CALLER();
  const test::Run run = Scene().run("hold-compiler=1 until-compiling call=2");
  CHECK(join(run.all("call"), " ") == "vendor vendor");
  CHECK(run["compiling at exit"] == "0");
}

TEST_CASE("fast: a vendor that is faster keeps its calls, and the log says so") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  const test::Run run = scene.run("vendor-time=100 call=3", telling);
  CHECK(join(run.all("call"), " ") == "vendor vendor vendor");
  CHECK(contains(run.err, "took 0 of 3 calls\ncuload:   3 went to the vendor: the vendor is as fast"));
  CHECK(contains(run.err, "\n  first trials: cudnn"));
  CHECK(ends_with(test::read_file(scene.store), "| vendor\n"));
}

TEST_CASE("fast: a timing beside other work decides nothing") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  const test::Run run = scene.run("crowded=1 call", telling);
  CHECK(run["call"] == "vendor");
  CHECK(contains(run.err, "the GPU was never free"));
  CHECK(scene.verdicts() == 0);
  CHECK(scene.servers("crowded=1 until-timed=40 call crowded=0 until-taken call") == "vendor cuload");
}

TEST_CASE("fast: a call that the vendor would refuse gets its status, even of a problem that is taken") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  CHECK(scene.servers("algorithm=1 workspace=512 call workspace=511 call workspace=512 call", waiting) ==
        "cuload 2000 cuload");
  CHECK(scene.servers("algorithm=2 call=2", waiting) == "2000 2000");
  CHECK(scene.servers("call shift-x=2 call shift-x=14 call shift-x=0 call", waiting) ==
        "cuload vendor cuload 2000");
  CHECK(scene.servers("call context=0 call context=1 call", waiting) == "cuload vendor cuload");
}

TEST_CASE("fast: a fused call stays with a vendor whose ReLU makes a number of NaN") {
  NEEDS_FAKE_CALLER();
  CHECK(Scene().servers("fuse=0 call", waiting) == "cuload");
  const Scene scene;
  CHECK(scene.servers("fuse=1 call", waiting) == "vendor");
  CHECK(ends_with(test::read_file(scene.store), "| vendor for-nan\n"));
}

TEST_CASE("fast: a check reports a difference, and leaves that problem to the vendor") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  // Each first call runs on both. The fake's kernels leave the zeros alone, and 15360 is 1 in f16.
  const test::Run run = scene.run("call=2 batch=1 vendor-writes=15360 call=2", {{"CULOAD_FAST", "check"}});
  CHECK(run.all("call")[1] == "cuload");
  CHECK(run["call"] == "vendor");
  CHECK(contains(run.err, "at offset 0 cuload gives 0 and the vendor 1, where the exact value is 0"));
  CHECK(ends_with(run.err, "compared 2 problems with the vendor, and 1 differed\n"));
  CHECK(scene.verdicts() == 0);
}

TEST_CASE("fast: a thousand batch sizes are tuned as a dozen ranges") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  const Strings all_taken(1024, "cuload");
  CHECK(scene.run("batches=1024", waiting).all("call") == all_taken);
  CHECK(scene.verdicts() == 11);
  const test::Run again = scene.run("batches=1024");
  CHECK(again.all("call") == all_taken);
  CHECK(again["compilations"] == "0");
}

TEST_CASE("fast: cuDNN is asked for its workspace once a size, or once a range if the program's is ample") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  const std::string count = " count:cudnnGetConvolutionForwardWorkspaceSize";
  scene.run("algorithm=1 workspace=4096 batches=64", waiting);
  const test::Run tight = scene.run("algorithm=1 workspace=4096 batches=64 batches=64" + count);
  CHECK(tight.all("call") == Strings(128, "cuload"));
  CHECK(tight["count"] == "64");
  // Two sizes have no range, and the others five.
  const test::Run ample = scene.run("algorithm=1 workspace=100000000 batches=64" + count);
  CHECK(ample.all("call") == Strings(64, "cuload"));
  CHECK(ample["count"] == "7");
  CHECK(scene.servers("algorithm=1 workspace=100000000 batch=40 call batch=41 call workspace=511 call "
                      "workspace=4096 call") == "cuload cuload 2000 cuload");
}

TEST_CASE("fast: kernels that have left the cache are compiled again in the background") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  scene.run("batches=4", waiting);
  std::filesystem::remove_all(scene.store + ".kernels");
  CHECK(scene.servers("batches=2 batch=3 call batch=4 until-taken call") == "cuload cuload vendor cuload");
}

TEST_CASE("fast: it goes on in many threads, after a reset, and beside a forked child") {
  NEEDS_FAKE_CALLER();
  CHECK(Scene().run("threads=6 threads=6").all("call") == Strings(12, "cuload"));
  CHECK(Scene().servers("until-timed=6 reset until-taken call reset call") == "cuload cuload");
  const test::Run run = Scene().run("hold-compiler=1 until-compiling fork hold-compiler=0 until-taken fork call");
  CHECK(run.all("child") == Strings(2, "vendor"));
  CHECK(run.all("child status") == Strings(2, "0"));
  CHECK(run["call"] == "cuload");
}

TEST_CASE("fast: a capture starts no trial, and gets no workspace of cuload's") {
  NEEDS_FAKE_CALLER();
  const Scene scene;
  CHECK(scene.servers("capture=1 call capture=0 call capture=1 call workspace=4096 call", waiting) ==
        "vendor cuload vendor cuload");
}

TEST_CASE("fast: whatever fails of its own, the vendor serves the call and nothing is stored") {
  NEEDS_FAKE_CALLER();
  for (const char* call :
       {"cuMemAlloc_v2", "cuMemGetInfo_v2", "cuStreamCreate", "cuEventCreate", "cuModuleLoadData", "cuLaunchKernel",
        "cuEventRecord", "cuMemcpyDtoHAsync_v2", "cudnnCreate", "cuCtxGetId", "cudnnCreateTensorDescriptor",
        "cudnnGetTensorNdDescriptor", "cuStreamQuery"}) {
    const Scene scene;
    CHECK(scene.servers(cat("fail:", call, "=0 call=2"), waiting) == "vendor vendor");
    CHECK(scene.verdicts() == 0);
  }
  const Scene scene;
  CHECK(scene.servers("call fail:cudnnBackendExecute=0 call=2", waiting) == "cuload vendor vendor");
  const test::Run run =
      scene.run("call", {{"CULOAD_FAST", "wait"}, {"CULOAD_LOG", "1"}, {"CULOAD_FAST_MEMORY", "0"}});
  CHECK(run["call"] == "vendor");
  CHECK(contains(run.err, "1 went to the vendor: device memory is short"));
}

TEST_CASE("fast: CULOAD_CACHE names the store, and a cache that others can write to is not used") {
  NEEDS_FAKE_CALLER();
  Scene scene;
  scene.run("call", {{"CULOAD_FAST", "wait"}, {"CULOAD_CACHE", scene.root / "named/store"}});
  CHECK(scene.servers("call", {{"CULOAD_CACHE", scene.root / "named/store"}}) == "cuload");
  CHECK(!exists(scene.root / "home/.cache"));

  scene.run("call", waiting);
  std::filesystem::permissions(parent_path(scene.store), std::filesystem::perms::all);
  const test::Run run = scene.run("call");
  CHECK(run["call"] == "vendor");
  CHECK(contains(run.err, "can write to"));

  const std::string other = test::write_file(scene.root / "notes.txt", "not a store\n");
  const test::Run refused = scene.run("call", {{"CULOAD_FAST", "wait"}, {"CULOAD_CACHE", other}});
  CHECK(refused["call"] == "cuload");
  CHECK(contains(refused.err, "notes.txt"));
  CHECK(test::read_file(other) == "not a store\n");
}

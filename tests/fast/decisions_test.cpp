// The fast path's settings, its judging of timings and results, and its share of a program's time.
#include <cuload/fast/process/shared.hpp>
#include <cuload/fast/serving/comparison.hpp>
#include <cuload/fast/tuning/verdict.hpp>

#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/skip.hpp"

namespace {

using namespace cuload;
using namespace cuload::detail;

Process with(const Environment& environment, System system = System::gnu_linux) {
  Process process;
  process.system = system;
  process.environment = environment;
  return process;
}

}  // namespace

TEST_CASE("fast: its variables read as people type them, and a bad one is named") {
  const auto mode = [](const char* text) {
    return fast::read_fast_settings(with({{"CULOAD_FAST", text}})).value().mode;
  };
  CHECK(mode("") == fast::Mode::on);
  CHECK(mode("'ON'") == fast::Mode::on);
  CHECK(mode("false\r") == fast::Mode::off);
  CHECK(mode(" Check # for now") == fast::Mode::check);
  CHECK(mode("WAIT") == fast::Mode::wait);
  const auto memory = [](const char* text) {
    return fast::read_fast_settings(with({{"CULOAD_FAST_MEMORY", text}}));
  };
  CHECK(!memory("")->memory_limit);
  CHECK(memory("0")->memory_limit == 0U);
  CHECK(memory("\"512\"")->memory_limit == std::size_t{512} << 20);
  CHECK(memory("64 MiB")->memory_limit == std::size_t{64} << 20);
  CHECK(memory("1g")->memory_limit == std::size_t{1} << 30);
  for (const char* bad : {"-1", "1.5G", "G", "12 apples", "99999999999999999999"})
    CHECK(contains(memory(bad).error().what(), cat("CULOAD_FAST_MEMORY is \"", bad, "\"")));
  CHECK(fast::read_fast_settings(with({}))->allows_tf32());
  CHECK(!fast::read_fast_settings(with({{"NVIDIA_TF32_OVERRIDE", "0"}}))->allows_tf32());
}

TEST_CASE("fast: the private cache lies where each system keeps a user's caches") {
  LINUX_ONLY("these paths");
  CHECK(fast::private_cache_directory(with({{"HOME", "/home/u"}})) == "/home/u/.cache/cuload");
  CHECK(fast::private_cache_directory(with({{"HOME", "/home/u"}, {"XDG_CACHE_HOME", "/c"}})) == "/c/cuload");
  CHECK(fast::private_cache_directory(with({{"HOME", "/home/u"}, {"XDG_CACHE_HOME", "c"}})) ==
        "/home/u/.cache/cuload");
  CHECK(fast::private_cache_directory(with({})) == "");
  CHECK(contains(fast::Cache(with({})).trouble().value().what(), "CULOAD_CACHE"));
}

TEST_CASE("fast: a private store that has grown too large loses its older half, and a named one nothing") {
  const test::TempDir dir;
  const auto key = [](int index) { return StoreKey{"gpu", "versions", cat("problem ", index), "options"}; };
  std::vector<std::pair<StoreKey, std::string>> choices(100);
  for (int i = 0; i < 100; ++i) choices[static_cast<std::size_t>(i)] = {key(i), "vendor"};
  Store store = Store::open(dir / "store").value();
  store.put(choices).value();
  store.put({{key(100), "vendor"}}).value();
  CHECK(store.find(key(0)));
  store.put({{key(101), "vendor"}}, 1000).value();
  const Store read = Store::open(dir / "store").value();
  CHECK(!read.find(key(40)));
  CHECK((read.find(key(60)) && read.find(key(101))));
  CHECK(read.damage() == "");
}

TEST_CASE("fast: the cache knows the digests of its verdicts, from this run and from earlier ones") {
  const test::TempDir dir;
  const Process process = with({{"CULOAD_CACHE", dir / "store"}});
  const auto key = [](std::uint64_t digest, const char* more) {
    return StoreKey{"gpu", "versions", "problem",
                    cat("alignment 16", fast::Cache::tag("cublasSgemm", digest), more)};
  };
  fast::Cache first(process);
  CHECK(!first.may_hold(7));
  first.put(key(7, ""), "vendor").value();
  first.put(key(UINT64_MAX, ", range"), "vendor").value();
  fast::Cache second(process);
  for (fast::Cache* cache : {&first, &second}) {
    CHECK((cache->may_hold(7) && cache->may_hold(UINT64_MAX)));
    CHECK(!cache->may_hold(8));
  }
}

TEST_CASE("fast: a winner loses next to nothing on the GPU or on the host") {
  using fast::Standing;
  const auto against = [](fast::Timing own, fast::Timing vendor) { return fast::standing(own, vendor); };
  CHECK(against({10, 5}, {10, 70}) == Standing::ahead);
  CHECK(against({400, 5}, {500, 5}) == Standing::ahead);
  CHECK(against({13, 5}, {10, 70}) == Standing::ahead_outside_graphs);
  CHECK(against({20, 5}, {10, 70}) == Standing::behind);
  CHECK(against({104, 5}, {100, 70}) == Standing::behind);
  CHECK(against({99, 5}, {100, 6}) == Standing::level);
  CHECK(against({15, 15}, {20, 6}) == Standing::level);
  CHECK(against({3, 12}, {5, 6}) == Standing::behind);
}

TEST_CASE("fast: a verdict comes back from the store as it went in") {
  for (const char* text :
       {"vendor", "vendor each-size", "vendor for-nan", "cudnn#1", "wgmma:a1x2x3/any in-f32 outside-graphs"})
    CHECK(fast::Verdict::parse(text).text() == text);
  CHECK(fast::Verdict::parse("vendor").fate == fast::Fate::slower);
  CHECK(fast::Verdict::parse("cudnn#1 in-f32").name == "cudnn#1");
}

TEST_CASE("fast: tuning gets 5% of the first minute, less later, and half of what it saves") {
  using std::chrono::milliseconds;
  const Clock::time_point start;
  fast::Allowance allowance(start);
  const auto ms_at = [&](int time) {
    return std::lround(1000 * allowance.credit(start + milliseconds(time)).count());
  };
  CHECK(ms_at(0) == 10);
  allowance.charge(milliseconds(120));
  CHECK(ms_at(1000) == -60);
  allowance.earn(20000, 80000);
  CHECK(ms_at(1000) == -50);
  allowance.is_host_bound = true;
  allowance.earn(20000, 80000);
  CHECK(ms_at(1000) == -10);
  CHECK(ms_at(60000) == 100);
  allowance.charge(milliseconds(100));
  CHECK(ms_at(62000) == 30);
}

TEST_CASE("fast: a comparison finds any element that is beyond the tolerance, and no other") {
  const Layout strided = Layout::strided(Type::f32, {3, 9, 11}, {200, 1, 12});
  test::Case product(
      GemmProblem{Layout::packed(Type::f32, {3, 9, 40}), Layout::packed(Type::f32, {40, 11}), strided});
  HostOperands host;
  for (std::size_t role = 0; role < caller_roles; ++role)
    host.pointers.of[role] = product.operand(static_cast<Role>(role)).data();
  std::vector<float> vendors(strided.bytes() / 4);
  evaluate(product.task.oracle, host, vendors.data());
  const auto with_element = [&](std::size_t offset, float change) {
    std::vector<float> own = vendors;
    own[offset] += change;
    return fast::first_difference(product.task, host, own.data(), vendors.data());
  };
  for (const std::size_t offset : {0U, 225U, 528U}) {
    CHECK(with_element(offset, 1e-6F) == "");
    CHECK(starts_with(with_element(offset, 1e-3F), cat("at offset ", offset, " ")));
    CHECK(starts_with(with_element(offset, NAN), cat("at offset ", offset, " ")));
  }
}

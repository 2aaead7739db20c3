// The tuning store's file, on the host.
#include <cuload/tuning/store.hpp>
#include <thread>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/skip.hpp"

using namespace cuload;
using detail::cat;
using detail::contains;
using detail::Store;
using detail::StoreKey;

namespace {

StoreKey key_for(const std::string& problem) { return {"gpu", "versions", problem, "options"}; }
std::string line_for(const std::string& problem, const std::string& name) {
  return cat("choice | gpu | versions | ", problem, " | options | ", name, "\n");
}
std::string stored(const std::string& path, const StoreKey& key) {
  return Store::open(path).value().find(key).value_or("(none)");
}
std::string frozen_store() { return test::read_file(CULOAD_TEST_SOURCE_DIR "/tests/tuning/store_format_1.txt"); }

constexpr int store_writers = 4, entries_of_writer = 10;

bool write_entries(const std::string& path, const std::string& writer) {
  auto store = Store::open(path);
  bool ok = static_cast<bool>(store);
  for (int i = 0; ok && i < entries_of_writer; ++i)
    ok = store->put({{key_for(cat(writer, "-", i)), cat("name", i)}}) && Store::open(path);
  return ok;
}

template <class Write>
void check_writers(const std::string& path, Write write) {
  std::vector<int> succeeded(store_writers);
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < succeeded.size(); ++i) threads.emplace_back([&, i] { succeeded[i] = write(cat(i)); });
  for (std::thread& thread : threads) thread.join();
  CHECK(succeeded == std::vector<int>(store_writers, 1));
  for (int writer = 0; writer < store_writers; ++writer)
    for (int i = 0; i < entries_of_writer; ++i) CHECK(stored(path, key_for(cat(writer, "-", i))) == cat("name", i));
}

}  // namespace

TEST_CASE("store: format 1 is read, however an editor saved it") {
  const test::TempDir dir;
  const std::string clean = detail::replace_all(frozen_store(), "\r", "");
  StoreKey key = {"NVIDIA H100 80GB HBM3, sm_90, 132 SMs",
                  "driver 13.0 libcuda.so.580.65.06, cublaslt 13.0.0, nvrtc 13.0, strategies 1", "a product",
                  "alignment 16, deterministic"};
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + detail::replace_all(clean, "\n", "\r\n"), detail::replace_all(clean, "\n", "\r"),
        "\n" + detail::replace_all(clean, "\n", " \n\n"), detail::replace_all(clean, " | ", "\t|"),
        clean + clean}) {
    const std::string path = test::write_file(dir / "store", text);
    CHECK(stored(path, key) == "cublaslt#2");
    CHECK(Store::open(path)->damage() == "");
  }
  key.options += ", constant";
  CHECK(stored(dir / "store", key) == "swap#0");
  key.versions += "0";
  CHECK(stored(dir / "store", key) == "(none)");
}

TEST_CASE("store: a missing or empty file is an empty store, and only a write makes it") {
  const test::TempDir dir;
  Store store = Store::open(dir / "a/b/store").value();
  CHECK(test::files_below(dir.path()).empty());
  store.put({{key_for("p"), "one"}}).value();
  CHECK(test::read_file(dir / "a/b/store") == "cuload-store 1\n" + line_for("p", "one"));
  Store::open(test::write_file(dir / "empty", "")).value().put({{key_for("a|b\nc"), "two"}}).value();
  CHECK(stored(dir / "empty", key_for("a|b\nc")) == "two");
}

TEST_CASE("store: a write replaces its own entry and keeps every other line, damaged ones too") {
  const test::TempDir dir;
  const std::string before = detail::replace_all(frozen_store(), "\r", "") + "choice | gpu | cut sh\nnote | new\n";
  const std::string path = test::write_file(dir / "store", before + line_for("p", "old"));
  Store store = Store::open(path).value(), other = store;
  CHECK(contains(store.damage(), "skipped damaged lines 6, 7 of"));
  CHECK(store.find(key_for("p")).value_or("") == "old");
  other.put({{key_for("q"), "theirs"}}).value();
  store.put({{key_for("p"), "newer"}}).value();
  CHECK(test::read_file(path) == before + line_for("p", "newer") + line_for("q", "theirs"));
  other.refresh().value();
  CHECK(other.find(key_for("p")).value_or("") == "newer");
}

TEST_CASE("store: a newer or foreign file is refused and left as it is") {
  const test::TempDir dir;
  const std::pair<std::string, const char*> files[] = {{"cuload-store 2 zipped\nx\n", "has format 2"},
                                                       {"cuload-store one\n", "is not a store"},
                                                       {"#!/bin/sh\n", "is not a store"},
                                                       {line_for("p", "one"), "is not a store"},
                                                       {std::string(detail::max_store_bytes + 1, '\n'), "16 MiB"}};
  for (const auto& file : files) {
    Store early = Store::open(test::write_file(dir / "store", "")).value();
    const auto store = Store::open(test::write_file(dir / "store", file.first));
    REQUIRE_FALSE(store);
    CHECK(store.error().code() == ErrorCode::store);
    CHECK(contains(store.error().what(), file.second));
    CHECK_FALSE(early.put({{key_for("p"), "one"}}));
    CHECK((test::read_file(dir / "store") == file.first));
  }
  CHECK(contains(Store::open(dir.path()).error().what(), "is a directory"));
#ifndef _WIN32
  REQUIRE(::mkfifo((dir / "fifo").c_str(), 0600) == 0);
  CHECK(contains(Store::open(dir / "fifo").error().what(), "is not a regular file"));
#endif
}

TEST_CASE("store: a write that cannot be made says why") {
  const test::TempDir dir;
  Store store = Store::open(dir / "later/store").value();
  test::write_file(dir / "later", "a file");
  CHECK(contains(store.put({{key_for("p"), "one"}}).error().what(), "its directory cannot be made"));
  Store small = Store::open(dir / "store").value();
  CHECK(contains(small.put({{key_for("p"), std::string(detail::max_store_bytes, 'x')}}).error().what(), "is full"));
  CHECK_FALSE(detail::exists(dir / "store"));
}

TEST_CASE("store: a link stays a link, even one that leads nowhere yet") {
  NEEDS_LINKS();
  const test::TempDir dir;
  Store store = Store::open(test::make_link(dir / "link", dir / "real")).value();
  for (const char* name : {"one", "two"}) {
    store.put({{key_for("p"), name}}).value();
    CHECK(stored(dir / "real", key_for("p")) == name);
  }
  CHECK(detail::exists(dir / "real.lock"));
  CHECK_FALSE(detail::exists(dir / "link.lock"));
}

TEST_CASE("store: CULOAD_CACHE is read as typed, and the option goes before it") {
  const test::TempDir dir;
  detail::Host host;
  CHECK(detail::store_path("", host) == "");
  for (const std::string& typed : {dir / "my store", " \"" + dir / "my store" + "\"\r", std::string("~/my store"),
                                   std::string("'${HOME}/my store' # tuning")}) {
    host.environment = {{"CULOAD_CACHE", typed}, {"HOME", dir.path()}, {"USERPROFILE", dir.path()}};
    CHECK(detail::store_path("", host) == dir / "my store");
  }
  CHECK(detail::store_path(dir / "other", host) == dir / "other");
  CHECK(detail::is_absolute(detail::store_path("relative", host)));
  host.environment = {{"CULOAD_CACHE", " \"\" "}};
  CHECK(detail::store_path("", host) == "");
}

TEST_CASE("store: threads lose no entry") {
  const test::TempDir dir;
  check_writers(dir / "store", [&](const std::string& writer) { return write_entries(dir / "store", writer); });
}

// The test below runs this one in its child processes.
TEST_CASE("store writer" * doctest::skip()) {
  const test::Variables variables = test::own_environment();
  CHECK(write_entries(variables.at("TEST_STORE"), variables.at("TEST_WRITER")));
}

TEST_CASE("store: processes lose no entry") {
  const test::TempDir dir;
  check_writers(dir / "store", [&](const std::string& writer) {
    test::Variables variables = test::own_environment();
    variables["TEST_STORE"] = dir / "store";
    variables["TEST_WRITER"] = writer;
    return test::run_program("cuload-tests", {"--no-skip", "--test-case=store writer"}, variables).exit_code == 0;
  });
}

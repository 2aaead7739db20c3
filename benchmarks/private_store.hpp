// Keeps the benchmark away from the user's tuning store, and gives it an empty one of its own.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>

namespace bench {

/// Unsets a variable, and says so if it was set.
inline void ignore_variable(const char* name, const char* so_that) {
  if (!std::getenv(name)) return;
  std::fprintf(stderr, "%s is ignored, so that %s.\n", name, so_that);
#ifdef _WIN32
  _putenv_s(name, "");
#else
  unsetenv(name);
#endif
}

/// A stored choice would hide the time that a plan takes to create, and might be another build's.
inline void ignore_users_store() { ignore_variable("CULOAD_CACHE", "every plan is measured afresh"); }

/// A path in a new temporary directory, which is removed with all in it.
class PrivateStore {
 public:
  PrivateStore() {
    do {
      directory_ =
          std::filesystem::temp_directory_path() / ("cuload-bench-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(directory_));
  }
  PrivateStore(const PrivateStore&) = delete;
  PrivateStore& operator=(const PrivateStore&) = delete;
  ~PrivateStore() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }

  [[nodiscard]] std::string path() const { return (directory_ / "store").string(); }

 private:
  std::filesystem::path directory_;
};

}  // namespace bench

// Makes the threads of a process take turns at choosing and opening libraries.
#pragma once

#include <chrono>
#include <mutex>

namespace cuload { inline namespace v1 { namespace detail {

/// The first file opened takes its SONAME for the whole process, so a choice should still hold when it is opened.
/// The lock guards no data, and must never be waited on for good: the OS loader runs constructors under a lock of
/// its own, and one that calls `load` may be what the holder of this one is waiting for. A thread that gives up is
/// no worse off than beside a second copy of cuload.
class OpenLock {
 public:
  explicit OpenLock(std::chrono::milliseconds patience = std::chrono::seconds(2))
      // Thread sanitizers do not see a wait on the steady clock.
      : lock_(mutex(), std::chrono::system_clock::now() + patience) {}

  [[nodiscard]] bool held() const { return lock_.owns_lock(); }

 private:
  static std::recursive_timed_mutex& mutex() {
    static auto* const shared = new std::recursive_timed_mutex;  // static destructors may load
    return *shared;
  }

  std::unique_lock<std::recursive_timed_mutex> lock_;
};

}}}  // namespace cuload::v1::detail

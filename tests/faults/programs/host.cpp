// Replaces operator new, pthread_create and the clock, for host.hpp.
#include "host.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <new>

#include "../stack/world.hpp"

void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  ++host::outstanding;
  return std::malloc(bytes ? bytes : 1);
}

void* operator new(std::size_t bytes) {
  if (host::armed && fake::thread().depth == 0)
    if (const long index = host::allocations++; index >= host::first_refused && index <= host::last_refused) {
      host::refused = true;
      throw std::bad_alloc();
    }
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (memory) --host::outstanding;
  std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                              void* argument) noexcept {
  static const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  if (host::threads_left == 0) return EAGAIN;
  if (host::threads_left > 0) --host::threads_left;
  return real(thread, attributes, start, argument);
}

// The steady clock stands still. The tuner times a candidate again if the host was slow, and a story must make the
// same calls each time that it is told.
extern "C" int clock_gettime(clockid_t clock, timespec* out) noexcept {
  if (clock != CLOCK_MONOTONIC) return static_cast<int>(syscall(SYS_clock_gettime, clock, out));
  static const timespec start = [] {
    timespec now = {};
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return now;
  }();
  *out = start;
  return 0;
}

// The device under test, and the timing of work on it.
#pragma once

#include <cuload/cuload.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

/// A captured run of `calls` calls.
struct Replay {
  std::shared_ptr<CUgraphExec_st> graph;
  std::size_t calls = 0;
};

/// Every member throws on failure.
struct Gpu {
  cuload::Libraries libraries = cuload::load().value();
  cuload::Context context;

  /// An empty `store` means no tuning store, here and in `fresh_context`.
  explicit Gpu(const std::string& store = {});
  /// A Context on the same stream, with no handles, kernels or plans yet.
  [[nodiscard]] cuload::Context fresh_context(const std::string& store = {}) const;

  [[nodiscard]] const cuload::cudart::Table& cudart() const { return libraries.cudart(); }
  void check(cuload::cudart::Status status, const char* call) const;
  [[nodiscard]] std::size_t l2_bytes() const;
  void copy(void* to, const void* from, std::size_t bytes) const;

  /// The microseconds of each of `count` pieces of work. Nothing waits between them, so the device stays busy.
  std::vector<double> lap_times(std::size_t count, const std::function<void(std::size_t)>& enqueue);
  /// Captures enough of `enqueue(0)`, `enqueue(1)`, ... to hide a graph's launch, in a multiple of `period`.
  Replay capture(const std::function<void(std::size_t)>& enqueue, std::size_t period);
  void launch(const Replay& replay) const;
  /// The median microseconds of one call of each, over interleaved rounds.
  std::vector<double> time(const std::vector<Replay>& replays, int rounds);
};

}  // namespace bench

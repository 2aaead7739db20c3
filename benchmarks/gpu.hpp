// The device under test, and the timing of work on it.
#pragma once

#include <cuload/cuload.hpp>
#include <cuload/kernel.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rows.hpp"

namespace bench {

/// Long enough to hide the launch of a graph.
inline constexpr double timed_replay_us = 1000;

/// What a kernel calls an element, and the type of its arithmetic.
inline const char* cuda_type(Dtype dtype) {
  constexpr const char* names[] = {"cuload::half", "cuload::bfloat16", "float", "double"};
  return names[static_cast<std::size_t>(dtype)];
}
inline const char* cuda_math_type(Dtype dtype) { return dtype == Dtype::f64 ? "double" : "float"; }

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
  /// The same, from a set of libraries that has no cuDNN.
  [[nodiscard]] cuload::Context context_without_cudnn() const;
  /// One of the benchmark's own, compiled when it is first asked for.
  cuload::Kernel kernel(const char* source, const std::string& name, const std::vector<std::string>& flags = {});

  [[nodiscard]] const cuload::cudart::Table& cudart() const { return libraries.cudart(); }
  void check(cuload::cudart::Status status, const char* call) const;
  [[nodiscard]] std::size_t l2_bytes() const;
  void copy(void* to, const void* from, std::size_t bytes) const;
  void fill(void* to, int byte, std::size_t bytes) const;

  /// The microseconds of each of `count` pieces of work. Nothing waits between them, so the device stays busy.
  std::vector<double> lap_times(std::size_t count, const std::function<void(std::size_t)>& enqueue);
  /// Captures enough of `enqueue(0)`, `enqueue(1)`, ... to last about `replay_us`, in a multiple of `period`.
  Replay capture(const std::function<void(std::size_t)>& enqueue, std::size_t period, double replay_us);
  void launch(const Replay& replay) const;
  /// The median microseconds of one call of each, over interleaved rounds.
  std::vector<double> time(const std::vector<Replay>& replays, int rounds);

 private:
  std::map<std::string, cuload::Kernel> kernels_;
};

}  // namespace bench

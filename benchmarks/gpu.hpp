// The device under test, and the timing of work on it.
#pragma once

#include <cuload/cuload.hpp>
#include <cuload/kernel.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rotation.hpp"
#include "rows.hpp"

namespace bench {

/// What a kernel calls an element, and the type of its arithmetic.
inline const char* cuda_type(Dtype dtype) {
  constexpr const char* names[] = {"cuload::half", "cuload::bfloat16", "float", "float", "double"};
  return names[static_cast<std::size_t>(dtype)];
}
inline const char* cuda_math_type(Dtype dtype) { return dtype == Dtype::f64 ? "double" : "float"; }

/// A captured run: for each part of a Rotation, a graph of `calls` calls.
struct Replay {
  std::vector<std::shared_ptr<CUgraphExec_st>> graphs;
  std::size_t calls = 0;
};

/// Every member throws on failure.
struct Gpu {
  cuload::Libraries libraries = cuload::load().value();
  cuload::Context context = cuload::Context::create(libraries).value();

  /// A Context on the same stream, with no handles, kernels or plans yet. An empty `store` means no tuning store.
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
  /// Captures enough of `enqueue(0)`, `enqueue(1)`, ... that a launch lasts about `replay_us`.
  Replay capture(const std::function<void(std::size_t)>& enqueue, Rotation& rotation, double replay_us);
  /// Runs the part whose turn it is.
  void launch(const Replay& replay);
  /// The median microseconds of one call of each, over interleaved rounds.
  std::vector<double> time(const std::vector<Replay>& replays, int rounds);

 private:
  std::shared_ptr<CUgraphExec_st> graph_of(const std::function<void()>& enqueue);

  std::map<std::string, cuload::Kernel> kernels_;
  std::size_t launches_ = 0;
};

}  // namespace bench

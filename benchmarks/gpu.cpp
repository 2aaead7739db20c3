// Graph capture and interleaved timing with events.
#include "gpu.hpp"

#include <cuload/base/text.hpp>
#include <stdexcept>

#include "statistics.hpp"

namespace bench {

namespace rt = cuload::cudart;

cuload::Context Gpu::fresh_context(const std::string& store) const {
  cuload::ContextOptions options;
  if (!store.empty()) options.store = store;
  options.device = context.device().index;
  options.stream = context.stream();
  return cuload::Context::create(libraries, options).value();
}

cuload::Context Gpu::context_without_cudnn() const {
  cuload::Options wanted;
  wanted.cudnn.need = cuload::Need::optional;
  wanted.cudnn.version = {{1, 0}, {1, 0}};  // no cuDNN that cuload can use is this old
  const cuload::Libraries set = cuload::load(wanted).value();
  if (set.cudnn()) throw std::runtime_error("--without-cudnn could not keep cuDNN out of the set");
  cuload::ContextOptions options;
  options.device = context.device().index;
  options.stream = context.stream();
  return cuload::Context::create(set, options).value();
}

cuload::Kernel Gpu::kernel(const char* source, const std::string& name, const std::vector<std::string>& flags) {
  const std::string key = name + cuload::detail::join(flags, " ");
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  return kernels_.emplace(key, cuload::Kernel::compile(context, source, name, {flags}).value()).first->second;
}

void Gpu::check(rt::Status status, const char* call) const {
  if (status != rt::success)
    throw std::runtime_error(std::string(call) + ": " + cudart().cudaGetErrorString(status));
}

std::size_t Gpu::l2_bytes() const {
  int bytes = 0;
  check(cudart().cudaDeviceGetAttribute(&bytes, rt::dev_attr_l2_cache_size, context.device().index),
        "cudaDeviceGetAttribute");
  return static_cast<std::size_t>(bytes);
}

void Gpu::copy(void* to, const void* from, std::size_t bytes) const {
  check(cudart().cudaMemcpyAsync(to, from, bytes, rt::memcpy_device_to_device, context.stream()),
        "cudaMemcpyAsync");
}

void Gpu::fill(void* to, int byte, std::size_t bytes) const {
  check(cudart().cudaMemsetAsync(to, byte, bytes, context.stream()), "cudaMemsetAsync");
}

std::vector<double> Gpu::lap_times(std::size_t count, const std::function<void(std::size_t)>& enqueue) {
  std::vector<std::shared_ptr<CUevent_st>> events;
  for (std::size_t i = 0; i <= count; ++i) {
    rt::Event event = nullptr;
    check(cudart().cudaEventCreate(&event), "cudaEventCreate");
    events.emplace_back(event, cudart().cudaEventDestroy);
  }
  for (std::size_t i = 0; i <= count; ++i) {
    check(cudart().cudaEventRecord(events[i].get(), context.stream()), "cudaEventRecord");
    if (i < count) enqueue(i);
  }
  context.synchronize().value();
  std::vector<double> laps;
  for (std::size_t i = 0; i < count; ++i) {
    float ms = 0;
    check(cudart().cudaEventElapsedTime(&ms, events[i].get(), events[i + 1].get()), "cudaEventElapsedTime");
    laps.push_back(1000 * static_cast<double>(ms));
  }
  return laps;
}

Replay Gpu::capture(const std::function<void(std::size_t)>& enqueue, Rotation& rotation, double replay_us) {
  // The first of these also loads the kernels, which a capture may not.
  const std::vector<double> trials = lap_times(3, enqueue);
  Replay replay{{}, rotation.calls_per_part(*std::min_element(trials.begin(), trials.end()), replay_us)};
  for (std::size_t part = 0; part < rotation.parts(); ++part)
    replay.graphs.push_back(graph_of([&] {
      for (std::size_t i = 0; i < replay.calls; ++i) enqueue(part * replay.calls + i);
    }));
  return replay;
}

std::shared_ptr<CUgraphExec_st> Gpu::graph_of(const std::function<void()>& enqueue) {
  check(cudart().cudaStreamBeginCapture(context.stream(), rt::stream_capture_mode_thread_local),
        "cudaStreamBeginCapture");
  std::exception_ptr failure;
  try {
    enqueue();
  } catch (...) {
    failure = std::current_exception();  // the capture has to end, or every later row fails too
  }
  rt::Graph graph = nullptr;
  const rt::Status ended = cudart().cudaStreamEndCapture(context.stream(), &graph);
  const std::unique_ptr<CUgraph_st, decltype(rt::Table::cudaGraphDestroy)> owner(graph, cudart().cudaGraphDestroy);
  if (failure) std::rethrow_exception(failure);
  check(ended, "cudaStreamEndCapture");

  rt::GraphExec executable = nullptr;
  check(cudart().cudaGraphInstantiateWithFlags(&executable, graph, 0), "cudaGraphInstantiateWithFlags");
  return {executable, cudart().cudaGraphExecDestroy};
}

void Gpu::launch(const Replay& replay) {
  check(cudart().cudaGraphLaunch(replay.graphs[launches_++ % replay.graphs.size()].get(), context.stream()),
        "cudaGraphLaunch");
}

std::vector<double> Gpu::time(const std::vector<Replay>& replays, int rounds) {
  constexpr int warm_up_rounds = 1;
  // A graph's first launch uploads it, and the warm-up reaches only one part of each.
  for (const Replay& replay : replays)
    for (std::size_t part = 0; replay.graphs.size() > 1 && part < replay.graphs.size(); ++part)
      check(cudart().cudaGraphUpload(replay.graphs[part].get(), context.stream()), "cudaGraphUpload");
  const std::vector<std::size_t> turns = interleaved(replays.size(), warm_up_rounds + rounds);
  const std::vector<double> laps = lap_times(turns.size(), [&](std::size_t i) { launch(replays[turns[i]]); });
  std::vector<std::vector<double>> samples(replays.size());
  for (std::size_t i = warm_up_rounds * replays.size(); i < turns.size(); ++i)
    samples[turns[i]].push_back(laps[i] / static_cast<double>(replays[turns[i]].calls));
  std::vector<double> medians(samples.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

}  // namespace bench

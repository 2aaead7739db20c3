// A CUDA graph, made and launched through cuload's table for cudart.
#pragma once

#include <cuload/kernel.hpp>
#include <stdexcept>

namespace encoder {

/// The plans, kernels and buffers that it uses must outlive it.
class Graph {
 public:
  /// Records what `enqueue` puts on the stream, and runs none of it.
  template <class Enqueue>
  Graph(const cuload::cudart::Table& cudart, cuload::Stream stream, Enqueue enqueue)
      : cudart_(cudart), stream_(stream) {
    cuload::cudart::Graph recording = nullptr;
    check(cudart.cudaStreamBeginCapture(stream, cuload::cudart::stream_capture_mode_thread_local));
    try {
      enqueue();
    } catch (...) {
      if (cudart.cudaStreamEndCapture(stream, &recording) == cuload::cudart::success)
        cudart.cudaGraphDestroy(recording);
      throw;
    }
    check(cudart.cudaStreamEndCapture(stream, &recording));
    const auto status = cudart.cudaGraphInstantiateWithFlags(&graph_, recording, 0);
    cudart.cudaGraphDestroy(recording);
    check(status);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudart_.cudaGraphExecDestroy(graph_); }

  void launch() const { check(cudart_.cudaGraphLaunch(graph_, stream_)); }

 private:
  void check(cuload::cudart::Status status) const {
    if (status != cuload::cudart::success) throw std::runtime_error(cudart_.cudaGetErrorString(status));
  }

  const cuload::cudart::Table& cudart_;
  cuload::Stream stream_;
  cuload::cudart::GraphExec graph_ = nullptr;
};

}  // namespace encoder

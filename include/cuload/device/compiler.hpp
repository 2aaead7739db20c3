// Compiles kernels with NVRTC, several at a time, while the thread that asked for them times the vendor's
// candidates.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "../core/result.hpp"
#include "../core/text.hpp"
#include "../tables/nvrtc.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Machine code for a compute capability. For a GPU that is newer than this NVRTC, PTX for the driver to finish.
inline Result<std::string> compile_kernel(const nvrtc::Table& api, const std::string& source, int capability,
                                          std::atomic<bool>* cancel = nullptr) {
  const auto failure = [&](const char* call, nvrtc::Status status, const std::string& log) {
    return Error(
        ErrorCode::vendor_call,
        cat("cuload: ", call, " failed with ", api.nvrtcGetErrorString(status), log.empty() ? "" : ": ", log),
        Library::nvrtc, status);
  };
  constexpr int invalid_option = 5;
  for (bool native = api.has("nvrtcGetCUBIN");; native = false) {
    nvrtc::Program program = nullptr;
    if (const auto status = api.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr))
      return failure("nvrtcCreateProgram", status, "");
    // An NVRTC that lacks this call just runs to the end.
    if (cancel)
      api.nvrtcSetFlowCallback(
          program, [](void* flag, void*) { return static_cast<std::atomic<bool>*>(flag)->load() ? 1 : 0; }, cancel);
    const std::string architecture =
        native ? cat("-arch=sm_", capability) : cat("-arch=compute_", std::min(capability, 80));
    const char* options[] = {architecture.c_str(), "-std=c++17", "-w"};
    const nvrtc::Status compiled = api.nvrtcCompileProgram(program, static_cast<int>(std::size(options)), options);
    const auto& measure = compiled ? api.nvrtcGetProgramLogSize
                          : native ? api.nvrtcGetCUBINSize
                                   : api.nvrtcGetPTXSize;
    const auto& fetch = compiled ? api.nvrtcGetProgramLog : native ? api.nvrtcGetCUBIN : api.nvrtcGetPTX;
    std::size_t size = 0;
    nvrtc::Status fetched = measure(program, &size);
    std::string output(size, '\0');
    if (!fetched) fetched = fetch(program, output.data());
    api.nvrtcDestroyProgram(&program);
    if (compiled == invalid_option && native) continue;
    if (compiled) return failure("nvrtcCompileProgram", compiled, output.substr(0, output.find('\0')));
    if (fetched) return failure(native ? "nvrtcGetCUBIN" : "nvrtcGetPTX", fetched, "");
    return output;
  }
}

/// Compiled kernels by their source, kept for a Context's life up to a limit.
using KernelImages = std::map<std::string, Result<std::string>>;
inline constexpr std::size_t max_kernel_images = 512;

/// Lives while one plan is made. No thread outlives it, so none can be inside NVRTC when the process exits.
class Compiler {
 public:
  /// `api` is null where there is no NVRTC, and then nothing may be asked.
  Compiler(const nvrtc::Table* api, int capability, KernelImages& images)
      : api_(api), capability_(capability), images_(images) {
    for (auto entry = images.begin(); entry != images.end();)
      entry = !entry->second || images.size() > max_kernel_images ? images.erase(entry) : std::next(entry);
  }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      queue_.clear();
      cancel_ = true;
    }
    for (std::thread& worker : workers_) worker.join();
  }

  void start(const std::string& source) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (images_.count(source) || has_item(started_, source)) return;
    started_.push_back(source);
    queue_.push_back(source);
    if (busy_ >= std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) return;
    ++busy_;
    workers_.emplace_back([this] { work(); });
  }

  /// Whether `image` would return at once. Waits for that until `deadline`.
  bool ready(const std::string& source, std::chrono::steady_clock::time_point deadline) {
    std::unique_lock<std::mutex> lock(mutex_);
    return done_.wait_until(lock, deadline, [&] { return images_.count(source) != 0; });
  }

  Result<std::string> image(const std::string& source) {
    start(source);
    std::unique_lock<std::mutex> lock(mutex_);
    done_.wait(lock, [&] { return images_.count(source) != 0; });
    return images_.find(source)->second;
  }

 private:
  void work() {
    std::unique_lock<std::mutex> lock(mutex_);
    while (!queue_.empty()) {
      std::string source = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      Result<std::string> image = compile_kernel(*api_, source, capability_, &cancel_);
      lock.lock();
      images_.emplace(std::move(source), std::move(image));
      done_.notify_all();
    }
    --busy_;
  }

  const nvrtc::Table* api_;
  int capability_;
  KernelImages& images_;
  std::mutex mutex_;
  std::condition_variable done_;
  Strings started_;
  std::deque<std::string> queue_;
  std::vector<std::thread> workers_;
  unsigned busy_ = 0;
  std::atomic<bool> cancel_{false};
};

}}}  // namespace cuload::v1::detail

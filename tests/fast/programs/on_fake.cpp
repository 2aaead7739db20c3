// A program that calls cuDNN's forward convolutions on the fake GPU: cuload-test-fast-fake DIRECTORY STEP...
//
// Its steps are words, some with a number. It prints who served its calls, and what the fake complained of.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuload/base/text.hpp>
#include <cuload/cuload.hpp>
#include <thread>

#include "../../faults/stack/world.hpp"

namespace {

using namespace cuload;
using fake::Id;
using fake::world;
using Lock = std::lock_guard<std::recursive_mutex>;

constexpr int channels = 8, image = channels * 2 * 2;
constexpr std::size_t most_bytes = std::size_t{2} * 1024 * image;

template <class T>
T* as(Id id) {
  return reinterpret_cast<T*>(id);  // NOLINT(performance-no-int-to-ptr)
}

bool relu_loses_nan = false;

/// The fake's kernels compute nothing, so it has the tuner's trials worked out here.
void solve(const void* x, const void* w, void* y, const void* bias) {
  const auto bytes = static_cast<std::int64_t>(world().poisoned_bytes);
  const Layout images = Layout::channels_last(Type::f16, {bytes / 2 / image, channels, 2, 2});
  HostConvOptions options;
  if (bias) options.bias = {bias, Layout::packed(Type::f16, {channels})}, options.activation = Activation::relu;
  reference::conv({x, images}, {w, Layout::channels_last(Type::f16, {channels, channels, 1, 1})}, {y, images},
                  options)
      .value();
  if (relu_loses_nan && std::isnan(reference::read(Type::f16, y, 0))) reference::write(Type::f16, y, 0, 0);
}

class Caller {
 public:
  explicit Caller(const cudnn::Table& api) : api_(api) {
    fake::thread() = {fake::primary_context, fake::relaxed_mode};
    const Lock lock(world().mutex);
    stream = world().create("stream");
    for (Id* tensor : {&x, &w_, &y}) std::memset(as<void>(*tensor = world().allocate(most_bytes)), 0, most_bytes);
    api.cudnnCreate(&handle_);
    api.cudnnSetStream(handle_, as<CUstream_st>(stream));
    api.cudnnCreateTensorDescriptor(&images_);
    api.cudnnCreateFilterDescriptor(&filter_);
    api.cudnnCreateConvolutionDescriptor(&conv_);
    const int shape[] = {channels, channels, 1, 1}, zeros[] = {0, 0}, ones[] = {1, 1};
    api.cudnnSetFilterNdDescriptor(filter_, cudnn::data_half, cudnn::tensor_nhwc, 4, shape);
    api.cudnnSetConvolutionNdDescriptor(conv_, 2, zeros, ones, ones, cudnn::cross_correlation, cudnn::data_float);
    const int one_pixel[] = {1, channels, 1, 1}, steps[] = {channels, 1, 1, 1};
    api.cudnnCreateTensorDescriptor(&bias_);
    api.cudnnSetTensorNdDescriptor(bias_, cudnn::data_half, 4, one_pixel, steps);
    api.cudnnCreateActivationDescriptor(&relu_);
    api.cudnnSetActivationDescriptor(relu_, cudnn::activation_relu, cudnn::not_propagate_nan, 0);
    // From here on the fake complains of whatever would break another thread's capture.
    fake::thread().capture_mode = 0;
  }

  /// "vendor", "cuload", or a status.
  std::string call() {
    const int shape[] = {batch, channels, 2, 2}, strides[] = {image, 1, 2 * channels, channels};
    api_.cudnnSetTensorNdDescriptor(images_, cudnn::data_half, 4, shape, strides);
    const float one = 1, zero = 0;
    const double before = time();
    void *in = as<void>(x), *w = as<void>(w_), *out = as<void>(y), *scratch = workspace ? w : nullptr;
    const int status = fuses ? api_.cudnnConvolutionBiasActivationForward(
                                   handle_, &one, images_, in, filter_, w, conv_, algorithm, scratch, workspace,
                                   &zero, images_, out, bias_, w, relu_, images_, out)
                             : api_.cudnnConvolutionForward(handle_, &one, images_, in, filter_, w, conv_,
                                                            algorithm, scratch, workspace, &zero, images_, out);
    if (status != 0) return detail::cat(status);
    return time() == before                                          ? "nobody"
           : std::fabs(time() - before - world().legacy_time) < 0.01 ? "vendor"
                                                                     : "cuload";
  }

  /// Gives up after a minute.
  template <class Done>
  void call_until(Done done) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    for (; !done(call()); usleep(200))
      if (std::chrono::steady_clock::now() > limit)
        return static_cast<void>(std::puts("complaint=it never came to that"));
  }

  Id stream, x = 0, y = 0;
  int batch = 2, algorithm = 0;
  std::size_t workspace = 0;
  bool fuses = false;

 private:
  [[nodiscard]] double time() const {
    const Lock lock(world().mutex);
    const fake::Object& queue = world().find(stream, "stream");
    return (queue.capture ? world().find(queue.capture, "graph") : queue).time;
  }

  const cudnn::Table& api_;
  Id w_ = 0;
  cudnn::Handle handle_ = nullptr;
  cudnn::TensorDescriptor images_ = nullptr, bias_ = nullptr;
  cudnn::ActivationDescriptor relu_ = nullptr;
  cudnn::FilterDescriptor filter_ = nullptr;
  cudnn::ConvolutionDescriptor conv_ = nullptr;
};

std::atomic<int> compiling{0};
std::atomic<bool> holds_compiler{false};

int count_of(const char* call) {
  const Lock lock(world().mutex);
  return world().counts[call];
}

bool is_taken(const std::string& server) { return server == "cuload"; }

void say(const char* key, const std::string& value) { std::printf("%s=%s\n", key, value.c_str()); }

void call_in_threads(const cudnn::Table& api, int count) {
  std::vector<std::thread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i)
    threads.emplace_back([&api, i] {
      Caller own(api);
      own.batch = 1 + i % 2;
      own.call_until(is_taken);
      say("call", own.call());
    });
  for (std::thread& thread : threads) thread.join();
}

void call_in_child(Caller& caller) {
  std::fflush(stdout);
  world().mutex.lock();
  const pid_t child = fork();
  if (child == 0) {
    new (&world().mutex) std::recursive_mutex;
    say("child", caller.call());
    std::exit(0);
  }
  world().mutex.unlock();
  int status = -1;
  waitpid(child, &status, 0);
  say("child status", detail::cat(status));
}

/// The steps that change the fake GPU.
bool change_world(const std::string& step, int number, Caller& caller) {
  const Lock lock(world().mutex);
  if (step == "vendor-time")
    world().legacy_time = number;
  else if (step == "vendor-writes")
    world().legacy_writes = static_cast<std::uint16_t>(number);
  else if (step == "fuse")
    caller.fuses = true, relu_loses_nan = number != 0;
  else if (step == "crowded")
    world().is_crowded = number != 0;
  else if (step == "capture")
    world().find(caller.stream, "stream").capture = number ? world().create("graph") : 0;
  else if (step == "context")
    fake::thread().context = number ? fake::primary_context : fake::foreign_context;
  else if (detail::starts_with(step, "fail:"))
    world().fault = {step.substr(5), world().counts[step.substr(5)] + number, fake::Fault::that_call_onwards};
  else
    return false;
  return true;
}

void take_step(const std::string& step, int number, const cudnn::Table& api, std::unique_ptr<Caller>& caller) {
  if (step == "call") {
    for (int i = 0; i < std::max(number, 1); ++i) say("call", caller->call());
  } else if (step == "until-taken") {
    caller->call_until(is_taken);
  } else if (step == "until-compiling") {
    caller->call_until([](const std::string&) { return compiling > 0; });
  } else if (step == "until-timed") {
    caller->call_until([&](const std::string&) { return count_of("cuEventElapsedTime") > number; });
  } else if (step == "batches") {
    for (caller->batch = 1; caller->batch <= number; ++caller->batch) say("call", caller->call());
  } else if (detail::starts_with(step, "count:")) {
    say("count", detail::cat(count_of(step.substr(6).c_str())));
  } else if (step == "hold-compiler") {
    holds_compiler = number != 0;
  } else if (step == "algorithm" || step == "batch") {
    (step == "batch" ? caller->batch : caller->algorithm) = number;
  } else if (step == "workspace") {
    caller->workspace = static_cast<std::size_t>(number);
  } else if (step == "shift-x") {
    caller->x = number ? caller->x + static_cast<Id>(number) : 0;
  } else if (step == "threads") {
    call_in_threads(api, number);
  } else if (step == "fork") {
    call_in_child(*caller);
  } else if (step == "reset") {
    (Lock(world().mutex), world().reset());
    caller = std::make_unique<Caller>(api);
  } else if (!change_world(step, number, *caller)) {
    say("complaint", "no such step: " + step);
  }
}

}  // namespace

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  if (count < 2) return 2;
  world().cuda = {13, 0};
  world().cudnn = {9, 19, 0};
  world().solve = solve;
  world().armed = true;
  world().while_compiling = [] {
    ++compiling;
    // A held compiler lets go by itself, so that the exit has something to wait for.
    for (int i = 0; i < 500 && holds_compiler; ++i) usleep(1000);
    --compiling;
  };
  // It runs after all of cuload's handlers.
  static_cast<void>(std::atexit([] {
    const Lock lock(world().mutex);
    for (const std::string& complaint : world().complaints) say("complaint", complaint);
    say("compilations", detail::cat(world().counts["nvrtcCompileProgram"]));
    say("compiling at exit", detail::cat(compiling.load()));
  }));
  // A resident driver is taken before any that this machine has.
  if (!dlopen(detail::cat(words[1], "/libcuda.so.1").c_str(), RTLD_NOW)) return std::puts(dlerror()), 2;
  const cudnn::Table& api = load().value().cudnn().value();
  auto caller = std::make_unique<Caller>(api);
  for (int i = 2; i < count; ++i) {
    const detail::Strings parts = detail::split(words[i], "=");
    take_step(parts[0], parts.size() > 1 ? std::stoi(parts[1]) : 0, api, caller);
  }
}

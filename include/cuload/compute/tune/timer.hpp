// Times a candidate on the device, without the host's launch overhead and without a graph.
//
// Capturing a stream can crash another thread that waits for the device. So a kernel holds the stream for a while,
// and the host enqueues the calls behind it. It lets go by itself, so a call that blocks cannot hang the device.
#pragma once

#include <chrono>
#include <functional>

#include "../../runtime/jit/jit.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr const char* hold_stream_ptx = R"(.version 6.0
.target sm_35
.address_size 64
.visible .entry cuload_hold_stream(.param .u64 nanoseconds) {
.reg .pred %early; .reg .u64 %now, %end;
ld.param.u64 %end, [nanoseconds]; mov.u64 %now, %globaltimer; add.u64 %end, %end, %now;
again: mov.u64 %now, %globaltimer; setp.lt.u64 %early, %now, %end; @%early bra again;
ret;
}
)";

/// Some calls of one candidate, which can be timed again and again.
struct TimedCalls {
  std::function<Result<void>(std::int64_t index)> enqueue;
  std::int64_t count = 1;
  /// Those that go first and are not timed, so that the device is busy when the clock starts.
  std::int64_t warm_up = 1;
  /// What the host took to enqueue one, when they were last timed.
  double host_us = 15;
  /// Whether to look for other work on the GPU, just before the calls and just after, and whether there was some.
  bool watches_gpu = false, was_disturbed = false;
};

class Timer {
 public:
  explicit Timer(Jit& jit) : jit_(jit), device_(*jit.device) {
    for (Owned<cudart::Event>& mark : marks_)
      mark = Owned<cudart::Event>(device_.api.cuEventDestroy_v2, &device_.lost());
  }

  /// Why timings in this process would say nothing of a plan's speed, or nothing.
  std::string obstacle() {
    // Nsight Systems, Nsight Compute and compute-sanitizer set these. They may leave some kernels alone.
    for (const char* variable :
         {"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR", "NV_SANITIZER_INJECTION_PORT_BASE"})
      if (!device_.set.process().variable(variable).value_or("").empty()) return "a profiler is attached";
    // The driver's cache may still hold the timer's code, but not that of every candidate.
    if (device_.set.process().variable("CUDA_DISABLE_PTX_JIT") == "1") return "the timer cannot run without PTX";
    if (const auto ok = prepare(); !ok) {
      jit_.device->transient_failures().note(ok.error());
      return "the timer cannot run: " + reason_of(ok.error());
    }
    // The host may be late by chance, but not three times and ever more.
    for (const int hold_us : {200, 2000, 20000}) {
      const Clock::time_point begun = Clock::now();
      if (const auto ok = hold_stream(hold_us); !ok) jit_.device->transient_failures().note(ok.error());
      if (Clock::now() - begun < std::chrono::microseconds(hold_us * 9 / 10)) return {};
    }
    return "each launch waits for its kernel, as with CUDA_LAUNCH_BLOCKING";
  }

  /// Microseconds a call, on the side stream.
  Result<double> time(TimedCalls& calls) {
    const TimeSheet::Entry entry(jit_.time_sheet, Activity::timing);
    if (const auto ok = prepare(); !ok) return ok.error();
    const auto all = static_cast<double>(calls.count + calls.warm_up);
    for (int attempts_left = 2;; --attempts_left) {
      const double hold_us = std::min((calls.watches_gpu ? 40 : 20) + 1.25 * all * calls.host_us, 5000.0);
      auto device_us = time_once(calls, hold_us);
      if (!device_us) return device_us;
      // If the host was late, the device may have waited for it.
      const bool kept_ahead = all * calls.host_us < hold_us + (all - 1) * *device_us / 4;
      if (kept_ahead || attempts_left == 0) return device_us;
    }
  }

 private:
  /// The events of one timing, in their order.
  enum Mark : std::size_t { before_probe, after_probe, start, stop, after_last_probe, mark_count };
  static constexpr double probe_us = 40;

  Result<void> prepare() {
    const auto create = [&](cudart::Event* out) { return device_.api.cuEventCreate(out, 0); };
    for (Owned<cudart::Event>& mark : marks_)
      if (!mark.get())
        if (auto ok = device_.check("cuEventCreate", mark.acquire(create)); !ok) return ok;
    if (hold_) return {};
    const auto loaded = jit_.load({hold_stream_ptx, "cuload_hold_stream", "", {}, {}, true});
    if (!loaded) return loaded.error();
    hold_ = *loaded;
    return {};
  }

  Result<void> hold_stream(double hold_us, unsigned blocks = 1, unsigned threads = 1) {
    auto nanoseconds = static_cast<std::uint64_t>(1000 * hold_us);
    void* arguments[] = {&nanoseconds};
    return hold_->launch({{blocks, 1, 1}, {threads, 1, 1}}, arguments, device_.side_stream());
  }

  Result<void> record(Mark mark) {
    return device_.check("cuEventRecord", device_.api.cuEventRecord(marks_[mark].get(), device_.side_stream()));
  }

  /// Fills every multiprocessor with threads that wait. If other work holds a place on any of them, one block must
  /// follow the others, and the whole takes up to twice as long.
  Result<void> probe(Mark after) {
    constexpr unsigned threads = 512;
    const auto blocks =
        static_cast<unsigned>(device_.gpu.multiprocessors * (device_.gpu.resident_threads / threads));
    const auto ok = hold_stream(probe_us, blocks, threads);
    return ok ? record(after) : ok;
  }

  Result<double> microseconds(Mark from, Mark to) {
    float milliseconds = 0;
    if (const auto status = device_.api.cuEventElapsedTime(&milliseconds, marks_[from].get(), marks_[to].get()))
      return driver_error(device_.api, "cuEventElapsedTime", status);
    return 1000.0 * static_cast<double>(milliseconds);
  }

  Result<void> enqueue(TimedCalls& calls, double hold_us) {
    if (auto ok = hold_stream(hold_us); !ok) return ok;
    if (calls.watches_gpu) {
      if (auto ok = record(before_probe); !ok) return ok;
      if (auto ok = probe(after_probe); !ok) return ok;
    }
    const Clock::time_point begun = Clock::now();
    for (std::int64_t i = -calls.warm_up; i < calls.count; ++i) {
      if (auto ok = i == 0 ? record(start) : Result<void>(); !ok) return ok;
      if (auto ok = calls.enqueue(next_index_++); !ok) return ok;
    }
    auto ok = record(stop);
    calls.host_us = std::chrono::duration<double, std::micro>(Clock::now() - begun).count() /
                    static_cast<double>(calls.count + calls.warm_up);
    return ok && calls.watches_gpu ? probe(after_last_probe) : ok;
  }

  Result<double> time_once(TimedCalls& calls, double hold_us) {
    const Result<void> enqueued = enqueue(calls, hold_us), finished = device_.synchronize(device_.side_stream());
    if (!enqueued || !finished) return enqueued ? finished.error() : enqueued.error();
    const auto was_slow = [&](Mark from, Mark to) {
      const auto taken = microseconds(from, to);
      return !taken || *taken > 1.5 * probe_us;
    };
    calls.was_disturbed =
        calls.watches_gpu && (was_slow(before_probe, after_probe) || was_slow(stop, after_last_probe));
    const auto all = microseconds(start, stop);
    return all ? *all / static_cast<double>(calls.count) : all;
  }

  Jit& jit_;
  const Device& device_;
  Owned<cudart::Event> marks_[mark_count];
  ModulePtr hold_;
  /// It runs on from one timing to the next, so that the copies of a cold operand keep taking turns.
  std::int64_t next_index_ = 0;
};

}}}  // namespace cuload::v1::detail

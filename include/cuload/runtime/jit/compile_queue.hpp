// Compiles several kernels at a time, while the thread that asked for them times other candidates.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "compiler.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Returns false if `action` threw.
template <class Action>
bool completes(Action action) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    action();
  } catch (const std::exception&) {
    return false;
  }
#else
  action();
#endif
  return true;
}

/// The threads that work beside a program which does not wait for them, and which may exit at any time.
struct Background {
  std::atomic<bool> is_stopped{false};
  std::atomic<int> threads{0};
};

/// No thread outlives it, so once a plan is made none can be inside NVRTC when the process exits.
///
/// Where no thread can start, or one runs out of memory, the thread that needs the kernel compiles it.
class CompileQueue {
 public:
  /// `compiler` is null where there is no NVRTC, and then nothing may be asked. In a `background`, it leaves the
  /// processors to the program, and writes each kernel to the disk at once, so that a short run makes progress.
  explicit CompileQueue(Compiler* compiler, Background* background = nullptr)
      : compiler_(compiler), background_(background) {}
  CompileQueue(const CompileQueue&) = delete;
  CompileQueue& operator=(const CompileQueue&) = delete;
  ~CompileQueue() {
    {
      std::unique_lock<std::mutex> lock(mutex_);
      waiting_.clear();
      cancel_ = true;
      done_.wait(lock, [&] { return busy_ == 0; });
    }
    for (std::thread& worker : workers_) worker.join();
  }

  void start(const KernelSource& source) { job_for(source); }

  /// Whether this plan has asked for it, or an earlier one of the Context used it.
  bool is_familiar(const KernelSource& source) {
    const std::string key = source.key();
    return jobs_.count(key) || compiler_->was_used(key);
  }

  bool is_at_hand(const KernelSource& source) { return is_familiar(source) || compiler_->find(source); }

  /// For a plan that met no failure.
  void make_familiar() {
    const std::lock_guard<std::mutex> lock(mutex_);
    for (const auto& [key, job] : jobs_)
      if (job.result && *job.result) compiler_->note_used(key);
  }

  /// Whether `finish` should be called: it would return at once, or it has the work to do itself and there is time
  /// for that. Waits until `deadline`.
  bool ready(const KernelSource& source, std::chrono::steady_clock::time_point deadline) {
    const Job& job = job_for(source);
    std::unique_lock<std::mutex> lock(mutex_);
    done_.wait_until(lock, deadline, [&] { return job.result || busy_ == 0; });
    return job.result || (busy_ == 0 && std::chrono::steady_clock::now() < deadline);
  }

  /// How many compilations its threads have ended.
  [[nodiscard]] std::size_t finished() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return finished_;
  }

  /// Waits until `finished` is above `count`. False if `deadline` has come first, or no thread is at work.
  bool wait_for_more_than(std::size_t count, std::chrono::steady_clock::time_point deadline) {
    std::unique_lock<std::mutex> lock(mutex_);
    done_.wait_until(lock, deadline, [&] { return finished_ > count || busy_ == 0; });
    return finished_ > count;
  }

  [[nodiscard]] bool is_idle() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return busy_ == 0;
  }

  Result<CompiledPtr> finish(const KernelSource& source) {
    Job& job = job_for(source);
    std::unique_lock<std::mutex> lock(mutex_);
    // One that is needed now goes ahead of those that may never be.
    if (const auto place = std::find(waiting_.begin(), waiting_.end(), &job); place != waiting_.end())
      std::rotate(waiting_.begin(), place, place + 1);
    done_.wait(lock, [&] { return job.result || busy_ == 0; });
    if (job.result) return *job.result;
    waiting_.erase(std::remove(waiting_.begin(), waiting_.end(), &job), waiting_.end());
    return job.result.emplace(compiler_->compile(source));
  }

 private:
  struct Job {
    KernelSource source;
    std::optional<Result<CompiledPtr>> result = {};
  };

  Job& job_for(const KernelSource& source) {
    const auto [entry, fresh] = jobs_.insert({source.key(), {source}});
    Job& job = entry->second;
    if (!fresh) return job;
    if (CompiledPtr cached = compiler_->find(source)) {
      job.result.emplace(std::move(cached));
      return job;
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    waiting_.push_back(&job);
    if (busy_ < most_threads() && completes([&] { start_worker(); })) ++busy_;
    return job;
  }

  /// Where there are cores to spare, one is left to the owner, whose timings suffer when it is held up.
  [[nodiscard]] unsigned most_threads() const {
    const unsigned cores = std::thread::hardware_concurrency();
    return std::clamp(background_ ? cores / 4 : cores > 4 ? cores - 1 : cores, 1U, 16U);
  }

  /// In the background the process may exit before anybody could join it.
  void start_worker() {
    if (background_)
      std::thread([this] { work(); }).detach();
    else
      workers_.emplace_back([this] { work(); });
  }

  void work() {
    if (background_) {
      ++background_->threads;
      os::lower_thread_priority();
    }
    std::atomic<bool>& cancel = background_ ? background_->is_stopped : cancel_;
    std::unique_lock<std::mutex> lock(mutex_);
    while (!waiting_.empty() && !cancel) {
      Job& job = *waiting_.front();
      waiting_.pop_front();
      lock.unlock();
      completes([&] {
        Result<CompiledPtr> result = compiler_->compile(job.source, &cancel);
        if (result && background_) compiler_->keep_on_disk(job.source, **result);
        const std::lock_guard<std::mutex> held(mutex_);
        job.result.emplace(std::move(result));
        ++finished_;
        done_.notify_all();
      });
      lock.lock();
    }
    --busy_;
    if (background_) --background_->threads;
    done_.notify_all();
  }

  Compiler* compiler_;
  Background* background_;
  /// Only the owner's thread adds to it. The mutex guards the results, and all below it.
  std::map<std::string, Job> jobs_;
  std::mutex mutex_;
  std::condition_variable done_;
  std::deque<Job*> waiting_;
  std::vector<std::thread> workers_;
  unsigned busy_ = 0;
  std::size_t finished_ = 0;
  std::atomic<bool> cancel_{false};
};

}}}  // namespace cuload::v1::detail

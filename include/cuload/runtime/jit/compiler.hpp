// Gets the code of a kernel: from the caches, or else from NVRTC.
#pragma once

#include <chrono>
#include <set>

#include "compile.hpp"
#include "disk_cache.hpp"
#include "memory_cache.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// `compile` and `keep_on_disk` may be called from several threads at once. The rest is for the thread that owns
/// it.
class Compiler {
 public:
  Compiler(const nvrtc::Table& api, const Version& version, const Architecture& gpu, DiskCache disk = DiskCache())
      : api_(api),
        gpu_(gpu),
        prefix_(cat("nvrtc ", version, gpu.as_ptx ? " compute_" : " sm_", gpu.capability, " ", kernel_files_digest,
                    " ")),
        disk_(std::move(disk)) {}

  /// Null if it has to be compiled.
  CompiledPtr find(const KernelSource& source) {
    if (!source.is_cacheable) return nullptr;
    const std::string key = prefix_ + source.key();
    if (CompiledPtr known = MemoryCache::of_process().find(key)) return known;
    auto kept = disk_.find(key);
    if (!kept) return nullptr;
    CompiledPtr kernel = std::make_shared<const CompiledKernel>(std::move(*kept));
    MemoryCache::of_process().put(key, kernel);
    return kernel;
  }

  Result<CompiledPtr> compile(const KernelSource& source, std::atomic<bool>* cancel = nullptr) {
    ++compilations_;
    const auto begun = std::chrono::steady_clock::now();
    auto compiled = compile_kernel(api_, source, gpu_, cancel);
    nanoseconds_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - begun).count();
    if (!compiled) return compiled.error();
    CompiledPtr kernel = std::make_shared<const CompiledKernel>(std::move(*compiled));
    if (source.is_cacheable) MemoryCache::of_process().put(prefix_ + source.key(), kernel);
    return kernel;
  }

  /// Only what a plan has chosen, or a user has asked for, is worth the disk. Returns why it was not kept, or
  /// nothing.
  std::string keep_on_disk(const KernelSource& source, const CompiledKernel& kernel) {
    if (!source.is_cacheable || !disk_.exists()) return {};
    const std::string key = prefix_ + source.key();
    const std::lock_guard<std::mutex> lock(writing_);
    return disk_.find(key) ? "" : disk_.put(key, kernel);
  }

  /// Notes a kernel that a finished plan had at hand. Unlike the caches, this does not show what failed plans or
  /// other Contexts did.
  void note_used(const std::string& key) {
    constexpr std::size_t most = 4096;
    if (used_.size() >= most) used_.clear();
    used_.insert(key);
  }
  [[nodiscard]] bool was_used(const std::string& key) const { return used_.count(key) != 0; }

  /// How often NVRTC has been started.
  [[nodiscard]] std::size_t compilations() const { return compilations_; }
  /// How long it has run, summed over the threads.
  [[nodiscard]] std::chrono::nanoseconds time_in_nvrtc() const { return std::chrono::nanoseconds(nanoseconds_); }

 private:
  const nvrtc::Table& api_;
  Architecture gpu_;
  std::string prefix_;
  DiskCache disk_;
  std::mutex writing_;
  std::set<std::string> used_;
  std::atomic<std::size_t> compilations_{0};
  std::atomic<std::int64_t> nanoseconds_{0};
};

}}}  // namespace cuload::v1::detail

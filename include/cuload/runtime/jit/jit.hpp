// From source to a loaded kernel, for one device. Users' kernels and cuload's own both take this way.
#pragma once

#include "compile_queue.hpp"
#include "module.hpp"
#include "time_sheet.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// All but the destructor need a SetupScope.
class Jit {
 public:
  /// With `as_ptx`, `capability` may name an older GPU than the device, whose code the driver then runs.
  Jit(std::shared_ptr<Device> on, DiskCache disk, bool as_ptx = false, int capability = 0)
      : device(std::move(on)), disk_(std::move(disk)), as_ptx_(as_ptx), capability_(capability) {}
  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit() {
    if (Exit::begun() || modules_.empty()) return;
    const Device::SetupScope scope(*device);
    // The driver does not promise to wait before it unloads a kernel.
    if (scope) device->drain();
    modules_.clear();
  }

  /// Opens NVRTC at the first call. The error says how to get it.
  Result<Compiler*> compiler() {
    if (compiler_) return &*compiler_;
    const auto api = device->set.nvrtc();
    if (!api) return api.error();
    const Architecture gpu = {capability_ ? capability_ : device->gpu.capability, as_ptx_};
    return &compiler_.emplace(*api, device->set.info(Library::nvrtc)->version, gpu, disk_);
  }
  Compiler* compiler_or_null() {
    const auto found = compiler();
    return found ? *found : nullptr;
  }

  /// Opens NVRTC, and with `uses_cudnn` cuDNN.
  Target target(bool uses_cudnn = true) {
    Toolchain tools = {{}, !as_ptx_, device->api.has("cuTensorMapEncodeTiled")};
    if (device->set.nvrtc()) tools.nvrtc = device->set.info(Library::nvrtc)->version;
    if (uses_cudnn) {
      const auto cudnn = device->set.cudnn();
      tools.cudnn = cudnn && cudnn->has("cudnnBackendExecute");
    }
    GpuFacts gpu = device->gpu;
    if (capability_) gpu.capability = capability_;
    return {gpu, tools};
  }

  /// Kernels stay loaded for the next plan that needs them. `queue` may have begun to compile this one.
  Result<ModulePtr> load(const KernelSource& source, CompileQueue* queue = nullptr) {
    const std::string key = source.key();
    if (const auto known = modules_.find(key); known != modules_.end() && source.is_cacheable) return known->second;
    const auto loaded = load_as(source.is_cacheable ? key : cat(++uncached_), source, queue);
    if (!loaded) return loaded.error();
    return loaded->front();
  }

  /// Like `load`, but null in place of a wait for NVRTC.
  Result<ModulePtr> load_if_compiled(const KernelSource& source) {
    if (const auto known = modules_.find(source.key()); known != modules_.end()) return known->second;
    Compiler* nvrtc = source.is_ptx ? nullptr : compiler_or_null();
    return nvrtc && !nvrtc->find(source) ? ModulePtr() : load(source);
  }

  /// One for each of the source's entries. They share variables with each other, and with nothing loaded before.
  Result<std::vector<ModulePtr>> load_afresh(const KernelSource& source) {
    return load_as(cat(++uncached_), source, nullptr);
  }

  /// Returns why the kernel was not kept, or nothing.
  std::string keep_on_disk(const KernelSource& source) {
    const CompiledPtr kernel = source.is_ptx || !disk_.exists() || !compiler_ ? nullptr : compiler_->find(source);
    return kernel ? compiler_->keep_on_disk(source, *kernel) : "";
  }

  const std::shared_ptr<Device> device;
  TimeSheet time_sheet;

 private:
  static constexpr std::size_t most_unused = 256;

  Result<CompiledPtr> code_of(const KernelSource& source, CompileQueue* queue) {
    if (source.is_ptx) return std::make_shared<const CompiledKernel>(CompiledKernel{source.text, source.entry});
    if (queue) return queue->finish(source);
    const auto nvrtc = compiler();
    if (!nvrtc) return nvrtc.error();
    if (CompiledPtr cached = (*nvrtc)->find(source)) return cached;
    return (*nvrtc)->compile(source);
  }

  Result<std::vector<ModulePtr>> load_as(const std::string& key, const KernelSource& source, CompileQueue* queue) {
    const auto kernel = time_sheet.book(Activity::waiting_for_nvrtc, [&] { return code_of(source, queue); });
    if (!kernel) return kernel.error();
    const TimeSheet::Entry entry(time_sheet, Activity::loading_kernels);
    if (modules_.size() >= next_sweep_) unload_unused();
    auto loaded = Module::load(*device, **kernel);
    if (loaded) modules_.emplace(key, loaded->front());
    return loaded;
  }

  void unload_unused() {
    if (!device->drain()) return;
    for (auto entry = modules_.begin(); entry != modules_.end();)
      entry = entry->second.use_count() == 1 ? modules_.erase(entry) : std::next(entry);
    next_sweep_ = modules_.size() + most_unused;
  }

  DiskCache disk_;
  bool as_ptx_;
  int capability_;
  std::optional<Compiler> compiler_;
  std::map<std::string, ModulePtr> modules_;
  std::size_t next_sweep_ = most_unused, uncached_ = 0;
};

}}}  // namespace cuload::v1::detail

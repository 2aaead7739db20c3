// One GPU as the fast path sees it: its context, stream, memory and the vendor's handles.
//
// All of it goes through the driver's API. That works beside a static cudart, and leaves the host's "last error"
// alone.
#pragma once

#include <cstdlib>
#include <limits>
#include <map>

#include "../loader/devices.hpp"
#include "../problem/program.hpp"
#include "compiler.hpp"
#include "context.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Whether the process has begun to run its static destructors. The vendor's libraries may be half gone by then,
/// and cuDNN has crashed on being called, so from then on cuload leaves what it holds to the operating system.
class Exit {
 public:
  static bool begun() { return flag().load(std::memory_order_relaxed); }

  /// Call after a library may have made statics of its own. Handlers run in reverse, so this one precedes theirs.
  static void watch() {
    static std::atomic<int> registered{0};
    if (registered.load() < 64 && registered++ < 64) static_cast<void>(std::atexit([] { flag() = true; }));
  }

 private:
  static std::atomic<bool>& flag() {
    static std::atomic<bool> value{false};
    return value;
  }
};

/// Owns something of the vendor's, and releases it with the call that it was given.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  template <class Release>
  explicit Owned(const Release& release)
      : release_(&release),
        call_([](const void* slot, Handle handle) { (*static_cast<const Release*>(slot))(handle); }) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(release_, other.release_);
    std::swap(call_, other.call_);
    return *this;
  }
  ~Owned() {
    if (handle_ && !Exit::begun()) call_(release_, handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  Handle* receive() { return &handle_; }

 private:
  Handle handle_ = {};
  const void* release_ = nullptr;  // a slot of a table, which is never destroyed
  void (*call_)(const void*, Handle) = nullptr;
};

inline driver::Address address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline void* pointer_to(driver::Address address) {
  return reinterpret_cast<void*>(static_cast<std::uintptr_t>(address));  // NOLINT(performance-no-int-to-ptr)
}

class Store;

class Device {
 public:
  /// Makes the device current for a while, and then puts back exactly what was current before.
  class Scope {
   public:
    explicit Scope(const Device& device) : api_(device.api) {
      api_.cuCtxGetCurrent(&before_);
      switched_ = before_ != device.context_;
      if (switched_) api_.cuCtxSetCurrent(device.context_);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (switched_) api_.cuCtxSetCurrent(before_);
    }

   private:
    const driver::Table& api_;
    driver::ContextHandle before_ = nullptr;
    bool switched_;
  };

  /// A Scope for set-up and clean-up. Loading a module or making a handle would otherwise break a capture that is
  /// under way, even one on another thread.
  class SetupScope {
   public:
    explicit SetupScope(const Device& device) : api_(device.api), scope_(device) {
      api_.cuThreadExchangeStreamCaptureMode(&mode_);
    }
    SetupScope(const SetupScope&) = delete;
    SetupScope& operator=(const SetupScope&) = delete;
    ~SetupScope() { api_.cuThreadExchangeStreamCaptureMode(&mode_); }

   private:
    const driver::Table& api_;
    Scope scope_;
    cudart::CaptureMode mode_ = cudart::stream_capture_mode_relaxed;
  };

  static Result<std::shared_ptr<Device>> open(LoadedSet& set, const ContextOptions& options) {
    const auto api = start_driver(set);
    if (!api) return api.error();
    if (set.release().cuda.major < 11)
      return unsupported(cat("the fast path needs CUDA 11 or later, and the set is CUDA ", set.cuda_version()));
    std::shared_ptr<Device> device(new Device(set, *api, options));
    if (const auto ok = device->attach(); !ok) return ok.error();
    Exit::watch();
    return device;
  }

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    if (Exit::begun() || !context_) return;
    const SetupScope scope(*this);
    hand_back();
    followed_.clear();
    modules.clear();
    cudnn_handle = {};
    lt_handle = {};
    own_stream_ = {};
    side_stream_ = {};
  }

  [[nodiscard]] Result<void> check(const char* call, driver::Status status) const {
    if (status == driver::success) return {};
    return driver_error(api, call, status);
  }

  [[nodiscard]] Stream stream() const { return options.stream.value_or(own_stream_.get()); }
  /// For trial runs. It does not wait for the default stream, so it can be captured while the program works on.
  [[nodiscard]] Stream side_stream() const { return side_stream_.get(); }

  /// Needs a Scope, like the members below.
  [[nodiscard]] bool capturing(Stream on) const {
    cudart::CaptureStatus status;
    // The query itself fails for the default stream while another stream is being captured.
    return api.cuStreamIsCapturing(on, &status) != driver::success || status != cudart::stream_capture_status_none;
  }

  Result<void> synchronize(Stream on) const { return check("cuStreamSynchronize", api.cuStreamSynchronize(on)); }

  /// How many more bytes the memory limit allows.
  [[nodiscard]] std::int64_t room() {
    hand_back();
    constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
    return static_cast<std::int64_t>(std::min<std::uint64_t>(options.memory_limit - held_, most));
  }

  Result<void*> allocate(std::size_t bytes) {
    hand_back();
    if (options.memory_limit != SIZE_MAX && bytes > options.memory_limit - held_)
      return Error(ErrorCode::out_of_memory, cat("cuload: ", bytes, " more bytes would pass the memory_limit of ",
                                                 options.memory_limit, ", of which ", held_, " are held."));
    auto pointer = options.allocator.allocate ? from_caller(bytes) : from_driver(bytes);
    if (pointer) held_ += bytes;
    return pointer;
  }

  void release(void* pointer, std::size_t bytes) {
    if (options.allocator.release) {
      leaving_.emplace_back(pointer, bytes);
      return hand_back();
    }
    api.cuMemFree_v2(address_of(pointer));  // waits for the device by itself
    held_ -= bytes;
  }

  /// Notes that the work so far on another stream uses this device's memory. An event marks the place, because the
  /// stream may be gone by the time that the memory is released. Needs no Scope.
  Result<void> follow(Stream other) {
    if (!options.allocator.release || other == stream()) return {};
    const Scope scope(*this);
    if (capturing(other)) return {};
    Owned<cudart::Event>& event = followed_.try_emplace(other, api.cuEventDestroy_v2).first->second;
    if (!event.get())
      if (auto ok = check("cuEventCreate", api.cuEventCreate(event.receive(), cudart::event_disable_timing)); !ok)
        return ok;
    return check("cuEventRecord", api.cuEventRecord(event.get(), other));
  }

  LoadedSet& set;
  const driver::Table& api;
  const ContextOptions options;
  DeviceInfo info;
  /// Filled in as far as the hardware decides it.
  Target target;
  /// Made when first needed.
  Owned<cublaslt::Handle> lt_handle;
  Owned<cudnn::Handle> cudnn_handle;
  std::optional<Stream> cudnn_stream;
  /// Loaded kernels, by their source. A module stays for as long as a plan holds it.
  std::map<std::string, std::weak_ptr<Owned<driver::Module>>> modules;
  KernelImages images;
  /// Null if there is none.
  std::shared_ptr<Store> store;
  /// Whether a launch may begin while the kernel before it ends. Drivers before 12.3 cannot capture that.
  bool overlaps_launches = false;

 private:
  Device(LoadedSet& libraries, const driver::Table& table, const ContextOptions& given)
      : set(libraries), api(table), options(given) {}

  Result<void*> from_driver(std::size_t bytes) {
    driver::Address address = 0;
    if (const auto status = api.cuMemAlloc_v2(&address, bytes))
      return driver_error(api, cat("cuMemAlloc of ", bytes, " bytes").c_str(), status);
    return pointer_to(address);
  }

  Result<void*> from_caller(std::size_t bytes) {
    void* pointer = options.allocator.allocate(bytes);
    if (!pointer)
      return Error(ErrorCode::out_of_memory, cat("cuload: the allocator returned null for ", bytes, " bytes."));
    if (address_of(pointer) % workspace_alignment == 0) return pointer;
    options.allocator.release(pointer, bytes);
    return invalid("the allocator returned memory that is not aligned to 256 bytes");
  }

  /// The caller may reuse memory at once, so its work must have ended. Waiting would break a capture, so during one
  /// the memory stays until a later call. A wait that fails means a fault, after which nothing runs.
  void hand_back() {
    if (leaving_.empty() || capturing(stream()) || capturing(side_stream())) return;
    api.cuStreamSynchronize(stream());
    api.cuStreamSynchronize(side_stream());
    for (const auto& entry : followed_)
      if (entry.second.get()) api.cuEventSynchronize(entry.second.get());
    followed_.clear();
    for (const auto& [pointer, bytes] : std::exchange(leaving_, {})) {
      held_ -= bytes;
      options.allocator.release(pointer, bytes);
    }
  }

  Result<void> attach() {
    int count = 0, index = 0, handle = 0;
    if (auto ok = check("cuDeviceGetCount", api.cuDeviceGetCount(&count)); !ok) return ok;
    if (count == 0) return usable_devices(set).error();
    if (options.device)
      index = *options.device;
    else if (api.cuCtxGetDevice(&index) != driver::success)
      index = 0;  // the thread has no current device yet
    if (index < 0 || index >= count) return invalid(cat("device is ", index, ", and this machine has ", count));
    const auto found = describe_device(api, index);
    if (!found) return found.error();
    info = *found;
    if (auto ok = check_capability(set, info); !ok) return ok;
    if (auto ok = check("cuDeviceGet", api.cuDeviceGet(&handle, index)); !ok) return ok;
    target.capability = info.compute_capability.major * 10 + info.compute_capability.minor;
    for (const auto& [field, attribute] :
         {std::pair(&target.multiprocessors, cudart::dev_attr_multi_processor_count),
          std::pair(&target.shared_bytes, cudart::dev_attr_max_shared_memory_per_block_optin),
          std::pair(&target.cache_bytes, cudart::dev_attr_l2_cache_size)}) {
      int value = 0;
      if (auto ok = check("cuDeviceGetAttribute", api.cuDeviceGetAttribute(&value, attribute, handle)); !ok)
        return ok;
      *field = std::max<std::int64_t>(*field, value);
    }
    overlaps_launches = target.capability >= 90 && compare(set.info(Library::driver)->version, {12, 3}) >= 0;
    // Never released, as cudart does it: the last release would destroy memory that the program still uses.
    if (auto ok = check("cuDevicePrimaryCtxRetain", api.cuDevicePrimaryCtxRetain(&context_, handle)); !ok)
      return ok;
    const SetupScope scope(*this);
    if (!options.stream)
      if (auto ok = check("cuStreamCreate", api.cuStreamCreate(own_stream_.receive(), cudart::stream_default)); !ok)
        return ok;
    return check("cuStreamCreate", api.cuStreamCreate(side_stream_.receive(), cudart::stream_non_blocking));
  }

  driver::ContextHandle context_ = nullptr;
  /// Bytes allocated and not yet given back.
  std::size_t held_ = 0;
  std::vector<std::pair<void*, std::size_t>> leaving_;
  std::map<Stream, Owned<cudart::Event>> followed_;
  Owned<Stream> own_stream_{api.cuStreamDestroy_v2};
  Owned<Stream> side_stream_{api.cuStreamDestroy_v2};
};

inline Result<Buffer> allocate_buffer(const std::shared_ptr<Device>& device, std::size_t bytes) {
  if (bytes == 0) return Buffer();
  const Device::SetupScope scope(*device);
  const auto data = device->allocate(bytes);
  if (!data) return data.error();
  return Access::make<Buffer>(device, *data, bytes);
}

}}}  // namespace cuload::v1::detail

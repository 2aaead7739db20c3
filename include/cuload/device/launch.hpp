// A step that is ready to be enqueued, and the kind of it that launches a kernel of our own.
#pragma once

#include "device.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class Launch {
 public:
  Launch() = default;
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  virtual ~Launch() = default;

  /// Needs a Device::Scope. `scratch` is `scratch_bytes` of workspace for the vendor's library.
  virtual Result<void> enqueue(const Pointers& pointers, void* scratch, Stream stream) = 0;

  std::int64_t scratch_bytes = 0;
};

using LaunchPtr = std::unique_ptr<Launch>;

class KernelLaunch final : public Launch {
 public:
  static constexpr std::size_t max_pointers = 8;

  /// `image` is the kernel's PTX or machine code.
  static Result<LaunchPtr> create(Device& device, const Kernel& kernel, const std::string& image) {
    const driver::Table& api = device.api;
    if (kernel.grid[0] >> 31 || kernel.grid[1] >> 16 || kernel.grid[2] >> 16)
      return unsupported("the kernel's grid is too large");
    auto launch = std::make_unique<KernelLaunch>(api, kernel);
    // Only machine code for this GPU holds the wait that makes an overlap safe.
    launch->overlaps_ = device.overlaps_launches && starts_with(image, "\177ELF");
    for (auto entry = device.modules.begin(); entry != device.modules.end();)
      entry = entry->second.expired() ? device.modules.erase(entry) : std::next(entry);
    auto& known = device.modules[kernel.source];
    launch->module_ = known.lock();
    if (!launch->module_) {
      launch->module_ = std::make_shared<Owned<driver::Module>>(api.cuModuleUnload, &device.lost());
      const auto load = [&](driver::Module* out) { return api.cuModuleLoadData(out, image.c_str()); };
      if (auto ok = device.check("cuModuleLoadData", launch->module_->acquire(load)); !ok) return ok.error();
      known = launch->module_;
    }
    if (auto ok = device.check("cuModuleGetFunction",
                               api.cuModuleGetFunction(&launch->function_, launch->module_->get(), "kernel"));
        !ok)
      return ok.error();
    if (kernel.shared_bytes > 48 << 10) {
      const auto status =
          api.cuFuncSetAttribute(launch->function_, driver::func_attribute_max_dynamic_shared_size_bytes,
                                 static_cast<int>(kernel.shared_bytes));
      if (status != driver::success) return driver_error(api, "cuFuncSetAttribute", status);
    }
    return LaunchPtr(std::move(launch));
  }

  KernelLaunch(const driver::Table& api, const Kernel& kernel) : api_(api), kernel_(kernel) { kernel_.source = {}; }

  Result<void> enqueue(const Pointers& pointers, void*, Stream stream) override {
    void *values[max_pointers], *arguments[max_pointers + 1];
    std::int64_t rows = pointers.rows;
    std::size_t count = 0;
    for (const Ref& ref : kernel_.pointers) {
      values[count] = pointers.at(ref);
      arguments[count] = &values[count];
      ++count;
    }
    arguments[count] = &rows;
    const auto size = [](std::int64_t value) { return static_cast<unsigned>(value); };
    driver::LaunchAttribute overlap = {driver::launch_attribute_programmatic_stream_serialization, 0, {1}};
    const driver::LaunchConfig shape = {{size(kernel_.grid[0]), size(kernel_.grid[1]), size(kernel_.grid[2])},
                                        {size(kernel_.threads), 1, 1},
                                        size(kernel_.shared_bytes),
                                        stream,
                                        &overlap,
                                        1};
    const auto status =
        overlaps_ ? api_.cuLaunchKernelEx(&shape, function_, arguments, nullptr)
                  : api_.cuLaunchKernel(function_, shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0], 1,
                                        1, shape.shared_bytes, stream, arguments, nullptr);
    if (status != driver::success)
      return driver_error(api_, overlaps_ ? "cuLaunchKernelEx" : "cuLaunchKernel", status);
    return {};
  }

 private:
  const driver::Table& api_;
  Kernel kernel_;
  std::shared_ptr<Owned<driver::Module>> module_;
  driver::Function function_ = nullptr;
  bool overlaps_ = false;
};

}}}  // namespace cuload::v1::detail

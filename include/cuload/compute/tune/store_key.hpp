// What a stored choice is filed under: the GPU, the software and the plan's promises.
#pragma once

#include "../../runtime/store/line.hpp"
#include "../program/task.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Raise it when strategies are added, renamed or retuned, so that earlier winners are measured again. Their lines
/// stay in the file, for programs that were built with the earlier release.
inline constexpr int strategy_revision = 5;

/// The GPU and the software that a choice was measured with.
struct Platform {
  std::string gpu_name;
  /// The driver reports only the CUDA that it runs. Its own release is in its file's name.
  std::string driver_file = "none";
  std::optional<Version> driver = {}, cublaslt = {}, cudnn = {}, nvrtc = {};
  int revision = strategy_revision;
};

/// Opens cuDNN only for a task that uses it.
inline Platform platform_of(Device& device, const Task& task) {
  const auto version = [&](Library library) {
    const auto info = device.set.info(library);
    return info ? std::optional(info->version) : std::nullopt;
  };
  const auto driver = device.set.info(Library::driver);
  return {device.info.name,
          driver ? file_name(os::real_path(driver->path)) : "none",
          version(Library::driver),
          version(Library::cublaslt),
          task.uses_cudnn ? version(Library::cudnn) : std::nullopt,
          version(Library::nvrtc)};
}

/// A choice that was measured under a memory limit may be a poor one without it, so it is filed with that limit.
inline StoreKey store_key(const Platform& platform, const Task& task, const Target& target,
                          std::size_t memory_limit) {
  const auto text = [](const std::optional<Version>& version) { return version ? version->text() : "none"; };
  return {cat(platform.gpu_name, ", sm_", target.capability, ", ", target.multiprocessors, " SMs"),
          cat("driver ", text(platform.driver), " ", platform.driver_file, ", cublaslt ", text(platform.cublaslt),
              task.uses_cudnn ? ", cudnn " + text(platform.cudnn) : "", ", nvrtc ", text(platform.nvrtc),
              ", strategies ", platform.revision),
          task.key,
          cat("alignment ", target.alignment, target.deterministic ? ", deterministic" : "",
              target.constant_second ? ", constant" : "",
              memory_limit == SIZE_MAX ? "" : cat(", limit ", memory_limit))};
}

inline StoreKey store_key(Device& device, const Task& task, const Target& target, std::size_t memory_limit) {
  return store_key(platform_of(device, task), task, target, memory_limit);
}

}}}  // namespace cuload::v1::detail

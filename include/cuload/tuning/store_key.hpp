// What a stored choice is filed under: the GPU, the software and the plan's promises.
#pragma once

#include "store_format.hpp"
#include "task.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Raise it when strategies are added, renamed or retuned, so that earlier winners are measured again.
inline constexpr int strategy_revision = 1;

inline std::string versions_text(LoadedSet& set, bool with_cudnn) {
  const auto version = [&](Library library) {
    const auto info = set.info(library);
    return info ? info->version.text() : "none";
  };
  // The driver reports only the CUDA that it runs. Its own release is in its file's name.
  const auto driver = set.info(Library::driver);
  const std::string file = driver ? file_name(os::real_path(driver->path)) : "none";
  return cat("driver ", version(Library::driver), " ", file, ", cublaslt ", version(Library::cublaslt),
             with_cudnn ? ", cudnn " + version(Library::cudnn) : "", ", nvrtc ", version(Library::nvrtc),
             ", strategies ", strategy_revision);
}

/// A choice that was measured under a memory limit may be a poor one without it, so it is filed with that limit.
inline StoreKey store_key(Device& device, const Task& task, const Target& target, std::size_t memory_limit) {
  return {cat(device.info.name, ", sm_", target.capability, ", ", target.multiprocessors, " SMs"),
          versions_text(device.set, task.uses_cudnn), task.key,
          cat("alignment ", target.alignment, target.deterministic ? ", deterministic" : "",
              target.constant_second ? ", constant" : "",
              memory_limit == SIZE_MAX ? "" : cat(", limit ", memory_limit))};
}

}}}  // namespace cuload::v1::detail

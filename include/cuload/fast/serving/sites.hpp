// Loads a set around the very cuDNN or cuBLAS that a program calls.
#pragma once

#include "../../load/loader/forwarded.hpp"
#include "../calls/call.hpp"
#include "../process/shared.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// `inside` is an address in the library, which is open from `path`.
inline Result<Site> open_site(Library library, const std::string& path, const void* inside, Options options) {
  const Result<void*> handle = os::open_library(path);
  if (!handle) return handle.error();
  const bool is_cudnn = library == Library::cudnn;
  const auto built_for =
      find_function<std::size_t()>(*handle, is_cudnn ? "cudnnGetCudartVersion" : "cublasGetCudartVersion");
  if (!built_for) return unsupported(native_path(path) + " does not say which CUDA it is for");
  const int cuda = static_cast<int>(built_for());
  options.cudart.version = {};
  options.static_cudart = {};
  options.cublas.need = options.cudnn.need = Need::optional;
  options[library] = {Need::required, os::real_path(path)};
  const Result<Libraries> libraries = load_forwarded(inside, options, {cuda / 1000, cuda % 1000 / 10}, false);
  if (!libraries) return libraries.error();
  LoadedSet& set = Access::set(*libraries);
  const auto driver = set.driver();
  if (!driver) return driver.error();
  if (set.handle(library) != *handle)
    return unsupported("the settings name another file than " + native_path(path));
  if (const auto nvrtc = set.nvrtc(); !nvrtc)
    Shared::get().tell(
        cat("cuload: the fast path has none of its own kernels, and gains less.\n", nvrtc.error().what()));
  return Site{library, set, *driver, is_cudnn ? &*set.cudnn() : nullptr, is_cudnn ? nullptr : &*set.cublas()};
}

/// The site of the library that has `function`, or null. Threads that race each load, as the OS loader may be in
/// the middle of running a constructor for one of them.
inline const Site* site_of(Library library, os::Symbol function, const Options& options) {
  struct Known {
    std::string path;
    Result<Site> site;
  };
  static KeptList<Known> sites;
  const auto* inside = reinterpret_cast<const void*>(function);
  const std::string path = os::module_path(inside);
  // The function is the program's own, or one that cuload-run has put there.
  if (path.empty()) return nullptr;
  const Known* known = sites.find([&](const Known& other) { return other.path == path; });
  if (!known) {
    known = &sites.add([&] { return Known{path, open_site(library, path, inside, options)}; });
    if (!known->site && known->site.error().code() != ErrorCode::no_driver)
      Shared::get().tell(cat("cuload: the fast path leaves ", descriptor_of(library).title, " alone.\n",
                             known->site.error().what()));
  }
  return known->site ? &*known->site : nullptr;
}

}}}}  // namespace cuload::v1::detail::fast

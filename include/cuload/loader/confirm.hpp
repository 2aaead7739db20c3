// Asks an open library whether it is what it seemed to be.
#pragma once

#include "../discovery/select.hpp"

namespace cuload { inline namespace v1 { namespace detail {

template <class Signature>
Signature* find_function(void* library, const char* name) {
  return reinterpret_cast<Signature*>(os::find_symbol(library, name));
}

/// What a library's version query gave.
struct Answer {
  /// Null if it lacks the query.
  const char* call = nullptr;
  /// Nothing where the version may stay unknown.
  std::optional<std::int64_t> returned = {};
  Version version = {};
};

inline Answer ask_cudart(void* handle, const Release& release, bool driver_present) {
  constexpr const char* call = "cudaRuntimeGetVersion";
  constexpr int insufficient_driver = 35, not_supported = 801;
  const auto query = find_function<int(int*)>(handle, call);
  if (!query) return {};
  // Before CUDA 12 the query starts the driver, if there is one.
  if (driver_present && release.cuda.major < 12) return {call};
  int number = 0;
  const int status = query(&number);
  // Those releases, and CUDA 13 on Windows, cannot answer without a driver that fits. That is for `probe` to
  // report.
  if (status != 0 && (!driver_present || status == insufficient_driver || status == not_supported)) return {call};
  return {call, status, status == 0 ? decode_cuda_version(number) : Version{}};
}

inline Answer ask_cublas(void* handle) {
  constexpr const char* call = "cublasGetProperty";
  const auto query = find_function<int(int, int*)>(handle, call);
  if (!query) return {find_function<void()>(handle, "cublasCreate_v2") ? call : nullptr};
  int parts[3] = {-1, -1, -1};
  for (int part = 0; part < 3; ++part)
    if (const int status = query(part, &parts[part])) return {call, status};
  return {call, 0, {parts[0], parts[1], parts[2]}};
}

inline Answer ask_cudnn(void* handle) {
  constexpr const char* call = "cudnnGetVersion";
  const auto query = find_function<std::size_t()>(handle, call);
  if (!query) return {};
  const auto number = static_cast<std::int64_t>(query());
  return {call, number, decode_cudnn_version(number)};
}

inline Answer ask_nvrtc(void* handle) {
  constexpr const char* call = "nvrtcVersion";
  const auto query = find_function<int(int*, int*)>(handle, call);
  if (!query) return {};
  Version version;
  const int status = query(&version.major, &version.minor);
  return {call, status, status == 0 ? version : Version{}};
}

/// A bundle that is open and confirmed, or the reason that its main file lost after all.
struct Opened {
  Verdict verdict = Verdict::selected;
  std::string detail = {};
  /// One for each file of the bundle.
  std::vector<void*> handles = {};
  Version version = {};
  Strings warnings = {};
  /// Set where the file lost only a race: the modules that were resident just before it was opened.
  std::optional<Strings> overtaken_by = {};
};

inline void confirm(Opened& opened, const Candidate& main, const Request& request, const Release& release,
                    bool driver_present) {
  const Library library = main.library();
  const auto refuse = [&](Verdict verdict, std::string detail) {
    opened.verdict = verdict;
    opened.detail = std::move(detail);
  };
  void* const handle = opened.handles.back();
  const Answer answer = library == Library::cudart  ? ask_cudart(handle, release, driver_present)
                        : library == Library::cudnn ? ask_cudnn(handle)
                        : library == Library::nvrtc ? ask_nvrtc(handle)
                                                    : ask_cublas(handle);
  const std::string title = descriptor_of(library).title;
  if (!answer.call)
    return refuse(Verdict::not_a_library, cat("it has the name of ", title, " and not its functions"));
  if (answer.returned && !answer.version.known())
    return refuse(Verdict::open_failed,
                  cat("it reports no version: ", answer.call, " returned ", *answer.returned));
  if (answer.version.known()) opened.version = answer.version;
  if (opened.version.major != main.name.version.major)
    return refuse(Verdict::wrong_major,
                  cat("it is named as ", title, " ", main.name.version.major, " and reports ", opened.version));
  const Setting<VersionRange>& range = request.components[library].range;
  if (!range.value.contains(opened.version))
    return refuse(
        main.resident ? Verdict::conflict : Verdict::out_of_range,
        cat("found ", title, " ", opened.version, ", but ", range.origin, " needs ", range_text(range.value)));
  if (library != Library::cudnn) return;
  const auto query = find_function<std::size_t()>(handle, "cudnnGetCudartVersion");
  const auto number = query ? static_cast<std::int64_t>(query()) : 0;
  const auto built_for = find_release(decode_cuda_version(number));
  if (query && !built_for)
    opened.warnings.push_back(
        cat(native_path(main.path), " does not say which CUDA it is for: cudnnGetCudartVersion returned ", number));
  if (built_for && !same_abi(built_for->cublas, release.cublas))
    refuse(Verdict::wrong_major, cat("it is for CUDA ", built_for->cuda, ", but the set is CUDA ", release.cuda));
}

}}}  // namespace cuload::v1::detail

// Opens the files of one bundle by absolute path, and asks the library whether it is what it seemed to be.
#pragma once

#include "../discovery/select.hpp"
#include "../platform/alias.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Rewords the OS loader's complaint where it misleads: "not found" usually means something else.
inline std::string explain_open_failure(const std::string& words) {
  if (const std::size_t at = words.find("version `"); at != std::string::npos) {
    const std::string needed = words.substr(at + 9, words.find('\'', at) - at - 9);
    return cat("it needs ", needed, ", from a newer ", starts_with(needed, "GLIBC_") ? "glibc" : "C++ runtime",
               " than this process has");
  }
  if (const std::size_t at = words.find(": cannot open shared object file");
      at != std::string::npos && !starts_with(words, "/"))
    return cat("it needs ", words.substr(0, at), starts_with(words, "libz.") ? " (zlib)" : "",
               ", which is not installed");
  if (contains(words, "failed to map segment"))
    return cat("it cannot be mapped; is its file system mounted noexec? (", words, ")");
  return words;
}

/// Opens one file. An install that has lost its RUNPATH may keep a dependency beside it, so that is tried too.
inline Result<void*> open_file(const Candidate& file, const Host& host) {
  auto handle = os::open_library(file.path);
  for (const std::string& need : file.needs) {
    const std::string sibling = join_path(file.directory, need);
    if (handle || !starts_with(handle.error().what(), need + ":") || parse_name(need) || !is_file(sibling))
      continue;
    bool sound = false;
    with_bytes(sibling, os::status(sibling).size,
               [&](ByteSource& source) { sound = read_binary(source, host).verdict == Verdict::usable; });
    if (sound && os::open_library(sibling)) static_cast<void>(handle = os::open_library(file.path));
  }
  if (handle) return handle;
  if (const std::string need = os::missing_dependency(file.directory, file.needs); !need.empty())
    return Error(ErrorCode::unusable, cat("it needs ", need, ", which is not installed"));
  return Error(ErrorCode::unusable, explain_open_failure(handle.error().what()));
}

template <class Signature>
Signature* find_function(void* library, const char* name) {
  return reinterpret_cast<Signature*>(os::find_symbol(library, name));
}

/// The version that an open library reports. Unknown if it will not say, and nothing if it lacks the query.
inline std::optional<Version> query_version(Library library, void* handle, bool may_start_driver) {
  Version version;
  if (library == Library::cudart) {
    const auto query = find_function<int(int*)>(handle, "cudaRuntimeGetVersion");
    if (!query) return std::nullopt;
    int number = 0;
    return may_start_driver && query(&number) == 0 ? decode_cuda_version(number) : Version{};
  }
  if (library == Library::cudnn) {
    const auto query = find_function<std::size_t()>(handle, "cudnnGetVersion");
    if (!query) return std::nullopt;
    return decode_cudnn_version(static_cast<std::int64_t>(query()));
  }
  if (library == Library::nvrtc) {
    const auto query = find_function<int(int*, int*)>(handle, "nvrtcVersion");
    if (!query) return std::nullopt;
    return query(&version.major, &version.minor) == 0 ? version : Version{};
  }
  const auto query = find_function<int(int, int*)>(handle, "cublasGetProperty");
  if (!query) return find_function<void()>(handle, "cublasCreate_v2") ? std::optional(Version{}) : std::nullopt;
  return query(0, &version.major) == 0 && query(1, &version.minor) == 0 && query(2, &version.patch) == 0
             ? version
             : Version{};
}

/// A bundle that is open and confirmed, or the reason that its main file lost after all.
struct Opened {
  Verdict verdict = Verdict::selected;
  std::string detail = {};
  /// One for each file of the bundle.
  std::vector<void*> handles = {};
  Version version = {};
};

inline void confirm(Opened& opened, const Candidate& main, const Request& request, const Release& release,
                    bool driver_present) {
  const Library library = main.library();
  const auto refuse = [&](Verdict verdict, std::string detail) {
    opened.verdict = verdict;
    opened.detail = std::move(detail);
  };
  // Before CUDA 12 the runtime's query starts the driver, if there is one.
  const auto reported = query_version(library, opened.handles.back(), release.cuda.major >= 12 || !driver_present);
  const std::string title = names_of(library).title;
  if (!reported) return refuse(Verdict::not_a_library, cat("it has the name of ", title, " and not its functions"));
  if (reported->known()) opened.version = *reported;
  if (opened.version.major != main.name.version.major)
    return refuse(Verdict::wrong_major,
                  cat("it is named as ", title, " ", main.name.version.major, " and reports ", opened.version));
  const Setting<VersionRange>& range = request.components[library].range;
  if (!range.value.contains(opened.version))
    return refuse(
        main.resident ? Verdict::conflict : Verdict::out_of_range,
        cat("found ", title, " ", opened.version, ", but ", range.origin, " needs ", range_text(range.value)));
  if (library != Library::cudnn) return;
  const auto query = find_function<std::size_t()>(opened.handles.back(), "cudnnGetCudartVersion");
  const auto built_for = find_release(decode_cuda_version(query ? static_cast<std::int64_t>(query()) : 0));
  if (built_for && !same_abi(built_for->cublas, release.cublas))
    refuse(Verdict::wrong_major, cat("it is for CUDA ", built_for->cuda, ", but the set is CUDA ", release.cuda));
}

/// The name by which vendor code will open `file` again, if that could lead to another set's copy. cuBLASLt 11 asks
/// for a bare libnvrtc.so, and cuDNN 9 for its parts by their full version before their SONAME.
inline std::string contested_name(const Selection& selection, const Bundle& bundle, const Candidate& file,
                                  const Release& release, const Host& host) {
  if (host.system != System::gnu_linux) return {};
  if (file.library() == Library::nvrtc) return file.is_main() && release.lt_opens_nvrtc ? "libnvrtc.so" : "";
  if (file.library() != Library::cudnn || file.is_main() || bundle.version.major < 9) return {};
  const std::string name = cat(file.soname, ".", bundle.version.minor, ".", bundle.version.patch);
  Strings directories = split(host.variable("LD_LIBRARY_PATH").value_or(""), ":;");
  for (const Candidate& other : selection.candidates)
    if (other.soname == file.soname) directories.push_back(other.directory);
  const bool contested = std::any_of(directories.begin(), directories.end(), [&](const std::string& directory) {
    const FileStatus status = os::status(join_path(directory, name));
    return status.kind == FileKind::file && status.id != file.id;
  });
  return contested ? name : "";
}

inline Opened open_bundle(const Selection& selection, const Bundle& bundle, const Request& request,
                          const Release& release, const Host& host, bool driver_present) {
  Opened opened;
  opened.version = bundle.version;
  std::vector<void*> aliases;
  for (const std::size_t index : bundle.files) {
    const Candidate& file = selection.candidates[index];
    const auto handle = open_file(file, host);
    if (!handle) {
      const std::string which = index == bundle.main() ? "it" : "its " + file_name(file.path);
      opened.verdict = Verdict::open_failed;
      opened.detail = cat(which, " cannot be opened: ", handle.error().what());
      break;
    }
    opened.handles.push_back(*handle);
    if (const std::string name = contested_name(selection, bundle, file, release, host); !name.empty())
      if (void* alias = open_alias(name, file.path, file.soname)) aliases.push_back(alias);
  }
  if (opened.verdict == Verdict::selected)
    confirm(opened, selection.candidates[bundle.main()], request, release, driver_present);
  // Give the SONAMEs back, so that the next candidate does not bind to a file that lost.
  if (opened.verdict != Verdict::selected) std::for_each(aliases.begin(), aliases.end(), os::close_library);
  for (; opened.verdict != Verdict::selected && !opened.handles.empty(); opened.handles.pop_back())
    os::close_library(opened.handles.back());
  return opened;
}

}}}  // namespace cuload::v1::detail

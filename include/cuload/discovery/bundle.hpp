// Groups a library's main file with the files that must be opened with it: cuBLASLt, cuDNN's parts, NVRTC's
// builtins.
#pragma once

#include "candidate.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct Bundle {
  /// Indices of candidates, in the order to open them in. The main file is last.
  std::vector<std::size_t> files;
  Version version;
  /// The cuBLAS ABI of the release that it belongs to. Unknown only for a cuDNN that does not say.
  Version abi;

  [[nodiscard]] std::size_t main() const { return files.back(); }
};

inline bool same_abi(const Version& a, const Version& b) { return a.major == b.major && a.minor == b.minor; }

/// The CUDA releases that an ABI stands for, in words.
inline std::string cuda_text(const Version& abi) {
  return same_abi(abi, {10}) ? "CUDA 10.1 or 10.2" : cat("CUDA ", abi);
}

inline Version abi_of(const Candidate& file) {
  if (file.library() == Library::cudnn) return file.built_for;
  const auto release = find_release(file.name.version);
  return release ? release->cublas : Version{};
}

class BundleBuilder {
 public:
  BundleBuilder(Candidates& files, std::size_t main, System system) : files_(files), main_(main), system_(system) {
    bundle_.version = files[main].version;
    bundle_.abi = abi_of(files[main]);
  }

  /// Nothing if a file is missing, in which case the main file's verdict says which.
  std::optional<Bundle> build() {
    const Library library = main().library();
    if (library == Library::cudart) bundle_.version.patch = -1;  // a build number, which no query reports
    if (library == Library::cublas) take(Library::cublaslt, "", needs(main(), Library::cublaslt));
    if (library == Library::nvrtc) take(Library::nvrtc, "builtins", false);
    if (library == Library::cudnn) take_cudnn_parts();
    bundle_.files.push_back(main_);
    if (library == Library::cudnn && system_ == System::windows && main().in_the_running()) take_zlib();
    if (!main().in_the_running()) return std::nullopt;
    return bundle_;
  }

 private:
  Candidate& main() { return files_[main_]; }

  static bool needs(const Candidate& file, Library library) {
    return std::any_of(file.needs.begin(), file.needs.end(), [&](const std::string& need) {
      const auto name = parse_name(need);
      return name && name->library == library;
    });
  }

  bool beside_main(const Candidate& file, Library library) {
    return file.library() == library && file.directory == main().directory &&
           (!file.name.version.known() || file.name.version.major == main().name.version.major);
  }

  /// Takes the best sibling of this name: a resident one, else the first, which has the fullest version in its
  /// name.
  void take(Library library, const std::string& part, bool required) {
    const Candidate* rejected = nullptr;
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Candidate& file = files_[i];
      if (file.name.part != part || !beside_main(file, library)) continue;
      const bool other_build =
          file.built_for.known() && bundle_.abi.known() && !same_abi(file.built_for, bundle_.abi);
      if (!file.in_the_running() || compare(file.version, bundle_.version) != 0 || other_build) {
        if (!rejected || file.verdict > rejected->verdict) rejected = &file;
      } else if (!best || (file.resident && !files_[*best].resident)) {
        best = i;
      }
    }
    if (best) {
      bundle_.files.push_back(*best);
      refine(bundle_.version, files_[*best].version);
      if (files_[*best].built_for.known()) bundle_.abi = files_[*best].built_for;
    } else if (required && main().in_the_running()) {
      if (!rejected)
        return main().lose(Verdict::incomplete, cat(spell_name(system_, library, part, {main().name.version.major}),
                                                    " is missing from its directory"));
      const std::string why = rejected->in_the_running() ? cat("is from another release (", rejected->version,
                                                               " beside ", bundle_.version, ")")
                                                         : cat("is unusable: ", rejected->detail);
      const bool explains =
          rejected->verdict == Verdict::conflict || rejected->verdict == Verdict::needs_newer_glibc;
      main().lose(explains ? rejected->verdict : Verdict::incomplete,
                  cat("its ", file_name(rejected->path), " ", why));
    }
  }

  void take_cudnn_parts() {
    const std::string_view always = cudnn_release(main().version.major).parts;
    if (always.empty()) return;
    Strings parts = split(always, " ");
    // Only the parts of known majors can be insisted on.
    const std::size_t required = main().version.major <= newest_cudnn ? parts.size() : 0, listed = parts.size();
    for (const Candidate& file : files_)
      if (!file.name.part.empty() && beside_main(file, Library::cudnn) && !has_item(parts, file.name.part))
        parts.push_back(file.name.part);
    std::sort(parts.begin() + static_cast<std::ptrdiff_t>(listed), parts.end());
    for (std::size_t i = 0; i < parts.size(); ++i) take(Library::cudnn, parts[i], i < required);
  }

  /// zlibwapi.dll may be anywhere in the search: people are told to put it on PATH.
  void take_zlib() {
    const bool imported = std::any_of(bundle_.files.begin(), bundle_.files.end(),
                                      [&](std::size_t i) { return needs(files_[i], Library::none); });
    if (!imported && !(bundle_.version.patch >= 0 && cudnn_with_zlibwapi.contains(bundle_.version))) return;
    std::string why = "was not found";
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (files_[i].soname != "zlibwapi.dll") continue;
      if (!files_[i].in_the_running())
        why = cat("at ", native_path(files_[i].path), " is unusable: ", files_[i].detail);
      else if (!best || (files_[i].directory == main().directory && !files_[*best].resident))
        best = i;
    }
    if (best)
      bundle_.files.insert(bundle_.files.begin(), *best);
    else
      main().lose(Verdict::incomplete, cat("it needs zlib, and zlibwapi.dll ", why));
  }

  Candidates& files_;
  std::size_t main_;
  System system_;
  Bundle bundle_;
};

}}}  // namespace cuload::v1::detail

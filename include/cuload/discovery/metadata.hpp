// What package managers and headers say about a file whose own content leaves its version open.
#pragma once

#include "candidate.hpp"
#include "directories.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Reads names such as "nvidia_cudnn_cu12-9.10.2.21.dist-info" beside the `nvidia` directory.
inline void consult_wheel(Candidate& file, Directories& directories) {
  const std::size_t at = file.path.rfind("/nvidia/");
  if (at == std::string::npos) return;
  const std::string package = replace_all(names_of(file.library()).wheel, "-", "_");
  std::vector<std::pair<Version, Version>> records;  // the package's version and the CUDA in its name
  for (const std::string& name : directories.matches(file.path.substr(0, at), package + "*")) {
    const std::string_view rest = std::string_view(name).substr(package.size());
    const Version version = leading_version(rest.substr(rest.find('-') + 1));
    if (ends_with(name, ".dist-info") && (starts_with(rest, "-") || starts_with(rest, "_cu")) &&
        version.major == file.version.major)
      records.emplace_back(version, starts_with(rest, "_cu") ? leading_version(rest.substr(3)) : Version{});
  }
  // Two wheels that unpack to one path leave two records and one file.
  if (records.size() != 1) return;
  refine(file.version, records[0].first);
  if (!file.built_for.known() && file.library() == Library::cudnn) file.built_for = records[0].second;
}

/// Reads names such as "cudatoolkit-10.2.89-hdec6ad0_13.json" in the environment's conda-meta.
inline void consult_conda(Candidate& file, Directories& directories) {
  std::string prefix = parent_path(file.directory);
  for (int up = 0; up < 2 && !is_directory(prefix + "/conda-meta"); ++up) prefix = parent_path(prefix);
  const auto installed = [&](const std::string& package) {
    const Strings records = directories.matches(prefix + "/conda-meta", package + "-#");
    return records.empty() ? Version{} : leading_version(std::string_view(records[0]).substr(package.size() + 1));
  };
  const Version own = installed(names_of(file.library()).conda), toolkit = installed("cudatoolkit");
  refine(file.version, own.known() || file.library() != Library::cudart ? own : toolkit);
  if (file.library() != Library::cudnn || file.built_for.known() || !own.known()) return;
  if (const auto release = find_release(toolkit.known() ? toolkit : installed("cuda-version")))
    file.built_for = release->cublas;
}

inline void consult_cudnn_header(Candidate& file) {
  const std::string header = read_start(parent_path(file.directory) + "/include/cudnn_version.h", 1 << 14);
  const auto defined = [&](const std::string& name) {
    const std::size_t at = header.find("#define " + name);
    return at == std::string::npos
               ? -1
               : leading_version(trim(std::string_view(header).substr(at + 8 + name.size()))).major;
  };
  refine(file.version, {defined("CUDNN_MAJOR"), defined("CUDNN_MINOR"), defined("CUDNN_PATCHLEVEL")});
}

/// These are hints: the library's own query confirms them once it is open.
inline void consult_metadata(Candidate& file, Directories& directories) {
  consult_wheel(file, directories);
  consult_conda(file, directories);
  if (file.library() == Library::cudnn && file.version.minor < 0) consult_cudnn_header(file);
}

}}}  // namespace cuload::v1::detail

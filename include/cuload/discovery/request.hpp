// What a load asks for, once Options and the CULOAD_* variables have been read and reconciled.
#pragma once

#include "../catalog/releases.hpp"
#include "../core/error.hpp"

namespace cuload { inline namespace v1 { namespace detail {

enum class Source { resident, explicit_paths, app, python, conda, loader, env, system, pip };

inline constexpr const char* source_names[] = {"resident", "explicit", "app",    "python", "conda",
                                               "loader",   "env",      "system", "pip"};

inline const char* source_name(Source source) { return source_names[static_cast<std::size_t>(source)]; }

/// A value, and the variable or option that gave it, so that an error can name the setting.
template <class T>
struct Setting {
  T value = {};
  std::string origin = {};

  [[nodiscard]] bool given() const { return !origin.empty(); }
};

struct Component {
  bool required = false;
  bool wanted = false;
  /// A file or a directory.
  Setting<std::string> pin;
  Setting<VersionRange> range;
};

struct Request {
  std::vector<Source> sources;
  std::vector<Setting<std::string>> paths;
  PerLibrary<Component> components;
  /// The set's release, where no cudart is to be chosen: the program has a static one, or one is open already.
  Version fixed_cuda;
  Version capability;
  bool allow_unknown_major = false;
  bool log = false;
};

/// The libraries that a set is selected by. cuBLASLt comes with cuBLAS.
inline constexpr Library families[] = {Library::cudart, Library::cublas, Library::cudnn, Library::nvrtc};

inline std::string range_text(const VersionRange& range) {
  if (!range.highest.known()) return cat(range.lowest, " or later");
  if (!range.lowest.known()) return cat(range.highest, " or earlier");
  return range.lowest.text() == range.highest.text() ? range.lowest.text()
                                                     : cat(range.lowest, " to ", range.highest);
}

}}}  // namespace cuload::v1::detail

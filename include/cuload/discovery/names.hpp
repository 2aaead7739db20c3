// Reads which library and version a file name or SONAME stands for, and spells such names.
#pragma once

#include "../catalog/releases.hpp"
#include "../platform/types.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct LibraryName {
  /// `Library::none` stands for zlibwapi.dll, the one helper that has to be found as well.
  Library library = Library::none;
  /// "ops" for libcudnn_ops, "builtins" for libnvrtc-builtins. Empty for a main file.
  std::string part = {};
  Version version = {};
};

inline std::optional<LibraryName> name_from_stem(std::string_view stem, const Version& version) {
  if (starts_with(stem, "cudnn_")) return LibraryName{Library::cudnn, std::string(stem.substr(6)), version};
  if (stem == "nvrtc-builtins") return LibraryName{Library::nvrtc, "builtins", version};
  for (const LibraryDescriptor& names : descriptors)
    if (equal_ignoring_case(stem, names.stem)) return LibraryName{names.library, "", version};
  return std::nullopt;
}

/// Takes "libcublasLt.so.12.4.5", and "libcudart-d0da41ae.so.11.0" as tools that bundle wheels rename it.
inline std::optional<LibraryName> parse_elf_name(std::string_view name) {
  const std::size_t extension = name.find(".so");
  if (extension == std::string_view::npos || extension < 3) return std::nullopt;
  std::string_view stem = name.substr(3, extension - 3);
  const std::string_view suffix = name.substr(extension + 3);
  if (suffix.find_first_not_of(".0123456789") != std::string_view::npos) return std::nullopt;
  if (stem.size() > 9 && stem.find_last_not_of("0123456789abcdef") == stem.size() - 9) stem.remove_suffix(9);
  return name_from_stem(stem, leading_version(suffix.substr(suffix.empty() ? 0 : 1)));
}

/// Takes "cudart64_12.dll", "cudart64_110.dll" (11.0), "cudart64_92.dll" (9.2) and "nvrtc64_112_0.dll" (11.2).
inline std::optional<LibraryName> parse_dll_name(std::string_view name) {
  if (name == "nvcuda.dll") return LibraryName{Library::driver};
  if (name == "zlibwapi.dll") return LibraryName{};
  const std::size_t bits = std::min(name.find("64_"), name.find("32_"));
  if (bits == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = name.substr(bits + 3, name.size() - bits - 7);
  if (suffix.find_first_not_of("_0123456789") != std::string_view::npos) return std::nullopt;
  const int number = leading_version(suffix).major;
  if (number < 0) return std::nullopt;
  return name_from_stem(name.substr(0, bits), number < 30 ? Version{number} : Version{number / 10, number % 10});
}

/// Turns most names away by their first letters. It sees every entry of the system's directories and linker cache,
/// so it works on plain characters, which stay fast in a build without optimisation.
inline bool may_name_library(const char* name, std::size_t size) {
  if (size < 9) return false;
  if (name[0] == 'l' && name[1] == 'i' && name[2] == 'b') name += 3;
  const int first = name[0] | 0x20, second = name[1] | 0x20, third = name[2] | 0x20;
  return (first == 'c' && second == 'u' && (third == 'd' || third == 'b')) ||
         (first == 'n' && second == 'v' && (third == 'r' || third == 'c')) || (first == 'z' && second == 'l');
}

/// Nothing for a file that is none of cuload's business.
inline std::optional<LibraryName> parse_name(std::string_view name) {
  if (!may_name_library(name.data(), name.size())) return std::nullopt;
  const std::string folded = lower(name);
  if (starts_with(name, "lib")) return parse_elf_name(folded);
  return ends_with(folded, ".dll") ? parse_dll_name(folded) : std::nullopt;
}

/// The name that a release gives a file, for messages about one that is missing.
inline std::string spell_name(System system, Library library, std::string_view part, const Version& version) {
  const std::string stem = cat(descriptor_of(library).stem, part.empty() ? "" : "_", part);
  if (system == System::windows) return cat(stem, "64_", replace_all(version.text(), ".", ""), ".dll");
  return cat("lib", stem, ".so.", version);
}

}}}  // namespace cuload::v1::detail

// What one of NVIDIA's libraries imports from another. The OS loader binds those functions at their first call,
// and ends the process if one is missing.
#pragma once

#include <map>
#include <memory>

#include "elf.hpp"
#include "names.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct Import {
  Library from;
  std::string name;
};

/// Windows binds every import as it opens a DLL, so there this is empty.
struct Linkage {
  std::vector<Import> imports;
  /// The table of dynamic names, where other libraries import from this one.
  std::string names;

  /// A name that is absent is surely not exported.
  [[nodiscard]] bool may_export(const std::string& name) const {
    return names.empty() || contains(names, std::string_view(name.c_str(), name.size() + 1));
  }
};

/// Far above a real library's, and small enough to keep for each candidate.
inline constexpr std::uint64_t max_symbol_table_bytes = 1 << 20;

/// The longest of the names of `needs` that a function begins with: "cublasLt" is not "cublas".
inline Library library_by_prefix(std::string_view function, const std::vector<Library>& needs) {
  if (starts_with(function, "__")) function.remove_prefix(2);
  Library found = Library::none;
  std::size_t longest = 0;
  for (const Library need : needs)
    if (const std::string_view stem = descriptor_of(need).stem;
        stem.size() > longest && starts_with(function, stem)) {
      found = need;
      longest = stem.size();
    }
  return found;
}

inline std::vector<Import> read_imports(ByteSource& source, const Binary& binary, const std::string& names,
                                        const std::vector<Library>& needs) {
  const auto name_at = [&](std::uint64_t at) {
    return std::string_view(at < names.size() ? names.c_str() + at : "");
  };
  // A versioned import says which file it is from. Any other is known by its name.
  std::map<std::uint64_t, Library> by_version;
  if (binary.version_needs)
    elf::each_version_need(
        source, *binary.version_needs, [&](std::uint64_t file, std::uint64_t, std::uint64_t index) {
          by_version[index] = parse_name(name_at(file).substr(0, 256)).value_or(LibraryName{}).library;
        });
  // Linkers put the undefined symbols first.
  constexpr std::uint64_t most = 1024;
  const std::string symbols = source.read(binary.symbols.offset, std::min(binary.symbols.size, 24 * most));
  const std::string versions = source.read(binary.versions.offset, std::min(binary.versions.size, 2 * most));
  std::vector<Import> imports;
  for (std::size_t i = 1; 24 * (i + 1) <= symbols.size(); ++i) {
    const bool is_global = little(symbols, 24 * i + 4, 1) >> 4 == 1;
    if (!is_global || little(symbols, 24 * i + 6, 2) != 0) continue;
    const std::string_view name = name_at(little(symbols, 24 * i, 4));
    const auto version = by_version.find(little(versions, 2 * i, 2) & 0x7fff);
    const Library from = version == by_version.end() ? library_by_prefix(name, needs) : version->second;
    if (from != Library::none && name.size() <= 256) imports.push_back({from, std::string(name)});
  }
  return imports;
}

/// Null for a file that neither imports from the catalog's libraries nor is imported from. cuDNN's parts are
/// matched by their exact versions instead.
inline std::shared_ptr<const Linkage> read_linkage(ByteSource& source, const Binary& binary, Library library) {
  if (library == Library::cudnn || binary.names.size > max_symbol_table_bytes) return nullptr;
  std::vector<Library> needs;
  for (const std::string& need : binary.needs)
    if (const auto name = parse_name(need)) needs.push_back(name->library);
  const bool imported = descriptor_of(library).imported;
  if (needs.empty() && !imported) return nullptr;
  auto linkage = std::make_shared<Linkage>();
  std::string names = source.read(binary.names.offset, binary.names.size);
  if (!needs.empty()) linkage->imports = read_imports(source, binary, names, needs);
  if (imported) linkage->names = std::move(names);
  return linkage;
}

}}}  // namespace cuload::v1::detail

// Lists each directory once per search, and expands the catalog's patterns into directories that exist.
#pragma once

#include <map>

#include "host.hpp"
#include "layouts.hpp"
#include "names.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class Directories {
 public:
  explicit Directories(const Host& host) : host_(host) {}

  struct Listing {
    bool readable = false;
    /// Names of CUDA libraries, newest first.
    Strings libraries;
    /// Names that a pattern's wildcard could stand for, newest first.
    Strings versioned;
  };

  const Listing& list(const std::string& directory, const FileId& id) {
    const auto [entry, fresh] = listings_.try_emplace(id);
    Listing& listing = entry->second;
    if (!fresh) return listing;
    // No pattern matches a library, and system directories hold thousands.
    const auto keep = [](std::string_view name) {
      return parse_name(name) || !(starts_with(name, "lib") || ends_with(name, ".dll"));
    };
    auto names = os::list(directory, keep);
    listing.readable = names.has_value();
    if (!names) return listing;
    for (std::string& name : *names) {
      if (parse_name(name))
        listing.libraries.push_back(std::move(name));
      else if (std::any_of(name.begin(), name.end(), is_digit) || contains(name, "cu"))
        listing.versioned.push_back(std::move(name));
    }
    sort_newest_first(listing.libraries);
    return listing;
  }

  /// The directories that `patterns` match below `root`, in order.
  Strings expand(const std::string& root, const layouts::Patterns& patterns) {
    Strings found;
    for (const std::string& pattern :
         split(host_.system == System::windows ? patterns.on_windows : patterns.on_linux, "|"))
      for (const std::string& spelling : spellings(pattern, root)) descend(root, split(spelling, "/"), 0, found);
    return found;
  }

  /// The names in `directory` that one part of a pattern matches, newest first.
  Strings matches(const std::string& directory, std::string_view pattern) {
    Strings names;
    const FileStatus status = os::status(directory);
    if (status.kind != FileKind::directory) return names;
    const std::size_t wildcard = pattern.size() - 1;
    const std::string prefix = lower(pattern.substr(0, wildcard));
    for (const std::string& name : list(directory, status.id).versioned)
      if (name.size() >= wildcard && (pattern[wildcard] == '*' || is_digit(name[wildcard])) &&
          lower(std::string_view(name).substr(0, wildcard)) == prefix)
        names.push_back(name);
    sort_newest_first(names);
    return names;
  }

 private:
  static void sort_newest_first(Strings& names) {
    std::sort(names.begin(), names.end(),
              [](const std::string& a, const std::string& b) { return natural_less(b, a); });
  }

  [[nodiscard]] Strings spellings(const std::string& pattern, const std::string& root) const {
    if (!contains(pattern, "{")) return {pattern};
    const std::string& machine = host_.architecture;
    const std::string debian = machine == "ppc64le" ? "powerpc64le" : machine == "x86" ? "i386" : machine;
    std::string text = replace_all(pattern, "{triplet}", debian + "-linux-gnu");
    text = replace_all(replace_all(text, "{sdk}", machine), "{name}", file_name(root));
    // A 32-bit process looks where the 64-bit libraries are, to be able to say that it cannot use them.
    const bool arm = machine == "aarch64";
    if (contains(text, "{arch}"))
      return {replace_all(text, "{arch}", arm ? "arm64" : "x64"),
              replace_all(text, "{arch}", arm ? "aarch64" : "x86_64")};
    if (contains(text, "{target}") && arm)
      return {replace_all(text, "{target}", "sbsa"), replace_all(text, "{target}", "aarch64")};
    return {replace_all(text, "{target}", machine == "x86" ? "x86_64" : machine)};
  }

  void descend(std::string path, const Strings& parts, std::size_t index, Strings& found) {
    for (; index < parts.size(); ++index) {
      if (ends_with(parts[index], "*") || ends_with(parts[index], "#")) {
        for (const std::string& name : matches(path, parts[index]))
          descend(join_path(path, name), parts, index + 1, found);
        return;
      }
      path = join_path(path, parts[index]);
    }
    if (is_directory(path)) found.push_back(tidy_path(path));
  }

  const Host& host_;
  std::map<FileId, Listing> listings_;
};

}}}  // namespace cuload::v1::detail

// The rules that the headers keep: the order of the layers, and what may be included where.
#include <cuload/catalog/descriptor.hpp>
#include <cuload/platform/path.hpp>

#include "support/files.hpp"
#include "support/skip.hpp"

namespace {

using namespace cuload::detail;

/// A folder may include from itself and those before it. The public headers, in no folder, come last.
std::size_t layer_of(const std::string& path) {
  const Strings layers = {"core",    "platform", "catalog", "discovery", "tables", "loader", "kernels",
                          "problem", "device",   "jit",     "program",   "hopper", "store",  "tuning",
                          "plan",    "gemm",     "conv",    "vendor",    ""};
  const std::string folder = contains(path, "/") ? path.substr(0, path.find('/')) : "";
  const auto found = std::find(layers.begin(), layers.end(), folder);
  return found == layers.end() ? std::string::npos : static_cast<std::size_t>(found - layers.begin());
}

std::string resolve(const std::string& from, const std::string& include) {
  Strings parts = split(from, "/");
  parts.pop_back();
  for (const std::string& part : split(include, "/")) {
    if (part == ".." && !parts.empty())
      parts.pop_back();
    else
      parts.push_back(part);
  }
  return join(parts, "/");
}

const char* fault_of_include(const std::string& path, const std::string& name, bool quoted) {
  // The rows include nothing, and `Library` is made from them.
  if (quoted && resolve(path, name) == "catalog/libraries.inc") return nullptr;
  if (quoted) return layer_of(resolve(path, name)) > layer_of(path) ? "includes a later layer" : nullptr;
  if (has_item(Strings{"filesystem", "regex", "istream", "ostream", "iostream", "fstream", "sstream", "iomanip",
                       "windows.h"},
               lower(name)))
    return "includes a forbidden header";
  if (starts_with(name, "cuload/")) return "includes cuload by a path that is not relative";
  if (starts_with(path, "vendor/"))
    for (const LibraryDescriptor& descriptor : descriptors)
      if (has_item(split(descriptor.headers, " "), name)) return nullptr;
  return contains(name, ".h") && !starts_with(path, "platform/") ? "includes a system header" : nullptr;
}

Strings faults(const std::string& path, const std::string& text) {
  Strings found;
  if (layer_of(path) == std::string::npos) found.push_back(path + ": is in no known layer");
  if (!starts_with(text, "// ")) found.push_back(path + ": does not open with a line on its job");
  for (const std::string& whole : split(text, "\n")) {
    if (!starts_with(trim(whole), "#")) continue;
    const std::string line(trim(trim(whole).substr(1)));
    const Strings pieces = split(line, "<>\"");
    if (starts_with(line, "include") && pieces.size() > 2)
      if (const char* fault = fault_of_include(path, pieces[1], line[pieces[0].size()] == '"'))
        found.push_back(cat(path, ": ", fault));
    if ((starts_with(line, "if") || starts_with(line, "elif")) && !starts_with(path, "platform/"))
      for (const char* system :
           {"_WIN32", "_WIN64", "__linux", "__APPLE__", "__unix", "__ANDROID__", "__MINGW", "__CYGWIN__"})
        if (contains(line, system)) found.push_back(path + ": has an OS conditional");
  }
  return found;
}

}  // namespace

TEST_CASE("the layer check finds each kind of fault") {
  const auto check = [](const char* path, const char* line) {
    return join(faults(path, cat("// Job.\n", line)), ";");
  };
  CHECK(check("loader/a.hpp", "#include \"../core/b.hpp\"").empty());
  CHECK(check("platform/a.hpp", "#ifdef _WIN32\n#include <unistd.h>").empty());
  CHECK(check("core/a.hpp", "#include \"../loader/b.hpp\"") == "core/a.hpp: includes a later layer");
  CHECK(check("gemm/a.hpp", "#  include \"../load.hpp\"") == "gemm/a.hpp: includes a later layer");
  CHECK(check("platform/a.hpp", "#include <Windows.h>") == "platform/a.hpp: includes a forbidden header");
  CHECK(check("device/a.hpp", "#include <cuda.h>") == "device/a.hpp: includes a system header");
  CHECK(check("device/a.hpp", "#elif defined(__linux__)") == "device/a.hpp: has an OS conditional");
  CHECK(check("vendor/a.hpp", "#include <cudnn.h>").empty());
  CHECK(check("vendor/a.hpp", "#include <unistd.h>") == "vendor/a.hpp: includes a system header");
  CHECK(check("misc/a.hpp", "") == "misc/a.hpp: is in no known layer");
  CHECK(faults("core/a.hpp", "#pragma once").size() == 1);
}

TEST_CASE("every header keeps to its layer") {
  NEEDS_SOURCES();
  const std::string root = test::in_sources("include/cuload");
  const Strings files = test::files_below(root);
  REQUIRE(has_item(files, "load.hpp"));
  for (const std::string& path : files)
    CHECK(join(faults(path, test::read_file(join_path(root, path))), "\n") == "");
}

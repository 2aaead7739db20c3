// Finds the libraries of the host's driver, and tells them from stubs and from copies that do not fit the kernel
// module.
#pragma once

#include "inventory.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// The version, as in 580.159.4, in what the kernel module says of itself. Unknown if there is none.
inline Version kernel_module_version(std::string_view text) {
  for (const std::string& word : split(text, " \t\n"))
    if (const Version version = leading_version(word); version.minor >= 0) return version;
  return {};
}

/// The paths at which a library of the driver may be: the resident one, then the pin or the OS loader's order.
inline std::vector<std::pair<std::string, Place>> driver_paths(Library library, const Setting<std::string>& pin,
                                                               const Host& host, Directories& directories) {
  const bool windows = host.system == System::windows;
  const std::string name = spell_name(host.system, library, "", {1});
  std::vector<std::pair<std::string, Place>> paths;
  const auto look_in = [&](const Strings& places, Source source, const std::string& origin) {
    for (const std::string& directory : places) {
      paths.emplace_back(join_path(directory, name), Place{directory, source, origin});
      if (!windows)
        paths.emplace_back(join_path(directory, name.substr(0, name.size() - 2)), Place{directory, source});
    }
  };
  for (const std::string& module : host.resident)
    if (const auto parsed = parse_name(file_name(module)); parsed && parsed->library == library)
      paths.emplace_back(module, Place{"", Source::resident, "the process"});
  if (pin.given()) {
    if (!is_directory(pin.value)) paths.emplace_back(pin.value, Place{"", Source::explicit_paths, pin.origin});
    look_in(directories.expand(pin.value, layouts::below_root), Source::explicit_paths, pin.origin);
    return paths;
  }
  if (!windows) {
    look_in(absolute_entries(host, directories, "LD_LIBRARY_PATH"), Source::loader, "LD_LIBRARY_PATH");
    for (const std::string& path : directories.linker_cache().paths)
      if (file_name(path) == name) look_in({parent_path(path)}, Source::system, "the linker cache");
  }
  look_in(directories.expand(os_root(host), layouts::loader_defaults), Source::system, "the system's directories");
  look_in(directories.expand(os_root(host), layouts::driver_directories), Source::system, "");
  if (const auto programs = windows ? host.variable("ProgramW6432") : std::nullopt)
    look_in({join_path(typed_path(*programs, host), layouts::driver_tools)}, Source::system, "");
  return paths;
}

/// The copies of a library of the driver, in order of preference: the resident one, the one that fits the kernel
/// module or WSL, then the OS loader's order. Where a file's name gives it away, the version of libcuda is the
/// newest CUDA that it runs, and that of any other is the driver's own. Those that the OS loader would not find by
/// itself have no origin.
inline Candidates find_drivers(Library library, const Setting<std::string>& pin, const Host& host,
                               Directories& directories) {
  const auto paths = driver_paths(library, pin, host, directories);
  Candidates drivers;
  std::set<FileId> seen;
  std::optional<std::size_t> fitting;
  std::optional<Version> kernel;
  for (const auto& [path, place] : paths) {
    const FileStatus status = os::status(path);
    const bool pinned = place.source == Source::explicit_paths;
    if (status.kind == FileKind::missing) continue;
    if (status.kind == FileKind::file && !seen.insert(status.id).second) {
      for (Candidate& same : drivers) same.pinned |= pinned && same.id == status.id;
      continue;
    }
    Candidate driver = make_candidate(path, status, inspect_file(path, status, host), place);
    const std::string real = os::real_path(path);
    const Version build = parse_name(file_name(real)).value_or(LibraryName{}).version;
    if (file_name(parent_path(real)) == "stubs")
      driver.lose(Verdict::stub, "a stub that exists only to link against");
    if (driver.in_the_running() && driver.library() != library)
      driver.lose(Verdict::not_a_library, cat("not ", descriptor_of(library).title, ": it is ", driver.soname));
    driver.name = {library};
    driver.pinned = pinned;
    driver.resident = place.source == Source::resident;
    driver.version = library == Library::driver ? cuda_of_driver_branch(build.major)
                     : build.minor >= 0         ? build
                                                : Version{};
    if (!kernel) kernel = kernel_module_version(read_start(host.system_root + "/proc/driver/nvidia/version", 512));
    const bool fits = kernel->known() ? build.minor >= 0 && compare(build, *kernel) == 0
                                      : ends_with(driver.directory, layouts::wsl_driver);
    if (!fitting && driver.in_the_running() && (driver.resident || fits)) fitting = drivers.size();
    drivers.push_back(std::move(driver));
  }
  // The OS loader gives everyone the resident copy, so a pin on another cannot be obeyed.
  if (pin.given() && !drivers.empty() && drivers[0].resident && !drivers[0].pinned)
    for (Candidate& driver : drivers)
      driver.lose(driver.pinned ? Verdict::conflict : Verdict::not_pinned,
                  driver.pinned
                      ? "not the copy that the process has already loaded, " + native_path(drivers[0].path)
                      : cat("not the one that ", pin.origin, " names"));
  if (fitting) {
    const auto first = drivers.begin() + static_cast<std::ptrdiff_t>(*fitting);
    std::rotate(drivers.begin(), first, first + 1);
  }
  return drivers;
}

}}}  // namespace cuload::v1::detail

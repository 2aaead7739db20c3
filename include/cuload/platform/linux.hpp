// Files, the environment and shared objects on Linux.
#pragma once

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <optional>
#include <system_error>

#include "../core/result.hpp"
#include "../core/text.hpp"
#include "types.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace os {

inline constexpr System system = System::gnu_linux;

/// Follows links. Telling a dangling link from a missing file costs a second look, which `tell_dangling` asks for.
inline FileStatus status(const std::string& path, bool tell_dangling = true) {
  struct stat info = {};
  if (::stat(path.c_str(), &info) == 0) {
    const FileKind kind = S_ISREG(info.st_mode)   ? FileKind::file
                          : S_ISDIR(info.st_mode) ? FileKind::directory
                                                  : FileKind::special;
    return {kind, static_cast<std::uint64_t>(info.st_size), {info.st_dev, info.st_ino}};
  }
  if (errno == ELOOP) return {FileKind::link_loop};
  if (errno == EACCES) return {FileKind::denied};
  return {tell_dangling && ::lstat(path.c_str(), &info) == 0 ? FileKind::dangling_link : FileKind::missing};
}

/// The names in a directory that `keep` accepts, in no order. Nothing if it cannot be read.
template <class Keep>
std::optional<Strings> list(const std::string& directory, Keep keep) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> stream(::opendir(directory.c_str()), close);
  if (!stream) return std::nullopt;
  Strings names;
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && keep(name)) names.emplace_back(name);
  }
  return names;
}

/// The absolute path with links resolved, or `path` itself if it does not exist.
inline std::string real_path(const std::string& path) {
  const auto release = [](char* text) { std::free(text); };
  const std::unique_ptr<char, decltype(release)> real(::realpath(path.c_str(), nullptr), release);
  return real ? real.get() : path;
}

/// A file open for reading. Opening never blocks, even if the path has become a FIFO.
class File {
 public:
  explicit File(const std::string& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  explicit operator bool() const { return descriptor_ >= 0; }

  /// Returns the count of bytes read, which is short only at the end of the file or on an error.
  std::size_t read(std::uint64_t offset, char* out, std::size_t count) const {
    std::size_t done = 0;
    while (done < count) {
      const ssize_t got = ::pread(descriptor_, out + done, count - done, static_cast<off_t>(offset + done));
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) break;
      done += static_cast<std::size_t>(got);
    }
    return done;
  }

 private:
  int descriptor_;
};

/// Waits for an exclusive lock on a file, which is created if need be. It shuts out other processes and other
/// threads until it is destroyed or the process dies. False if the file cannot be opened or locked. Lock a file
/// beside the one that `replace_file` writes: a lock stays with the file that was replaced.
class FileLock {
 public:
  explicit FileLock(const std::string& path)
      : descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666)) {
    // Only NFS needs write access, which another user's lock file may not grant.
    if (descriptor_ < 0 && errno == EACCES) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor_ < 0) return;
    do {
      held_ = ::flock(descriptor_, LOCK_EX) == 0;
    } while (!held_ && errno == EINTR);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (held_) ::flock(descriptor_, LOCK_UN);  // closing is not enough if a child has been forked since
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  explicit operator bool() const { return held_; }

 private:
  int descriptor_;
  bool held_ = false;
};

/// Returns 0 or the error.
inline int write_and_flush(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t done = ::write(descriptor, bytes.data(), bytes.size());
    if (done < 0 && errno != EINTR) return errno;
    if (done > 0) bytes.remove_prefix(static_cast<std::size_t>(done));
  }
  return ::fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
}

/// Gives a file new content in one step, or creates it. The bytes are on the disk before they take its name, and
/// on any failure the old file stays whole. It keeps its permissions, and a link to it stays a link.
inline Result<void> replace_file(const std::string& path, std::string_view bytes) {
  const auto failure = [&](const std::string& why) {
    return Error(ErrorCode::unusable, cat("cannot write ", path, ": ", why));
  };
  const std::string target = real_path(path);
  struct stat old = {};
  const bool existed = ::stat(target.c_str(), &old) == 0;
  if (existed && !S_ISREG(old.st_mode)) return failure("it is not a regular file");

  std::string temporary;
  int descriptor = -1;
  for (int attempt = 0; descriptor < 0; ++attempt) {
    temporary = cat(target, ".", ::getpid(), "-", attempt, ".tmp");
    descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existed ? 0600 : 0666);
    if (descriptor < 0 && errno != EEXIST) return failure(std::generic_category().message(errno));
  }
  if (existed) {
    // Only root may keep the owner, but any member may keep the group. Some file systems have neither, nor modes.
    [[maybe_unused]] const bool kept = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                       ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    ::fchmod(descriptor, old.st_mode & 0777);
  }
  int error = write_and_flush(descriptor, bytes);
  if (::close(descriptor) != 0 && error == 0 && errno != EINTR) error = errno;
  if (error == 0 && std::rename(temporary.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return {};
  ::unlink(temporary.c_str());
  return failure(std::generic_category().message(error));
}

/// Makes a directory and those above it. True if it is there afterwards.
inline bool make_directories(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    ::mkdir(path.substr(0, end).c_str(), 0777);
  }
  return status(path, false).kind == FileKind::directory;
}

/// True in a set-uid, set-gid or capability-raising process, whose environment is another user's input.
inline bool privileged() { return ::getauxval(AT_SECURE) != 0; }

inline Environment environment() {
  Environment variables;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

inline std::string executable_path() {
  char path[4096];
  const ssize_t length = ::readlink("/proc/self/exe", path, sizeof path);
  return length > 0 ? std::string(path, static_cast<std::size_t>(length)) : std::string();
}

/// The path that the program was started by. Unlike `executable_path` it keeps links, and so leads to the
/// virtual environment of a Python interpreter.
inline std::string launch_path() {
  if (contains(program_invocation_name, "/")) return program_invocation_name;
  const auto* name = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  return name ? name : "";
}

/// The file of the loaded module that holds `address`. Empty for the executable.
inline std::string module_path(const void* address) {
  std::pair<std::uintptr_t, std::string> search(reinterpret_cast<std::uintptr_t>(address), "");
  ::dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        auto& [wanted, found] = *static_cast<decltype(search)*>(data);
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const auto& segment = module->dlpi_phdr[i];
          if (segment.p_type != PT_LOAD || wanted - module->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
            continue;
          found = module->dlpi_name ? module->dlpi_name : "";
          return 1;
        }
        return 0;
      },
      &search);
  return search.second;
}

/// The paths of all loaded shared objects, in load order.
inline Strings resident_modules() {
  Strings paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        if (module->dlpi_name && *module->dlpi_name) static_cast<Strings*>(data)->emplace_back(module->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

/// The running glibc's version. Unknown with another C library.
inline Version libc_version() {
#ifdef _CS_GNU_LIBC_VERSION
  char text[64] = {};
  if (::confstr(_CS_GNU_LIBC_VERSION, text, sizeof text) > 6) return leading_version(text + 6);  // "glibc 2.36"
#endif
  return {};
}

/// Opens a library without adding its symbols to the global scope. The error holds the OS loader's own words.
inline Result<void*> open_library(const std::string& path) {
  if (void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
  const char* reason = ::dlerror();
  return Error(ErrorCode::unusable, reason ? reason : "dlopen failed");
}

/// After `open_library` has failed for a file in `directory`: which of its `needs` is nowhere to be found, on a
/// system whose loader does not say. This one does.
inline std::string missing_dependency(const std::string& /*directory*/, const Strings& /*needs*/) { return {}; }

inline void close_library(void* handle) { ::dlclose(handle); }

using Symbol = void (*)();

inline Symbol find_symbol(void* handle, const char* name) {
  void* address = ::dlsym(handle, name);
  if (!address) ::dlerror();  // leave no stale message for the host's next dlerror()
  return reinterpret_cast<Symbol>(address);
}

}}}}  // namespace cuload::v1::detail::os

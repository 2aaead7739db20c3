// Files, the environment and DLLs on Windows.
#pragma once

#include <memory>
#include <optional>

#include "../core/result.hpp"
#include "types.hpp"
#include "win32_text.hpp"

namespace cuload { inline namespace v1 { namespace detail {
namespace win32 {

/// Keeps this thread from showing a dialog for a bad DLL or a drive with no disk.
class NoDialogs {
 public:
  NoDialogs() { SetThreadErrorMode(before_ | no_error_dialogs, nullptr); }
  NoDialogs(const NoDialogs&) = delete;
  NoDialogs& operator=(const NoDialogs&) = delete;
  ~NoDialogs() { SetThreadErrorMode(before_, nullptr); }

 private:
  Dword before_ = GetThreadErrorMode();
};

inline bool is_valid(void* handle) { return reinterpret_cast<std::intptr_t>(handle) != -1; }

/// An open file that stands in no other program's way.
class Handle {
 public:
  Handle(const std::string& path, Dword access, Dword disposition, Dword flags = 0, Security security = {}) {
    const NoDialogs quiet;
    const std::wstring name = to_system_path(path);
    handle_ = CreateFileW(name.c_str(), access, share_all, security.raw(), disposition, flags, nullptr);
    error_ = GetLastError();
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (*this) CloseHandle(handle_);
  }
  explicit operator bool() const { return is_valid(handle_); }
  [[nodiscard]] void* get() const { return handle_; }
  /// Why it is not open.
  [[nodiscard]] Dword error() const { return error_; }

 private:
  void* handle_;
  Dword error_;
};

inline Dword attributes_of(const std::string& path) {
  const NoDialogs quiet;
  return GetFileAttributesW(to_system_path(path).c_str());
}

inline std::string file_of(Module library) {
  return from_system_path(
      read_text([&](wchar_t* out, Dword size) { return GetModuleFileNameW(library, out, size); }));
}

/// One read or write moves at most this much.
inline Dword chunk(std::size_t count) { return static_cast<Dword>(std::min<std::size_t>(count, 1U << 30)); }

/// Returns 0 or the error.
inline Dword write_and_flush(const Handle& file, std::string_view bytes) {
  for (Dword done = 0; !bytes.empty(); bytes.remove_prefix(done))
    if (!WriteFile(file.get(), bytes.data(), chunk(bytes.size()), &done, nullptr)) return GetLastError();
  return FlushFileBuffers(file.get()) ? 0 : GetLastError();
}

/// Returns 0 or the error. A reader or a virus scanner that has either file open blocks a rename for a moment.
inline Dword rename_over(const std::wstring& from, const std::wstring& to) {
  for (Dword pause = 1;; ++pause) {
    if (MoveFileExW(from.c_str(), to.c_str(), move_replace | move_write_through)) return 0;
    const Dword error = GetLastError();
    if (pause > 60 || (error != error_access_denied && error != error_sharing_violation)) return error;
    Sleep(pause);
  }
}

/// Windows says "not found" of a DLL that is there, and "not a Win32 application" of one that is 32-bit.
inline std::string explain_load_error(Dword code) {
  const auto numbered = [&](const char* words) { return cat(words, " (Windows error ", code, ")"); };
  switch (code) {
    case error_module_not_found:
      return numbered("a DLL that it needs is not beside it, beside the program or in System32");
    case error_procedure_not_found:
      return numbered("a DLL that it needs is of another version, and lacks a function");
    case error_bad_format: return numbered("it, or a DLL that it needs, is damaged or for another architecture");
    case error_initialisation_failed:
      return numbered("its start-up code failed; an old Visual C++ runtime in the process is a common cause");
    case error_commit_limit: return numbered("the paging file is too small to map it");
    default: return error_text(code);
  }
}

}  // namespace win32

namespace os {

inline constexpr System system = System::windows;

inline FileStatus status(const std::string& path, bool tell_dangling = true) {
  const win32::Handle file(path, 0, win32::open_existing, win32::backup_semantics);
  if (!file) {
    if (file.error() == win32::error_link_loop) return {FileKind::link_loop};
    if (file.error() == win32::error_cannot_access) return {FileKind::special};
    if (file.error() == win32::error_access_denied || file.error() == win32::error_sharing_violation)
      return {FileKind::denied};
    const win32::Dword attributes = tell_dangling ? win32::attributes_of(path) : win32::no_attributes;
    const bool link = attributes != win32::no_attributes && (attributes & win32::attribute_link) != 0;
    return {link ? FileKind::dangling_link : FileKind::missing};
  }
  win32::FileInformation info = {};
  if (win32::GetFileType(file.get()) != win32::type_disk ||
      !win32::GetFileInformationByHandle(file.get(), info.raw()))
    return {FileKind::special};
  const auto whole = [](std::uint64_t high, std::uint64_t low) { return high << 32 | low; };
  std::uint64_t index = whole(info.index_high, info.index_low);
  // Some network and virtual drives give every file the same number.
  if (index == 0 || index == ~std::uint64_t{0}) index = std::hash<std::string>{}(lower(path));
  return {(info.attributes & win32::attribute_directory) != 0 ? FileKind::directory : FileKind::file,
          whole(info.size_high, info.size_low),
          {info.volume, index}};
}

template <class Keep>
std::optional<Strings> list(const std::string& directory, Keep keep) {
  if (directory.empty()) return std::nullopt;
  const win32::NoDialogs quiet;
  const std::wstring pattern = win32::to_system_path(directory + "/*");
  win32::FindData entry = {};
  void* const search = win32::FindFirstFileW(pattern.c_str(), entry.raw());
  Strings names;
  if (!win32::is_valid(search)) {
    // The root of an empty drive has not even a "." to find.
    if (win32::GetLastError() == win32::error_file_not_found &&
        status(directory, false).kind == FileKind::directory)
      return names;
    return std::nullopt;
  }
  const auto close = [](void* open) { win32::FindClose(open); };
  const std::unique_ptr<void, decltype(close)> closer(search, close);
  do {
    std::string name = win32::narrow(entry.name);
    if (name != "." && name != ".." && keep(std::string_view(name))) names.push_back(std::move(name));
  } while (win32::FindNextFileW(search, entry.raw()));
  return names;
}

inline std::string real_path(const std::string& path) {
  const win32::Handle file(path, 0, win32::open_existing, win32::backup_semantics);
  if (!file) return path;
  const std::wstring real = win32::read_text(
      [&](wchar_t* out, win32::Dword size) { return win32::GetFinalPathNameByHandleW(file.get(), out, size, 0); });
  // A RAM disk may not know its own name.
  return win32::from_system_path(real.empty() ? win32::to_system_path(path) : real);
}

class File {
 public:
  explicit File(const std::string& path) : file_(path, win32::generic_read, win32::open_existing) {}
  explicit operator bool() const { return static_cast<bool>(file_); }

  std::size_t read(std::uint64_t offset, char* out, std::size_t count) const {
    std::size_t done = 0;
    while (done < count) {
      win32::Position position(offset + done);
      win32::Dword got = 0;
      if (!win32::ReadFile(file_.get(), out + done, win32::chunk(count - done), &got, position.raw()) || got == 0)
        break;
      done += got;
    }
    return done;
  }

 private:
  win32::Handle file_;
};

class FileLock {
 public:
  explicit FileLock(const std::string& path) : file_(path, win32::generic_read, win32::open_always) {
    held_ = file_ && win32::LockFileEx(file_.get(), win32::lock_exclusive, 0, 1, 0, byte_.raw());
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (held_) win32::UnlockFileEx(file_.get(), 0, 1, 0, byte_.raw());
  }
  explicit operator bool() const { return held_; }

 private:
  win32::Handle file_;
  /// Windows refuses to read a locked byte, so this one lies far past any content.
  win32::Position byte_{std::uint64_t{1} << 62};
  bool held_ = false;
};

inline Result<void> replace_file(const std::string& path, std::string_view bytes) {
  const auto failure = [&](const std::string& why) {
    return Error(ErrorCode::unusable, cat("cannot write ", replace_all(path, "/", "\\"), ": ", why));
  };
  const std::string target = real_path(path);
  const std::wstring name = win32::to_system_path(target);
  const FileKind kind = status(target, false).kind;
  if (kind == FileKind::directory || kind == FileKind::special) return failure("it is not a regular file");
  if (kind == FileKind::file && (win32::attributes_of(target) & win32::attribute_read_only) != 0)
    return failure(win32::error_text(win32::error_access_denied));

  win32::Dword size = 0;
  win32::GetFileSecurityW(name.c_str(), win32::access_list, nullptr, 0, &size);
  std::vector<char> permissions(size);
  win32::Security security;
  if (size != 0 && win32::GetFileSecurityW(name.c_str(), win32::access_list, permissions.data(), size, &size))
    security.descriptor = permissions.data();

  for (int attempt = 0;; ++attempt) {
    const std::string temporary = cat(target, ".", win32::GetCurrentThreadId(), "-", attempt, ".tmp");
    win32::Dword error = 0;
    if (const win32::Handle file(temporary, win32::generic_write, win32::create_new, 0, security); file)
      error = win32::write_and_flush(file, bytes);
    else if (file.error() == win32::error_file_exists)
      continue;
    else
      return failure(win32::error_text(file.error()));
    if (error == 0) error = win32::rename_over(win32::to_system_path(temporary), name);
    if (error == 0) return {};
    win32::DeleteFileW(win32::to_system_path(temporary).c_str());
    return failure(win32::error_text(error));
  }
}

inline bool make_directories(const std::string& path) {
  const win32::NoDialogs quiet;
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find_first_of("/\\", end + 1);
    win32::CreateDirectoryW(win32::to_system_path(path.substr(0, end)).c_str(), nullptr);
  }
  return status(path, false).kind == FileKind::directory;
}

/// An elevated process has its own user's environment, not its caller's.
inline bool privileged() { return false; }

inline Environment environment() {
  const auto release = [](wchar_t* text) { win32::FreeEnvironmentStringsW(text); };
  const std::unique_ptr<wchar_t, decltype(release)> block(win32::GetEnvironmentStringsW(), release);
  Environment variables;
  for (const wchar_t* at = block.get(); at && *at;) {
    const std::wstring_view entry = at;
    // Entries such as "=C:=C:\dir" are the shell's notes, not variables.
    if (const std::size_t equals = entry.find(L'='); equals != 0 && equals != std::wstring_view::npos)
      variables.emplace_back(win32::narrow(entry.substr(0, equals)), win32::narrow(entry.substr(equals + 1)));
    at += entry.size() + 1;
  }
  return variables;
}

inline std::string executable_path() { return real_path(win32::file_of(nullptr)); }
inline std::string launch_path() { return win32::file_of(nullptr); }

inline std::string module_path(const void* address) {
  win32::Module found = nullptr;
  win32::GetModuleHandleExW(win32::module_from_address | win32::module_unreferenced,
                            static_cast<const wchar_t*>(address), &found);
  return found && found != win32::GetModuleHandleW(nullptr) ? win32::file_of(found) : std::string();
}

inline Strings resident_modules() {
  std::vector<win32::Module> modules;
  std::size_t count = 64;
  do {
    modules.resize(2 * count);
    win32::Dword bytes = 0;
    if (!win32::K32EnumProcessModules(win32::GetCurrentProcess(), modules.data(),
                                      win32::chunk(modules.size() * sizeof(void*)), &bytes))
      return {};
    count = bytes / sizeof(void*);
  } while (count > modules.size());
  Strings paths;
  // The executable comes first. A module that has been unloaded since has no name.
  for (std::size_t i = 1; i < count; ++i)
    if (std::string path = win32::file_of(modules[i]); !path.empty()) paths.push_back(std::move(path));
  return paths;
}

inline Version libc_version() { return {}; }

/// What the library needs is looked for beside it, beside the program, in the directories that the program has
/// added and in System32: never on PATH or in the working directory.
inline Result<void*> open_library(const std::string& path) {
  const win32::NoDialogs quiet;
  std::wstring name = win32::to_system_path(path);
  if (name.find(L'.', name.rfind(L'\\') + 1) == std::wstring::npos) name += L'.';  // or Windows adds ".dll"
  if (void* handle = win32::LoadLibraryExW(name.c_str(), nullptr,
                                           win32::search_dll_directory | win32::search_default_directories))
    return handle;
  const win32::Dword code = win32::GetLastError();
  if (status(path, false).kind == FileKind::missing)
    return Error(ErrorCode::unusable, replace_all(path, "/", "\\") + " does not exist");
  return Error(ErrorCode::unusable, win32::explain_load_error(code));
}

inline std::string missing_dependency(const std::string& directory, const Strings& needs) {
  const std::string program = launch_path();
  const std::string places[] = {directory, program.substr(0, program.rfind('/')),
                                win32::from_system_path(win32::read_text([](wchar_t* out, win32::Dword size) {
                                  return win32::GetSystemDirectoryW(out, size);
                                }))};
  for (const std::string& need : needs) {
    const auto holds = [&](const std::string& place) {
      return status(cat(place, "/", need)).kind == FileKind::file;
    };
    const bool api_set = starts_with(lower(need), "api-ms-") || starts_with(lower(need), "ext-ms-");
    if (!api_set && !win32::GetModuleHandleW(win32::widen(need).c_str()) &&
        std::none_of(std::begin(places), std::end(places), holds))
      return need;
  }
  return {};
}

inline void close_library(void* handle) { win32::FreeLibrary(static_cast<win32::Module>(handle)); }

using Symbol = void (*)();

inline Symbol find_symbol(void* handle, const char* name) {
  return reinterpret_cast<Symbol>(win32::GetProcAddress(static_cast<win32::Module>(handle), name));
}

}  // namespace os
}}}  // namespace cuload::v1::detail

// The tuning store's file: where it is, and reading and adding to it beside other threads and processes.
#pragma once

#include <chrono>
#include <thread>

#include "../../base/message.hpp"
#include "../../load/discovery/typed.hpp"
#include "format.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr std::size_t max_store_bytes = 128 << 20;

/// The store's absolute path, so that a later change of directory does not move it. Empty if there is no store.
inline std::string store_path(const std::string& option, const Process& process) {
  std::string path = process.system == System::windows ? replace_all(option, "\\", "/") : option;
  if (path.empty()) path = typed_path(process.variable("CULOAD_CACHE").value_or(""), process);
  return path.empty() || is_absolute(path) ? path : join_path(os::real_path("."), path);
}

/// One object serves one thread at a time. Any number of them may share a file.
class Store {
 public:
  using Patience = std::chrono::milliseconds;

  /// Creates no file. A write gives up on a lock that is held for `patience` while the store does not change.
  static Result<Store> open(std::string path, Patience patience = std::chrono::seconds(10)) {
    Store store(std::move(path), patience);
    if (const auto ok = store.read(); !ok) return ok.error();
    return store;
  }

  /// Takes in what others have written since. Readers need no lock, because a write replaces the whole file.
  Result<void> refresh() { return seen_ && same(*seen_, os::status(path_)) ? verdict() : read(); }

  [[nodiscard]] std::optional<std::string> find(const StoreKey& key) const { return text_.find(key); }

  /// The whole file, as it was last read or written.
  [[nodiscard]] std::string_view text() const { return text_.bytes(); }

  /// Adds or replaces choices, in one write. If that fails, neither the file nor this object has them. A file that
  /// has grown past `trim_above` bytes first loses its older half, which is for a cache of cuload's own making.
  Result<void> put(const std::vector<std::pair<StoreKey, std::string>>& choices,
                   std::size_t trim_above = SIZE_MAX) {
    // So that no lock file is made beside something that is not a store.
    if (auto ok = refresh(); !ok) return ok;
    if (const auto ok = os::make_directories(parent_path(path_)); !ok)
      return unwritten(cat("its directory cannot be made: ", ok.error().what()));
    // Opening a link that leads nowhere yet makes its target, which a rename would not.
    if (os::status(path_).kind == FileKind::dangling_link)
      if (const os::FileLock made(path_); !made && !made.busy())
        return unwritten("the file that it links to cannot be made: " + made.failure());
    // Beside the real file, so that every name of it has the same lock.
    const std::string file = os::real_path(path_);
    std::optional<os::FileLock> lock;
    // Anyone who can open the lock file can hold it, and so stop every writer.
    os::make_file_like(file + ".lock", file);
    os::narrow_permissions(file + ".lock", file);
    if (auto ok = wait_for(lock, file + ".lock"); !ok) return ok;
    // The status is not trusted here: two writes within a tick of the clock can leave it as it was.
    if (auto ok = read(); !ok) return ok;
    auto kept = text_.bytes().size() > trim_above ? text_.newer_half() : Result<StoreText>(text_);
    if (!kept) return kept.error();
    StoreText& text = *kept;
    for (const auto& [key, name] : choices) text.set(key, name);
    if (text.bytes().size() > max_store_bytes)
      return unwritten(cat("it is full, at ", max_store_bytes >> 20, " MiB; delete the lines of old versions"));
    remove_leftovers(file);
    if (const auto ok = os::replace_file(file, text.bytes()); !ok) return unwritten(ok.error().what());
    text_ = std::move(text);
    seen_ = os::status(path_);
    return {};
  }

  /// For people: which lines were skipped. Empty if none were.
  [[nodiscard]] std::string damage() const {
    Strings numbers;
    for (const std::size_t line : text_.damaged()) numbers.push_back(cat(line));
    if (numbers.empty()) return {};
    const std::size_t more = text_.damaged_count() - numbers.size();
    return cat("skipped damaged line", numbers.size() > 1 ? "s " : " ", join(numbers, ", "),
               more ? cat(" and ", more, " more") : "", " of ", title());
  }

  /// How often this object has parsed the file.
  [[nodiscard]] int parses() const { return parses_; }

 private:
  Store(std::string path, Patience patience) : path_(std::move(path)), patience_(patience) {}

  static bool same(const FileStatus& a, const FileStatus& b) {
    return a.kind == b.kind && a.id == b.id && a.size == b.size && a.changed == b.changed;
  }

  /// Of writers that were killed. Only the holder of the lock may call it.
  static void remove_leftovers(const std::string& file) {
    const std::string pattern = temporary_name(file_name(file), "/"), directory = parent_path(file);
    const Strings ends = split(pattern, "/");
    const auto left = [&](std::string_view name) { return starts_with(name, ends[0]) && ends_with(name, ends[1]); };
    for (const std::string& name : os::list(directory, left).value_or(Strings()))
      os::remove_file(join_path(directory, name));
  }

  [[nodiscard]] std::string title() const { return "the tuning store " + printable(native_path(path_)); }
  [[nodiscard]] Error unwritten(const std::string& why) const {
    return {ErrorCode::store, cat("cuload: ", title(), " was not written: ", why, ".")};
  }
  [[nodiscard]] Error refused(const std::string& clause) const {
    return error_with_fix(ErrorCode::store, cat(title(), " ", clause),
                          "name another file in ContextOptions::store or CULOAD_CACHE. This one was left as it is");
  }

  /// A holder that is stopped must not stop every plan on the machine, but a queue that moves is waited out.
  Result<void> wait_for(std::optional<os::FileLock>& lock, const std::string& path) const {
    FileStatus last = os::status(path_);
    Patience waited(0);
    for (Patience pause(1); !lock.emplace(path); pause = std::min(2 * pause, Patience(16))) {
      if (!lock->busy()) return unwritten("its .lock file cannot be made or locked: " + lock->failure());
      if (const FileStatus now = os::status(path_); !same(std::exchange(last, now), now)) waited = {};
      if (waited >= patience_)
        return unwritten(
            cat("another writer has held its .lock file for ", patience_.count(), " ms, and may be stopped"));
      std::this_thread::sleep_for(pause);
      waited += pause;
    }
    return {};
  }

  Result<void> read() {
    const FileStatus status = os::status(path_);
    seen_.reset();
    refusal_.reset();
    auto bytes = bytes_of(status);
    if (!bytes) {
      text_ = {};
      return bytes.error();  // not remembered: it may work next time, and is quick to try
    }
    if (*bytes = plain_text(std::move(*bytes)); *bytes != text_.bytes()) {
      text_ = {};
      ++parses_;
      if (auto text = StoreText::parse(std::move(*bytes)))
        text_ = std::move(*text);
      else
        refusal_ = refused(text.error().what());
    }
    seen_ = status;
    return verdict();
  }

  [[nodiscard]] Result<void> verdict() const { return refusal_ ? Result<void>(*refusal_) : Result<void>(); }

  [[nodiscard]] Result<std::string> bytes_of(const FileStatus& status) const {
    if (status.kind == FileKind::directory) return refused("is a directory, not a file");
    if (status.kind == FileKind::special) return refused("is not a regular file");
    if (status.kind == FileKind::link_loop) return refused("is a loop of links");
    const auto too_large = [&] {
      return refused(cat("is larger than a store may be, which is ", max_store_bytes >> 20, " MiB"));
    };
    if (status.size > max_store_bytes) return too_large();
    // Even if the status says missing, which it also says of a disk that fails.
    auto bytes = os::read_whole(path_, max_store_bytes + 1);
    if (!bytes) return refused(cat("cannot be read: ", bytes.error().what()));
    if (bytes->size() > max_store_bytes) return too_large();
    return bytes;
  }

  std::string path_;
  Patience patience_;
  /// What the file held when it last had the status `seen_`: a text, or something to refuse.
  StoreText text_;
  std::optional<Error> refusal_;
  std::optional<FileStatus> seen_;
  int parses_ = 0;
};

}}}  // namespace cuload::v1::detail

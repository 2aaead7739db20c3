// Keeps the fast path's verdicts and kernels between runs: in the store that CULOAD_CACHE names, or else in one
// that is private to the user.
#pragma once

#include <charconv>
#include <mutex>
#include <unordered_set>

#include "../../runtime/jit/disk_cache.hpp"
#include "../../runtime/store/store.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// Empty if the user has no home.
inline std::string private_cache_directory(const Process& process) {
  const auto place = [&](const char* variable, const char* below) {
    const std::string path = typed_path(process.variable(variable).value_or(""), process);
    return is_absolute(path) ? join_path(path, below) : "";
  };
  if (process.system == System::windows) return place("LOCALAPPDATA", "cuload");
  const std::string named = place("XDG_CACHE_HOME", "cuload");
  return named.empty() ? place("HOME", ".cache/cuload") : named;
}

/// Safe in any thread. It reads the store once, so that what others add does not change a running program's
/// results.
class Cache {
 public:
  /// Creates no file.
  explicit Cache(const Process& process) : path_(store_path("", process)), is_private_(path_.empty()) {
    if (const auto opened = open(process); !opened) {
      trouble_ = opened.error();
      path_.clear();
    }
  }

  /// Why nothing is kept.
  [[nodiscard]] const std::optional<Error>& trouble() const { return trouble_; }
  [[nodiscard]] DiskCache kernels() const { return DiskCache::beside(path_); }

  /// Each key's options hold this, with the digest of all the call's facts.
  static std::string tag(const char* function, std::uint64_t digest) {
    return cat(tag_start, function, " ", digest);
  }

  /// False if no key has this digest in its tag. That is far quicker to tell than a key is to spell.
  [[nodiscard]] bool may_hold(std::uint64_t digest) {
    const std::lock_guard<std::mutex> lock(remembering_);
    return digests_.count(digest) != 0;
  }

  /// It also knows this run's own verdicts, for a second GPU of the same kind or the same one after a reset.
  [[nodiscard]] std::optional<std::string> find(const StoreKey& key) {
    const std::lock_guard<std::mutex> lock(remembering_);
    if (const auto own = own_.find(key.text()); own != own_.end()) return own->second;
    return as_opened_ ? as_opened_->find(key) : std::nullopt;
  }

  /// Call it before the first kernel is compiled, whose directory would otherwise be open to others.
  Result<void> make_room() const {
    return is_private_ && !path_.empty() ? os::make_private_directory(parent_path(path_)) : Result<void>();
  }

  Result<void> put(const StoreKey& key, const std::string& verdict) {
    constexpr std::size_t private_limit = 2 << 20;
    remember(key, verdict);
    const std::lock_guard<std::mutex> lock(writing_);
    if (!as_opened_) return {};
    if (!written_) written_ = as_opened_;
    return written_->put({{key, verdict}}, is_private_ ? private_limit : SIZE_MAX);
  }

 private:
  static constexpr std::string_view tag_start = ", for ";

  void note_tags(std::string_view text) {
    for (std::size_t at = text.find(tag_start); at != std::string_view::npos; at = text.find(tag_start, at + 1)) {
      const std::size_t space = text.find(' ', at + tag_start.size());
      if (space == std::string_view::npos) return;
      std::uint64_t digest = 0;
      std::from_chars(text.data() + space + 1, text.data() + text.size(), digest);
      digests_.insert(digest);
    }
  }

  void remember(const StoreKey& key, const std::string& verdict) {
    const std::lock_guard<std::mutex> lock(remembering_);
    own_[key.text()] = verdict;
    note_tags(key.options);
  }

  Result<void> open(const Process& process) {
    if (is_private_) {
      const std::string directory = private_cache_directory(process);
      if (directory.empty()) return no_private_cache("the user has no home directory");
      if (const auto distrust = objection(directory)) return no_private_cache(distrust->cause());
      path_ = join_path(directory, "fast.store");
    }
    // The process waits for a writer at its exit.
    auto store = Store::open(path_, std::chrono::seconds(1));
    if (!store) return store.error();
    note_tags(as_opened_.emplace(std::move(*store)).text());
    return {};
  }

  /// A directory that is not there yet may lie in one that is open to all, as /tmp is. It is made private then.
  static std::optional<Distrust> objection(const std::string& directory) {
    const auto distrust = Trust().objection(directory);
    return distrust && (distrust->owns || exists(directory)) ? distrust : std::nullopt;
  }

  static Error no_private_cache(const std::string& why) {
    return error_with_fix(ErrorCode::store, "the fast path has no cache and tunes anew in each run, because " + why,
                          "name a file for it in CULOAD_CACHE");
  }

  std::string path_;
  bool is_private_;
  std::optional<Error> trouble_;
  std::optional<Store> as_opened_, written_;
  std::map<std::string, std::string> own_;
  std::unordered_set<std::uint64_t> digests_;
  /// No caller waits for the disk.
  std::mutex remembering_, writing_;
};

}}}}  // namespace cuload::v1::detail::fast

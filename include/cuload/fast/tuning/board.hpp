// The problems that a context has met, and how far the tuning of each has come.
#pragma once

#include <condition_variable>
#include <unordered_map>

#include "../calls/signature.hpp"
#include "verdict.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// One problem, or a range of its batch sizes: those above half of the signature's, which is a power of two.
struct Entry {
  enum class Stage { unasked, wished, settled };
  static constexpr std::size_t not_asked = SIZE_MAX;

  [[nodiscard]] bool is_settled() const { return stage.load(std::memory_order_acquire) == Stage::settled; }

  [[nodiscard]] std::int64_t worth() const { return calls * signature.site->worth_of_call(); }

  const Signature signature;
  const bool is_range;
  std::atomic<Stage> stage{Stage::unasked};
  /// Those that went to the vendor for want of a verdict.
  std::atomic<std::int64_t> calls{0};
  /// How many batch sizes of this problem the program has used. Null if it has no batch.
  const std::atomic<int>* sizes = nullptr;
  /// The workspace that the vendor asks for: for the problem, or for the first size that was met of the range.
  std::atomic<std::size_t> vendor_workspace{not_asked};
  /// The Board's mutex guards these.
  Verdict verdict = {};
  bool is_from_store = false;
};

/// Safe in any thread. Its entries last as long as it does.
class Board {
 public:
  /// Null if it has not been added.
  Entry* find(const Signature& signature, bool is_range) {
    const std::string key = key_of(signature, is_range);
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto known = entries_.find(key);
    return known == entries_.end() ? nullptr : known->second.get();
  }

  /// Null where there are too many. If another thread was first, this is that thread's entry.
  Entry* add(const Signature& signature, bool is_range, const std::optional<std::string>& stored) {
    constexpr std::size_t most = 1 << 15;
    std::string key = key_of(signature, is_range);
    const std::lock_guard<std::mutex> lock(mutex_);
    if (const auto known = entries_.find(key); known != entries_.end()) return known->second.get();
    if (entries_.size() >= most) return nullptr;
    std::unique_ptr<Entry> entry(new Entry{signature, is_range});
    if (!is_range && signature.batch() > 0) {
      std::atomic<int>& sizes = families_[key_of(signature.with_batch(0), false)];
      ++sizes;
      entry->sizes = &sizes;
    }
    if (stored) {
      entry->verdict = Verdict::parse(*stored);
      entry->is_from_store = true;
      entry->stage = Entry::Stage::settled;
    }
    return entries_.emplace(std::move(key), std::move(entry)).first->second.get();
  }

  Verdict verdict_of(const Entry& entry) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return entry.verdict;
  }

  /// Returns whether the caller has to start the tuning thread.
  bool wish(Entry& entry) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (entry.stage != Entry::Stage::unasked) return false;
    wishes_.push_back(&entry);
    entry.stage = Entry::Stage::wished;
    changed_.notify_all();
    return !std::exchange(has_worker_, true);
  }

  /// The wish that is worth most, or null.
  Entry* next_wish() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (wishes_.empty()) return nullptr;
    const auto most = std::max_element(wishes_.begin(), wishes_.end(),
                                       [](const Entry* a, const Entry* b) { return a->worth() < b->worth(); });
    Entry* entry = std::exchange(*most, wishes_.back());
    wishes_.pop_back();
    return entry;
  }

  /// Returns also once the board is closed.
  void wait_for_wish() {
    std::unique_lock<std::mutex> lock(mutex_);
    changed_.wait(lock, [&] { return !wishes_.empty() || is_closed_; });
  }

  void close() {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

  /// For a tuning thread that could not start or go on. Whatever was wished for stays with the vendor.
  void fail_wishes() {
    const std::lock_guard<std::mutex> lock(mutex_);
    for (const auto& [key, entry] : entries_)
      if (entry->stage == Entry::Stage::wished) {
        entry->verdict.fate = Fate::failed;
        entry->stage = Entry::Stage::settled;
      }
    wishes_.clear();
    has_worker_ = false;
  }

  void settle(Entry& entry, Verdict verdict) {
    const std::lock_guard<std::mutex> lock(mutex_);
    entry.verdict = std::move(verdict);
    entry.stage = Entry::Stage::settled;
  }

  /// Has it wished for again, after many more calls.
  static void put_off(Entry& entry) {
    entry.calls = -1000;
    entry.stage = Entry::Stage::unasked;
  }

  /// For a verdict that cannot be carried out, as when its kernels have left the cache. Returns whether another one
  /// is to be had.
  bool reopen(Entry& entry) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (std::exchange(entry.is_from_store, false)) entry.stage = Entry::Stage::unasked;
    return !entry.is_settled();
  }

 private:
  static std::string key_of(const Signature& signature, bool is_range) {
    return cat(address_of(signature.site), is_range ? "r" : "=", signature.bytes());
  }

  std::mutex mutex_;
  std::unordered_map<std::string, std::unique_ptr<Entry>> entries_;
  std::unordered_map<std::string, std::atomic<int>> families_;
  std::vector<Entry*> wishes_;
  std::condition_variable changed_;
  bool has_worker_ = false, is_closed_ = false;
};

}}}}  // namespace cuload::v1::detail::fast

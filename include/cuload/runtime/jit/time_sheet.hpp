// Adds up what the thread that makes plans spends its time on, so that a benchmark can tell what bounds it.
#pragma once

#include <array>
#include <chrono>
#include <utility>

namespace cuload { inline namespace v1 { namespace detail {

using Clock = std::chrono::steady_clock;

enum class Activity : std::size_t {
  opening_libraries,
  waiting_for_nvrtc,
  loading_kernels,
  building_vendor_plans,
  making_operands,
  checking,
  timing,
  other
};

/// For one thread at a time.
class TimeSheet {
 public:
  /// Books its life to one activity, less that of the Entries within it.
  class Entry {
   public:
    Entry(TimeSheet& sheet, Activity activity) : sheet_(sheet), before_(sheet.change_to(activity)) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { sheet_.change_to(before_); }

   private:
    TimeSheet& sheet_;
    Activity before_;
  };

  /// Calls `work` within an Entry.
  template <class Work>
  auto book(Activity activity, Work work) {
    const Entry entry(*this, activity);
    return work();
  }

  [[nodiscard]] Clock::duration spent_on(Activity activity) const {
    return spent_[static_cast<std::size_t>(activity)];
  }

 private:
  Activity change_to(Activity next) {
    const Clock::time_point now = Clock::now();
    spent_[static_cast<std::size_t>(current_)] += now - std::exchange(since_, now);
    return std::exchange(current_, next);
  }

  std::array<Clock::duration, static_cast<std::size_t>(Activity::other) + 1> spent_ = {};
  Activity current_ = Activity::other;
  Clock::time_point since_ = Clock::now();
};

}}}  // namespace cuload::v1::detail

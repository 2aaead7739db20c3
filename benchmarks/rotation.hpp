// How the calls that rotate through copies of the weights are shared out among CUDA graphs.
#pragma once

#include <algorithm>
#include <cstddef>

namespace bench {

/// Long enough to hide the launch of a graph.
inline constexpr double timed_replay_us = 1000;

/// One pass through all copies can take a hundred times as long as a timing needs. It is then cut into parts, and
/// each launch runs the next one. All contenders of a row share the parts, so none meets weights that another has
/// just read.
class Rotation {
 public:
  explicit Rotation(std::size_t copies = 1) : copies_(copies) {}

  [[nodiscard]] std::size_t copies() const { return copies_; }
  /// Known after the first `calls_per_part`.
  [[nodiscard]] std::size_t parts() const { return parts_; }

  /// For a graph of about `replay_us`. The first contender to ask decides on the parts, and leaves them long
  /// enough for one that is twice as fast.
  std::size_t calls_per_part(double call_us, double replay_us) {
    if (parts_ == 0) parts_ = std::max<std::size_t>(copies_ / calls_in(2 * timed_replay_us, call_us), 1);
    if (parts_ > 1) return copies_ / parts_;
    return (std::min(calls_in(replay_us, call_us), most_calls) + copies_ - 1) / copies_ * copies_;
  }

 private:
  static constexpr std::size_t most_calls = 256;

  static std::size_t calls_in(double us, double call_us) {
    return static_cast<std::size_t>(std::max(us / std::max(call_us, 1.0), call_us < timed_replay_us ? 2.0 : 1.0));
  }

  std::size_t copies_, parts_ = 0;
};

}  // namespace bench

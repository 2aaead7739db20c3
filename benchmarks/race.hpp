// The contenders of one row: each is captured and checked as it enters, and then all are timed in turns.
#pragma once

#include "check.hpp"
#include "results.hpp"

namespace bench {

class Race {
 public:
  Race(Gpu& gpu, const Tensors& tensors, Checker checker, RowResult& result)
      : gpu_(gpu), tensors_(tensors), checker_(std::move(checker)), result_(result) {}

  /// The first is the vendor's first choice. Of the others, only the likeliest to beat it enter. One that is
  /// outside the tolerance is no failure of the row.
  void enter_vendor(const std::vector<Runner>& candidates);
  /// Whatever goes wrong with this one is the row's error.
  void enter(const std::string& name, const std::function<Runner()>& prepare);
  /// Fills in the result's times.
  void run(int rounds);

 private:
  struct Contender {
    std::string name;
    Runner runner;  // outlives its graph
    Replay replay;
    bool is_vendor = false, is_right = true;
    std::optional<double> relative_error = {};
  };

  /// Returns whether the output was right.
  bool add(const std::string& name, const Runner& runner, bool is_vendor);
  void blame(const Fault& fault);
  /// Quick times, with the index of each, fastest first. Those far behind the fastest are left out.
  std::vector<std::pair<double, std::size_t>> screen(const std::vector<Runner>& candidates);

  Gpu& gpu_;
  const Tensors& tensors_;
  Checker checker_;
  RowResult& result_;
  std::vector<Contender> contenders_;
};

}  // namespace bench

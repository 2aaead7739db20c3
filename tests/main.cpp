// Runs the suite, and ends with the reasons for any skips and one line of counts.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "support/skip.hpp"

namespace {

std::optional<std::string>& skip_reason() {
  static std::optional<std::string> reason;
  return reason;
}

// doctest can only skip a test before it starts, so it counts one that ends in SKIP as passed. This reporter takes
// the console's place and corrects the totals.
class CountingReporter : public doctest::ConsoleReporter {
 public:
  using ConsoleReporter::ConsoleReporter;

  void test_case_start(const doctest::TestCaseData& test) override {
    skip_reason().reset();
    ConsoleReporter::test_case_start(test);
  }

  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    ConsoleReporter::test_case_end(stats);
    if (!stats.testCaseSuccess) {
      ++failed_;
    } else if (skip_reason()) {
      ++skipped_;
      ++reasons_[*skip_reason()];
    } else {
      ++passed_;
    }
  }

  void test_run_end(const doctest::TestRunStats& stats) override {
    for (const auto& [reason, count] : reasons_) s << "skipped " << count << ": " << reason << '\n';
    s << stats.numAsserts << " assertions\n";
    s << passed_ << " passed, " << failed_ << " failed, " << skipped_ << " skipped\n" << std::flush;
  }

 private:
  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
  std::map<std::string, int> reasons_;
};

DOCTEST_REGISTER_REPORTER("counts", 0, CountingReporter);

}  // namespace

void test::mark_skipped(const std::string& reason) { skip_reason() = reason; }

int main(int argc, char** argv) {
  doctest::Context context(argc, argv);
  const bool reporter_given = std::any_of(argv + 1, argv + argc, [](std::string_view argument) {
    return argument.find("-reporters=") != std::string_view::npos || argument.substr(0, 3) == "-r=";
  });
  if (!reporter_given) context.addFilter("reporters", "counts");
  return context.run();
}

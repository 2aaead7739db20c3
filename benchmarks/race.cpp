// Enters, checks and times contenders.
#include "race.hpp"

#include <limits>

#include "statistics.hpp"

namespace bench {

bool Race::add(const std::string& name, const Runner& runner, bool is_vendor) {
  // What is checked is what is timed: the graph.
  Contender contender{name, runner, tensors_.capture(runner), is_vendor};
  const auto fault = checker_.check(name, contender.replay);
  contenders_.push_back(std::move(contender));
  if (fault) blame(*fault);
  contenders_.back().relative_error = checker_.relative_error();
  return contenders_.back().is_right;
}

void Race::blame(const Fault& fault) {
  for (Contender& contender : contenders_) {
    if (contender.name != fault.contender) continue;
    contender.is_right = false;
    if (contender.name == "vendor") result_.vendor_error = fault.cause;
    if (!contender.is_vendor) result_.fail(fault.contender + ": " + fault.cause);
  }
}

std::vector<std::pair<double, std::size_t>> Race::screen(const std::vector<Runner>& candidates) {
  constexpr double replay_us = 200, launch_us = 50;
  std::vector<std::pair<double, std::size_t>> times;
  double fastest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    try {
      const auto once = [&](std::size_t) { candidates[i].call(tensors_.on_device(0)); };
      if (gpu_.lap_times(1, once)[0] > 3 * fastest + launch_us) continue;
      times.emplace_back(gpu_.time({tensors_.capture(candidates[i], replay_us)}, 1)[0], i);
      if (i > 0 || result_.vendor_error.empty()) fastest = std::min(fastest, times.back().first);
    } catch (const std::runtime_error&) {
      gpu_.cudart().cudaGetLastError();  // an engine that cannot be captured is no candidate
    }
  }
  std::sort(times.begin(), times.end());
  return times;
}

void Race::enter_vendor(const std::vector<Runner>& candidates) {
  const Runner& first = candidates.at(0);
  result_.entries["vendor"].description = first.description;
  const bool first_is_right = add("vendor", first, true);
  contenders_.push_back({"vendor_again", first, tensors_.capture(first), true, false});
  if (candidates.size() == 1) return;

  // Quick times are rough, so the best two are timed properly, unless the first choice is clearly ahead.
  int places = 2;
  double limit = std::numeric_limits<double>::infinity();
  for (const auto& [us, index] : screen(candidates)) {
    if (places == 0 || us > limit) break;
    const bool is_right =
        index == 0 ? first_is_right : add("vendor#" + std::to_string(index), candidates[index], true);
    if (is_right) limit = std::min(limit, 1.05 * us);
    if (is_right && index > 0) --places;
    if (!is_right && index > 0) contenders_.pop_back();
  }
}

void Race::enter(const std::string& name, const std::function<Runner()>& prepare) {
  try {
    Entry& entry = result_.entries[name];
    Runner runner;
    entry.prepare_seconds = seconds_of([&] { runner = prepare(); });
    entry.description = runner.description;
    add(name, runner, false);
  } catch (const std::exception& error) {
    result_.fail(name + ": " + error.what());
    gpu_.cudart().cudaGetLastError();  // or the next contender is blamed
  }
}

void Race::run(int rounds) {
  std::vector<Replay> replays;
  replays.reserve(contenders_.size());
  for (const Contender& contender : contenders_) replays.push_back(contender.replay);
  const std::vector<double> times = gpu_.time(replays, rounds);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Contender& contender = contenders_[i];
    if (contender.name.find('#') == std::string::npos) {
      result_.entries[contender.name].us = times[i];
      result_.entries[contender.name].relative_error = contender.relative_error;
    }
    if (!contender.is_vendor || !contender.is_right) continue;
    Entry& best = result_.entries["vendor_best"];
    if (!best.us || times[i] < *best.us)
      best = {times[i], {}, contender.runner.description, contender.relative_error};
  }
}

}  // namespace bench

// Chooses among a task's candidates, by rule or by checking and timing them. It knows nothing of what they compute.
#pragma once

#include "../program/builder.hpp"
#include "../rules/tuning.hpp"
#include "benchmark_buffers.hpp"
#include "timer.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct Choice {
  Executable executable;
  /// How it was chosen, and then what became of each other candidate.
  Strings notes;
  /// False for one by rule or by name.
  bool measured = false;
};

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// Of candidates timed in the same rounds, the one to keep. The first is the incumbent, and only a gain beyond
/// 2%, and beyond its own scatter, displaces it.
inline std::size_t pick_winner(const std::vector<std::vector<double>>& times) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < times.size(); ++i)
    if (median(times[i]) < median(times[best])) best = i;
  const double incumbent = median(times[0]);
  std::vector<double> deviations;
  for (const double time : times[0]) deviations.push_back(std::fabs(time - incumbent));
  const double noise = std::clamp(2 * median(deviations), 0.02 * incumbent, 0.1 * incumbent);
  return median(times[best]) < incumbent - noise ? best : 0;
}

/// The tiles come in the order of their estimates. What happens to be in the caches only adds tiles, so a plan that
/// is made again after a failure loses none.
inline void drop_unpromising_tiles(Programs& candidates, ProgramBuilder& builder) {
  double best_familiar = std::numeric_limits<double>::infinity();
  for (const Program& program : candidates)
    if (program.estimate > 0 && builder.is_familiar(program))
      best_familiar = std::min(best_familiar, program.estimate);
  int compilations_left = most_new_tiles;
  for (const Program& program : candidates)
    if (program.estimate > 0 && !builder.is_familiar(program) &&
        is_worth_compiling(program.estimate, best_familiar) && compilations_left-- > 0)
      builder.compile(program);
  const auto is_absent = [&](const Program& program) {
    return program.estimate > 0 && !builder.is_at_hand(program);
  };
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_absent), candidates.end());
}

/// Needs a Device::SetupScope for its whole life.
class Tuner {
 public:
  struct Deadlines {
    /// No candidate is begun after the first. Kernels are waited for until the second, which may be later.
    Clock::time_point candidates, kernels;
  };

  Tuner(Jit& jit, CompileQueue& queue, const Task& task, const Target& target, std::int64_t workspace_limit)
      : device_(jit.device),
        time_sheet_(jit.time_sheet),
        task_(task),
        target_(target),
        builder_(jit, queue, task, target, workspace_limit),
        candidates_(list_candidates(task.offer(target))),
        timer_(jit) {}

  /// Takes the first candidate that can be built, the preferred ones first. Nothing runs.
  Result<Choice> by_rule(const std::string& why, const Strings& refused = {}) {
    put_preferred_first(candidates_);
    for (const Program& program : candidates_)
      if (!has_item(refused, builder_.name_of(program)))
        if (auto choice = take(program, why)) return std::move(*choice);
    return nothing_runs();
  }

  /// Takes the candidate of this name, if there is one and it can be built. Nothing runs.
  std::optional<Choice> by_name(const std::string& name, const std::string& why) {
    const std::optional<Program> program = candidate_named(candidates_, name);
    return program ? take(*program, why) : std::nullopt;
  }

  /// Has the kernels of one candidate compiled in the background.
  void start_compiling(const std::string& name) {
    if (const std::optional<Program> program = candidate_named(candidates_, name)) await(*program);
  }

  /// Has the kernels of all compiled in the background, the likeliest winners first. In a hurry, it drops the tiles
  /// that promise little over those that the Context has used.
  void start_compiling() {
    if (target_.hurried) drop_unpromising_tiles(candidates_, builder_);
    for (const Program& program : candidates_)
      if (program.choice == 0 && !program.last_resort && !program.slow_to_build) await(program);
  }

  /// Has the kernels of the one that `by_rule` will try first compiled in the background.
  void start_compiling_by_rule() {
    put_preferred_first(candidates_);
    for (const Program& program : candidates_)
      if (builder_.fits(program)) return await(program);
  }

  /// Whether all that it has had compiled in the background is done.
  bool is_compiled() {
    while (!awaited_.empty() && builder_.compile(awaited_.back())) awaited_.pop_back();
    return awaited_.empty();
  }

  void warm_up() { builder_.warm_up(); }

  /// The first half of measuring: checks and times each candidate, and has twins of the best compiled.
  Result<void> try_candidates(const Deadlines& deadlines) {
    deadlines_ = deadlines;
    if (auto ok = allocate_operands(); !ok) return ok;
    try_each();
    if (timed_.empty()) return nothing_runs();
    // They were timed as their kernels became ready, which must not decide a tie.
    std::sort(timed_.begin(), timed_.end(), [](const Timed& a, const Timed& b) { return a.program < b.program; });
    awaited_.clear();
    add_twins();
    return {};
  }

  /// Gives its device memory back between the two halves, so that any number of plans can wait there.
  void pause() {
    time_sheet_.book(Activity::making_operands, [&] { buffers_->release(); });
    is_paused_ = true;
  }

  /// The second half: tries the twins, and races the leaders.
  Result<Choice> conclude(const Deadlines& deadlines) {
    deadlines_ = deadlines;
    if (const auto ok = is_paused_ ? resume() : Result<void>(); !ok) return ok.error();
    try_twins();
    if (const auto ok = race(); !ok) return ok.error();
    pause();
    if (untried_) notes_.push_back(cat(untried_, " more did not fit the time budget"));
    return announce();
  }

  /// Whether measuring failed for want of memory for its operands.
  [[nodiscard]] bool lacked_room() const { return lacked_room_; }

 private:
  struct Timed {
    const Program* program;
    std::unique_ptr<Executable> executable;
    TimedCalls calls;
    std::vector<double> times;
  };

  void await(const Program& program) {
    if (!builder_.compile(program)) awaited_.push_back(program);
  }

  Result<void> noting_lack_of_room(const Result<void>& ok) {
    if (ok || ok.error().code() != ErrorCode::out_of_memory) return ok;
    device_->transient_failures().note(ok.error());
    lacked_room_ = true;
    return ok;
  }

  Result<void> allocate_operands() {
    const TimeSheet::Entry entry(time_sheet_, Activity::making_operands);
    if (!buffers_) buffers_.emplace(device_, task_);
    return noting_lack_of_room(buffers_->allocate(target_));
  }

  /// Has `calls` run `executable` on the operands as they now lie.
  Result<Pointers> bind(TimedCalls& calls, const Executable& executable) {
    auto pointers = time_sheet_.book(Activity::making_operands, [&] { return buffers_->pointers_for(executable); });
    if (!pointers) return pointers;
    calls.enqueue = [this, &executable, at = *pointers](std::int64_t index) {
      return executable.enqueue(buffers_->rotated(at, index), device_->side_stream());
    };
    return pointers;
  }

  Result<void> resume() {
    if (auto ok = allocate_operands(); !ok) return ok;
    for (Timed& entry : timed_)
      if (const auto bound = bind(entry.calls, *entry.executable); !bound)
        return noting_lack_of_room(bound.error());
    return {};
  }

  void try_each() {
    std::vector<const Program*> waiting;
    for (const Program& program : candidates_) waiting.push_back(&program);
    while (!waiting.empty()) {
      // The first in line whose kernels are ready goes next. If none is, the first in line is waited for.
      auto next = std::find_if(waiting.begin(), waiting.end(), [&](const Program* program) {
        return program == candidates_.data() ||
               (!program->last_resort && !program->slow_to_build && builder_.compile(*program));
      });
      if (next == waiting.end()) next = waiting.begin();
      const Program& program = **next;
      waiting.erase(next);
      if (!timed_.empty() && program.last_resort) continue;
      const bool own = std::any_of(program.steps.begin(), program.steps.end(),
                                   [](const Step& step) { return step.kernel.has_value(); });
      const Clock::time_point limit =
          own ? deadlines_.kernels : deadlines_.candidates - std::chrono::seconds(program.slow_to_build ? 3 : 0);
      // What the rules would take is always tried, so that measuring never does worse than not measuring.
      const bool due = timed_.empty() || (program.preferred && program.choice == 0);
      if (!due && (!builder_.compile(program, limit) || (!own && Clock::now() > limit)))
        ++untried_;
      else if (const auto ok = check_and_time(program); !ok)
        rule_out(program, ok.error());
    }
  }

  /// Gives the fastest two that gain by it a twin whose sizes are compiled in, if that could put them in the lead.
  void add_twins() {
    std::vector<const Timed*> hopefuls;
    for (const Timed& entry : timed_)
      if (is_worth_fixing(*entry.program, entry.times[0], fastest_)) hopefuls.push_back(&entry);
    std::stable_sort(hopefuls.begin(), hopefuls.end(),
                     [](const Timed* a, const Timed* b) { return a->times[0] < b->times[0]; });
    hopefuls.resize(std::min<std::size_t>(hopefuls.size(), 2));
    for (const Timed* entry : hopefuls) await(twins_.emplace_back(with_fixed_sizes(*entry->program)));
  }

  void try_twins() {
    for (const Program& twin : twins_) {
      if (!builder_.compile(twin, deadlines_.kernels))
        ++untried_;
      else if (const auto ok = check_and_time(twin); !ok)
        rule_out(twin, ok.error());
    }
  }

  void rule_out(const Program& program, const Error& error) {
    const std::string reason = reason_of(error);
    device_->transient_failures().note(error);
    if (!cause_ || (is_transient(error) && !is_transient(*cause_))) cause_ = error;
    // A missing library fails all its candidates alike.
    if (std::none_of(notes_.begin(), notes_.end(),
                     [&](const std::string& note) { return ends_with(note, reason); }))
      notes_.push_back(cat(program.name, " was ruled out: ", reason));
  }

  [[nodiscard]] Error nothing_runs() const {
    const std::string message = cat("cuload: no candidate can run ", task_.key, ".\n  ", join(notes_, "\n  "));
    if (!cause_) return {ErrorCode::unsupported, message};
    return {cause_->code(), message, cause_->library(), cause_->status()};
  }

  std::optional<Choice> take(const Program& program, const std::string& why) {
    auto prepared = builder_.prepare(program);
    if (!prepared) rule_out(program, prepared.error());
    if (!prepared || !*prepared) return std::nullopt;
    notes_.insert(notes_.begin(), cat((*prepared)->name, ", ", why));
    return Choice{std::move(**prepared), notes_};
  }

  Result<void> check_and_time(const Program& program) {
    auto prepared = builder_.prepare(program);
    if (!prepared) return prepared.error();
    if (!*prepared) return {};
    auto executable = std::make_unique<Executable>(std::move(**prepared));
    TimedCalls calls;
    const auto pointers = bind(calls, *executable);
    if (!pointers) return pointers.error();
    if (auto ok = time_sheet_.book(Activity::checking, [&] { return buffers_->check(*executable, *pointers); });
        !ok)
      return ok;
    auto time = timer_.time(calls);
    if (time && *time < 500 && *time < 3 * fastest_) {
      // Long enough to dwarf the clock's grain and the two events.
      calls.count = std::clamp<std::int64_t>(static_cast<std::int64_t>(400 / std::max(*time, 1.0)), 2, 24);
      calls.warm_up = std::min<std::int64_t>(calls.count, 3);
      static_cast<void>(time = timer_.time(calls));
    }
    if (!time) return time.error();
    fastest_ = std::min(fastest_, *time);
    timed_.push_back({&program, std::move(executable), std::move(calls), {*time}});
    return {};
  }

  /// Times those that are near the lead in turns, back and forth, so that a card that heats up favours none.
  Result<void> race() {
    constexpr int rounds = 8, least_rounds = 2;
    for (int round = 0; round < rounds && (round < least_rounds || Clock::now() < deadlines_.candidates); ++round) {
      double lead = std::numeric_limits<double>::infinity();
      for (const Timed& entry : timed_) lead = std::min(lead, median(entry.times));
      std::vector<Timed*> close;
      for (Timed& entry : timed_)
        if (median(entry.times) < (round < least_rounds ? 1.3 : 1.08) * lead) close.push_back(&entry);
      if (close.size() < 2) break;
      if (round % 2) std::reverse(close.begin(), close.end());
      for (Timed* entry : close) {
        const auto time = timer_.time(entry->calls);
        if (!time) return time.error();
        entry->times.push_back(*time);
      }
    }
    return {};
  }

  Choice announce() {
    std::vector<std::vector<double>> times;
    for (const Timed& entry : timed_) times.push_back(entry.times);
    std::vector<std::vector<double>> credited = times;
    for (std::size_t i = 0; i < timed_.size() && device_->overlaps_launches; ++i)
      for (double& time : credited[i]) time = as_in_a_graph(time, vendor_calls_in(*timed_[i].program));
    const std::size_t winner = pick_winner(credited);
    const auto timing = [&](std::size_t i) {
      return cat(timed_[i].executable->name, ", ", std::round(10 * median(times[i])) / 10, " us");
    };
    Strings notes = {timing(winner)};
    for (std::size_t i = 0; i < timed_.size(); ++i)
      if (i != winner) notes.push_back(timing(i));
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    return {std::move(*timed_[winner].executable), notes, true};
  }

  std::shared_ptr<Device> device_;
  TimeSheet& time_sheet_;
  const Task& task_;
  Target target_;
  ProgramBuilder builder_;
  Programs candidates_, twins_;
  /// Those whose kernels were still being compiled when it last looked.
  Programs awaited_;
  Timer timer_;
  Deadlines deadlines_;
  std::vector<Timed> timed_;
  /// It goes before the candidates, as it waits for their work.
  std::optional<BenchmarkBuffers> buffers_;
  double fastest_ = std::numeric_limits<double>::infinity();
  std::size_t untried_ = 0;
  bool lacked_room_ = false, is_paused_ = false;
  Strings notes_;
  /// What to blame if nothing runs: the first failure, or else the first refusal.
  std::optional<Error> cause_;
};

}}}  // namespace cuload::v1::detail

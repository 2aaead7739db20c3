// Makes the choices of one plan: from the Context or the store where they have them, and else by measuring or by
// rule.
#pragma once

#include "../../runtime/resources.hpp"
#include "plan_options.hpp"
#include "store_key.hpp"
#include "tuner.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// What the Context remembers a measured choice by.
inline std::string memory_key(const Task& task, const Target& target) {
  return cat(task.key, " ", target.alignment, target.deterministic, target.constant_second);
}

inline Clock::time_point seconds_after(Clock::time_point start, double seconds) {
  return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(std::min(seconds, 1e6)));
}

/// Serves one `start` and one `finish`, inside a Device::SetupScope. The steps between them let other plans use the
/// time in which this one would wait for NVRTC. Each takes the workspace limit anew, as those plans take memory.
class Chooser {
 public:
  /// `remarks` receives what people should know of the store. `shared_queue` is null for a plan that is made alone.
  Chooser(ContextResources& resources, const Target& target, const PlanOptions& options, Strings& remarks,
          CompileQueue* shared_queue)
      : resources_(resources),
        device_(*resources.jit.device),
        target_(target),
        options_(options),
        remarks_(remarks),
        queue_(shared_queue ? *shared_queue : own_queue_.emplace(resources.jit.compiler_or_null())) {}

  /// Has the kernels compiled in the background, and waits for none.
  void start(const std::vector<const Task*>& tasks, std::int64_t workspace_limit) {
    workspace_limit_ = workspace_limit;
    slots_ = std::vector<Slot>(tasks.size());
    for (std::size_t i = 0; i < tasks.size(); ++i) slots_[i].task = tasks[i];
    if (resources_.store) {
      if (const auto ok = resources_.store->refresh(); !ok) remark(reason_of(ok.error()));
      remark(resources_.store->damage());
    }
    for (Slot& slot : slots_) look_up(slot);
    start_tuners();
  }

  void warm_up() {
    if (is_warm_ || !measures_) return;
    is_warm_ = true;
    resources_.jit.time_sheet.book(Activity::opening_libraries, [&] { open_slots()[0]->tuner->warm_up(); });
  }

  /// Whether the next step would not wait for NVRTC.
  bool is_compiled() {
    return failure_ || std::all_of(slots_.begin(), slots_.end(),
                                   [](Slot& slot) { return !slot.tuner || slot.tuner->is_compiled(); });
  }

  [[nodiscard]] bool is_tried() const { return is_tried_; }

  /// Leaves open only the choices whose twins with fixed sizes are being compiled. `finish` reports any failure.
  void try_candidates(std::int64_t workspace_limit) {
    if (std::exchange(workspace_limit_, workspace_limit) != workspace_limit || has_smaller_clusters())
      start_tuners();
    if (!recall()) start_tuners();
    warm_up();
    is_tried_ = true;
    in_turn([&](Slot& slot, const Tuner::Deadlines& deadlines) {
      if (!measures_)
        return settle(slot, slot.tuner->by_rule(obstacle_.empty() ? "by rule" : "by rule: " + obstacle_));
      if (const auto ok = slot.tuner->try_candidates(deadlines); !ok) return settle(slot, ok.error());
      if (own_queue_ || slot.tuner->is_compiled()) return settle(slot, slot.tuner->conclude(deadlines));
      slot.tuner->pause();
    });
  }

  /// One choice for each task.
  Result<std::vector<Choice>> finish(std::int64_t workspace_limit) {
    for (;; start_tuners()) {
      if (!is_tried_) try_candidates(workspace_limit);
      in_turn(
          [&](Slot& slot, const Tuner::Deadlines& deadlines) { settle(slot, slot.tuner->conclude(deadlines)); });
      if (failure_) return *failure_;
      if (!has_smaller_clusters()) break;
    }
    record();
    std::vector<Choice> choices;
    for (Slot& slot : slots_) {
      for (const KernelSource& source : slot.choice->executable.sources)
        remark(resources_.jit.keep_on_disk(source));
      choices.push_back(std::move(*slot.choice));
    }
    return choices;
  }

 private:
  static constexpr double thorough_seconds = 2;

  struct Slot {
    const Task* task = nullptr;
    std::unique_ptr<Tuner> tuner;
    /// An earlier winner, and where it is from.
    std::optional<std::string> known = {};
    const char* origin = "";
    std::optional<Choice> choice = {};
  };

  void remark(const std::string& text) {
    if (!text.empty() && !has_item(remarks_, text)) remarks_.push_back(text);
  }

  void make_tuner(Slot& slot, const Target& target) {
    slot.tuner = std::make_unique<Tuner>(resources_.jit, queue_, *slot.task, target, workspace_limit_);
  }

  /// Those for which no earlier winner can serve.
  std::vector<Slot*> open_slots() {
    std::vector<Slot*> open;
    for (Slot& slot : slots_)
      if (!slot.known) open.push_back(&slot);
    return open;
  }

  /// A kernel may show that this GPU has smaller clusters, for which other tiles are the best.
  [[nodiscard]] bool has_smaller_clusters() const { return target_.cluster_blocks != device_.gpu.cluster_blocks; }

  void look_up(Slot& slot) {
    for (const std::size_t limit : {device_.options.memory_limit, std::size_t{SIZE_MAX}})
      if (resources_.store && !slot.known)
        slot.known = resources_.store->find(store_key(device_, *slot.task, target_, limit));
    slot.origin = "from the store";
    if (slot.known || !options_.measure) return;
    // More time could find a better one.
    const auto earlier = resources_.measured.find(memory_key(*slot.task, target_));
    if (earlier == resources_.measured.end() || earlier->second.budget_seconds < options_.budget_seconds) return;
    slot.known = earlier->second.name;
    slot.origin = "as measured for an earlier plan";
  }

  /// Begins afresh all but the choices that were recalled.
  void start_tuners() {
    target_.cluster_blocks = device_.gpu.cluster_blocks;
    const bool would_measure = options_.measure && !open_slots().empty();
    obstacle_ = would_measure ? Timer(resources_.jit).obstacle() : "";
    measures_ = would_measure && obstacle_.empty();
    is_tried_ = false;
    for (Slot& slot : slots_) {
      if (slot.known && slot.choice) continue;
      slot.choice.reset();
      make_tuner(slot, slot.known ? target_ : target_for(measures_));
      if (slot.known)
        slot.tuner->start_compiling(*slot.known);
      else if (measures_)
        slot.tuner->start_compiling();
      else
        slot.tuner->start_compiling_by_rule();
    }
  }

  /// Takes the earlier winners. Returns false if one cannot run, so that its slot is now open.
  bool recall() {
    bool all_run = true;
    for (Slot& slot : slots_) {
      if (!slot.known || slot.choice) continue;
      slot.choice = slot.tuner->by_name(*slot.known, slot.origin);
      slot.tuner.reset();
      if (slot.choice) continue;
      if (resources_.store) remark(cat("the store names ", *slot.known, ", which cannot run here"));
      slot.known.reset();
      all_run = false;
    }
    return all_run;
  }

  [[nodiscard]] Target target_for(bool measures) const {
    Target target = target_;
    target.any_size = !measures;
    target.hurried = measures && options_.budget_seconds < thorough_seconds;
    return target;
  }

  /// Takes one step for each slot that has no choice yet, and shares the budget among them.
  template <class Step>
  void in_turn(Step step) {
    std::vector<Slot*> waiting;
    for (Slot& slot : slots_)
      if (!slot.choice) waiting.push_back(&slot);
    const Clock::time_point start = Clock::now();
    const auto count = static_cast<double>(waiting.size());
    double shares = count;
    for (Slot* slot : waiting)
      if (!failure_)
        step(*slot, {seconds_after(start, options_.budget_seconds * ++shares / (2 * count)),
                     seconds_after(start, 2 * options_.budget_seconds)});
  }

  void settle(Slot& slot, Result<Choice> choice) {
    if (!choice && slot.tuner->lacked_room()) {
      // The rules have candidates of their own, which need no trial run to be trusted.
      make_tuner(slot, target_for(false));
      static_cast<void>(choice = slot.tuner->by_rule("by rule: there is no room to measure"));
    }
    slot.tuner.reset();
    if (choice)
      slot.choice = std::move(*choice);
    else
      failure_ = choice.error();
  }

  void record() {
    const std::vector<Slot*> tuned = open_slots();
    const bool is_sound = device_.transient_failures().reasons().empty();
    std::vector<std::pair<StoreKey, std::string>> winners;
    for (const Slot* slot : tuned)
      if (slot->choice->measured && resources_.store)
        winners.emplace_back(store_key(device_, *slot->task, target_, device_.options.memory_limit),
                             slot->choice->executable.name);
    if (!is_sound) return remark(winners.empty() ? "" : "not stored, as a call failed while it was chosen");
    if (const auto ok = winners.empty() ? Result<void>() : resources_.store->put(winners); !ok)
      remark(reason_of(ok.error()));
    queue_.make_familiar();
    // This comes last: what the Context remembers is never measured again, and so would never reach the store.
    constexpr std::size_t most_remembered = 1 << 16;
    if (resources_.measured.size() >= most_remembered) resources_.measured.clear();
    for (const Slot* slot : tuned)
      if (slot->choice->measured)
        resources_.measured[memory_key(*slot->task, target_)] = {slot->choice->executable.name,
                                                                 options_.budget_seconds};
  }

  ContextResources& resources_;
  Device& device_;
  Target target_;
  PlanOptions options_;
  Strings& remarks_;
  std::optional<CompileQueue> own_queue_;
  CompileQueue& queue_;
  std::int64_t workspace_limit_ = 0;
  std::vector<Slot> slots_;
  /// Why nothing can be timed.
  std::string obstacle_;
  bool measures_ = false, is_warm_ = false, is_tried_ = false;
  std::optional<Error> failure_;
};

}}}  // namespace cuload::v1::detail

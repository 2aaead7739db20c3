// Makes many plans at once: has all their kernels compiled, and works on whichever plan has its own ready.
#pragma once

#include <list>

#include "plan_builder.hpp"

namespace cuload { inline namespace v1 { namespace detail {

struct PlanOrder {
  /// What an error calls it.
  std::string title;
  std::vector<Task> tasks;
  PlanOptions options;
};

inline Error blame(const std::string& title, const Error& error) {
  constexpr std::string_view lead = "cuload: ";
  const std::string_view message = error.what();
  return {error.code(), cat(lead, title, ": ", message.substr(starts_with(message, lead) ? lead.size() : 0)),
          error.library(), error.status()};
}

class PlanScheduler {
 public:
  /// The plans are in the order of `orders`.
  static Result<std::vector<std::shared_ptr<Plan>>> build(const ResourcesPtr& resources,
                                                          std::vector<PlanOrder> orders) {
    if (orders.empty()) return std::vector<std::shared_ptr<Plan>>();
    return while_planning(*resources->jit.device,
                          [&](bool capturing) -> Result<std::vector<std::shared_ptr<Plan>>> {
                            PlanScheduler scheduler(resources, orders.size());
                            for (std::size_t i = 0; i < orders.size(); ++i)
                              scheduler.admit(i, std::move(orders[i]), capturing);
                            if (const auto ok = scheduler.run(); !ok) return ok.error();
                            return std::move(scheduler.plans_);
                          });
  }

 private:
  struct Job {
    Job(std::size_t at, const ResourcesPtr& resources, PlanOrder order, bool capturing)
        : index(at),
          title(std::move(order.title)),
          builder(resources, std::move(order.tasks), order.options, capturing) {}

    std::size_t index;
    std::string title;
    PlanBuilder builder;
    /// Its own, so that one plan's failure keeps no other out of the store.
    TransientFailures failures;
  };
  using Jobs = std::list<Job>;

  PlanScheduler(const ResourcesPtr& resources, std::size_t count)
      : resources_(resources), queue_(resources->jit.compiler_or_null()), plans_(count) {}

  template <class Work>
  void work_on(Job& job, Work work) {
    Device& device = *resources_->jit.device;
    device.transient_failures() = std::move(job.failures);
    work(job.builder);
    job.failures = std::move(device.transient_failures());
  }

  /// The jobs start in their order. So each finds the tiles of the earlier ones familiar, as it would one by one,
  /// and adds as few of its own.
  void admit(std::size_t index, PlanOrder order, bool capturing) {
    Jobs fresh;
    Job& job = fresh.emplace_back(index, resources_, std::move(order), capturing);
    const bool repeats = std::any_of(started_.begin(), started_.end(),
                                     [&](const Job& earlier) { return job.builder.can_reuse(earlier.builder); });
    if (!repeats) work_on(job, [&](PlanBuilder& builder) { builder.start(queue_); });
    Jobs& jobs = repeats ? repeats_ : started_;
    jobs.splice(jobs.end(), fresh);
  }

  Result<void> run() {
    double budgets = 0;
    for (Job& job : started_) {
      work_on(job, [](PlanBuilder& builder) { builder.warm_up(); });
      budgets += job.builder.options().budget_seconds;
    }
    // One by one, each plan would wait for its kernels up to twice its budget.
    const Clock::time_point deadline = seconds_after(Clock::now(), 2 * budgets);
    while (!started_.empty()) {
      const auto job = next_job(deadline);
      if (!job->builder.is_tried()) {
        work_on(*job, [](PlanBuilder& builder) { builder.try_candidates(); });
        // It may have asked for twins with fixed sizes, and the others go on while those compile.
        if (!job->builder.is_compiled()) continue;
      }
      if (auto ok = finish(*job); !ok) return ok;
      started_.erase(job);
    }
    for (Job& job : repeats_)
      if (auto ok = finish(job); !ok) return ok;
    return {};
  }

  /// The first whose kernels are compiled, or else the very first if waiting is of no use.
  Jobs::iterator next_job(Clock::time_point deadline) {
    const TimeSheet::Entry entry(resources_->jit.time_sheet, Activity::waiting_for_nvrtc);
    for (;;) {
      const std::size_t finished = queue_.finished();
      const auto ready =
          std::find_if(started_.begin(), started_.end(), [](Job& job) { return job.builder.is_compiled(); });
      if (ready != started_.end()) return ready;
      if (!queue_.wait_for_more_than(finished, deadline)) return started_.begin();
    }
  }

  Result<void> finish(Job& job) {
    Result<void> ok;
    work_on(job, [&](PlanBuilder& builder) {
      if (auto plan = builder.finish())
        plans_[job.index] = std::move(*plan);
      else
        ok = blame(job.title, plan.error());
    });
    return ok;
  }

  ResourcesPtr resources_;
  CompileQueue queue_;
  std::vector<std::shared_ptr<Plan>> plans_;
  /// The latter come last, when the Context or the store holds their choices.
  Jobs started_, repeats_;
};

}}}  // namespace cuload::v1::detail

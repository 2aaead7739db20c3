// The state behind a plan: its chosen programs, its workspace, and the checks of each run.
#pragma once

#include "../device/session.hpp"
#include "plan_handle.hpp"
#include "tuner.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

inline Result<void> check_options(const PlanOptions& options) {
  if (options.alignment == 0 || (options.alignment & (options.alignment - 1)))
    return invalid(cat("alignment is ", options.alignment, ", which is not a power of two"));
  if (!(options.budget_seconds >= 0)) return invalid("budget_seconds is negative or not a number");
  return {};
}

class Plan {
 public:
  /// `tasks` are one problem at rising values of m: a single one, unless the plan covers a range. With
  /// `shared_workspace`, the plan owns none and may need that many bytes at most.
  static Result<std::shared_ptr<Plan>> create(const std::shared_ptr<Device>& device, std::vector<Task> tasks,
                                              const PlanOptions& options,
                                              std::optional<std::int64_t> shared_workspace = {}) {
    if (const auto ok = check_options(options); !ok) return ok.error();
    const Device::SetupScope scope(*device);
    std::shared_ptr<Plan> plan(new Plan(device, std::move(tasks), options));
    const bool capturing = device->capturing(device->stream());
    auto chosen = plan->choose_all(options, capturing, shared_workspace.value_or(capturing ? 0 : no_limit));
    if (chosen && !shared_workspace) {
      chosen = plan->allocate();
      if (!chosen && chosen.error().code() == ErrorCode::out_of_memory) {
        const std::string remark = "with no workspace, because " + reason_of(chosen.error());
        chosen = plan->choose_all(options, true, 0);
        plan->remarks_.push_back(remark);
      }
    }
    Exit::watch();
    if (!chosen) return chosen.error();
    return plan;
  }

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() {
    if (Exit::begun()) return;
    const Device::SetupScope scope(*device_);
    cases_.clear();
  }

  [[nodiscard]] std::size_t workspace_bytes() const { return static_cast<std::size_t>(workspace_bytes_); }
  /// For convolutions: which of the public arguments are the inputs and the output.
  Direction direction = Direction::forward;

  [[nodiscard]] std::string describe() const {
    Strings lines;
    for (const Case& entry : cases_) {
      const std::string range =
          cases_.size() > 1 ? cat("m ", entry.task.min_rows, " to ", entry.task.rows, ": ") : "";
      for (const std::string& note : entry.aligned.notes)
        lines.push_back((&note == entry.aligned.notes.data() ? range : "  ") + note);

      if (entry.misaligned) lines.push_back("  for less aligned pointers: " + entry.misaligned->notes[0]);
    }
    for (const std::string& remark : remarks_) lines.push_back("  " + remark);
    return join(lines, "\n");
  }

  Result<void> run(Pointers& pointers) { return enqueue(pointers, device_->stream(), workspace_.data()); }

  Result<void> run(Pointers& pointers, const RunOn& on) {
    if (workspace_bytes_ && (!on.workspace || on.workspace_bytes < workspace_bytes()))
      return invalid(cat("workspace holds ", on.workspace ? on.workspace_bytes : 0, " bytes, and the plan needs ",
                         workspace_bytes_));
    if (workspace_bytes_ && address_of(on.workspace) % workspace_alignment)
      return invalid("workspace is not aligned to 256 bytes");
    return enqueue(pointers, on.stream, on.workspace);
  }

 private:
  struct Case {
    Task task;
    Choice aligned = {};
    /// Made at the first run that needs it.
    std::optional<Choice> misaligned = {};
  };

  Plan(std::shared_ptr<Device> device, std::vector<Task> tasks, const PlanOptions& options)
      : device_(std::move(device)), target_(device_->target) {
    for (Task& task : tasks) cases_.push_back({std::move(task)});
    target_.alignment = static_cast<std::int64_t>(std::min<std::size_t>(options.alignment, 16));
    target_.deterministic = options.deterministic;
    const Task& task = cases_.back().task;
    for (std::size_t role = 0; role < caller_roles; ++role) {
      const Operand& operand = task.operands[role];
      const bool scalar = role >= static_cast<std::size_t>(Role::first_scale);
      if (operand.bytes) present_ |= 1U << role;
      masks_[role] =
          std::max<std::size_t>(size_of(operand.type), scalar ? 1 : static_cast<std::size_t>(target_.alignment)) -
          1;
    }
  }

  Result<void> choose_all(const PlanOptions& options, bool must_not_measure, std::int64_t workspace_limit) {
    workspace_bytes_ = 0;
    if (cases_[0].task.operand(Role::out).bytes == 0) {
      for (Case& entry : cases_) entry.aligned = {{}, {"nothing to compute"}};
      return {};
    }
    const bool measure = options.measure && !must_not_measure;
    survey_libraries();
    Compiler compiler = compiler_of(*device_);
    std::vector<std::unique_ptr<Tuner>> tuners;
    for (const Case& entry : cases_)
      tuners.push_back(std::make_unique<Tuner>(device_, compiler, entry.task, target_, workspace_limit));
    if (measure) {
      for (const auto& tuner : tuners) tuner->start_compiling();
      tuners[0]->warm_up();
    }
    const auto after = [start = Clock::now(), &options](std::size_t part, std::size_t parts) {
      const std::chrono::duration<double> time(std::min(options.budget_seconds, 1e6) * static_cast<double>(part) /
                                               static_cast<double>(parts));
      return start + std::chrono::duration_cast<Clock::duration>(time);
    };
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      Case& entry = cases_[i];
      auto choice = measure ? tuners[i]->by_measuring(after(cases_.size() + i + 1, 2 * cases_.size()), after(1, 1))
                            : tuners[i]->by_rule("by rule");
      tuners[i].reset();
      if (!choice) return choice.error();
      entry.aligned = std::move(*choice);
      workspace_bytes_ = std::max(workspace_bytes_, entry.aligned.executable.workspace_bytes);
    }
    return {};
  }

  /// Tells the strategies which libraries they can count on, and the user why a plan may be slower than it could
  /// be.
  void survey_libraries() {
    const auto nvrtc = device_->set.nvrtc();
    target_.has_nvrtc = static_cast<bool>(nvrtc);
    remarks_.clear();
    if (!nvrtc)
      remarks_.push_back("slower than it could be, without cuload's own kernels: " + reason_of(nvrtc.error()));
    if (!cases_[0].task.uses_cudnn) return;
    const auto cudnn = device_->set.cudnn();
    target_.has_cudnn = cudnn && cudnn->has("cudnnBackendExecute");
  }

  Result<void> allocate() {
    auto buffer = allocate_buffer(device_, workspace_bytes());
    if (!buffer) return buffer.error();
    workspace_ = std::move(*buffer);
    return {};
  }

  Result<void> enqueue(Pointers& pointers, Stream stream, void* workspace) {
    Case* entry = &cases_.back();
    if (pointers.rows) {
      const auto rows = rows_of_run(pointers.rows, cases_[0].task.min_rows, entry->task.rows);
      if (!rows) return rows.error();
      for (entry = cases_.data(); entry->task.rows < *rows;) ++entry;
    } else {
      pointers.rows = entry->task.rows;
    }
    // One pass tells the usual run from one with anything odd about it.
    std::uintptr_t odd = 0;
    unsigned present = 0, like_output = 0;
    for (std::size_t role = 0; role < caller_roles; ++role) {
      odd |= reinterpret_cast<std::uintptr_t>(pointers.of[role]) & masks_[role];
      present |= pointers.of[role] ? 1U << role : 0;
      like_output += pointers.of[role] == pointers[Role::out];
    }
    const Executable* executable = &entry->aligned.executable;
    if (odd || present != present_ || like_output != 1) {
      if (auto ok = check_pointers(entry->task.operands, pointers);
          !ok || entry->task.operand(Role::out).bytes == 0)
        return ok;
      if (odd && !entry->misaligned)
        if (auto ok = prepare_misaligned(*entry); !ok) return ok;
      if (odd) executable = &entry->misaligned->executable;
    }
    pointers[Role::workspace] = workspace;
    const Device::Scope scope(*device_);
    return executable->enqueue(pointers, stream);
  }

  /// It has to make do with the workspace that was promised. The direct loop needs none, so there always is a way.
  Result<void> prepare_misaligned(Case& entry) {
    const Device::SetupScope scope(*device_);
    Target target = target_;
    target.alignment = 1;
    Compiler compiler = compiler_of(*device_);
    auto choice = Tuner(device_, compiler, entry.task, target, workspace_bytes_).by_rule("by rule");
    if (!choice) return choice.error();
    entry.misaligned = std::move(*choice);
    return {};
  }

  std::shared_ptr<Device> device_;
  Target target_;
  std::vector<Case> cases_;
  Strings remarks_;
  std::array<std::uintptr_t, caller_roles> masks_ = {};
  unsigned present_ = 0;
  std::int64_t workspace_bytes_ = 0;
  Buffer workspace_;
};

}}}  // namespace cuload::v1::detail

// The state behind a plan: its chosen programs, its memory, and the checks of each run.
#pragma once

#include "../device/session.hpp"
#include "plan_choices.hpp"
#include "plan_handle.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline Result<void> check_options(const PlanOptions& options, const Operand& second) {
  if (options.alignment == 0 || (options.alignment & (options.alignment - 1)))
    return invalid(cat("alignment is ", options.alignment, ", which is not a power of two"));
  if (!(options.budget_seconds >= 0)) return invalid("budget_seconds is negative or not a number");
  if (options.weights && address_of(options.weights) % size_of(second.type))
    return invalid(cat("weights is not aligned to its ", size_of(second.type), "-byte elements"));
  return {};
}

class Plan {
 public:
  /// `tasks` are one problem at rising values of m: a single one, unless the plan covers a range. With
  /// `shared_workspace`, the plan owns none and may need that many bytes at most.
  static Result<std::shared_ptr<Plan>> create(const std::shared_ptr<Device>& device, std::vector<Task> tasks,
                                              const PlanOptions& options,
                                              std::optional<std::int64_t> shared_workspace = {}) {
    if (const auto ok = check_options(options, tasks[0].operand(Role::second)); !ok) return ok.error();
    const Device::SetupScope scope(*device);
    std::shared_ptr<Plan> plan(new Plan(device, std::move(tasks), options));
    const auto chosen = shared_workspace ? plan->choose(options, *shared_workspace) : plan->equip(options);
    Exit::watch();
    if (!chosen) return chosen.error();
    const Executable& only = plan->cases_[0].aligned.executable;
    if (plan->cases_.size() == 1 && only.launches.size() == 1 && only.scratch_offset == 0 && !options.weights)
      plan->sole_ = only.launches[0].get();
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

  Result<void> run(Pointers& pointers) { return enqueue(pointers, stream_, workspace_.data()); }

  Result<void> run(Pointers& pointers, const RunOn& on) {
    if (workspace_bytes_ && (!on.workspace || on.workspace_bytes < workspace_bytes()))
      return invalid(cat("workspace holds ", on.workspace ? on.workspace_bytes : 0, " bytes, and the plan needs ",
                         workspace_bytes_));
    if (workspace_bytes_ && address_of(on.workspace) % workspace_alignment)
      return invalid("workspace is not aligned to 256 bytes");
    if (!packs_) return enqueue(pointers, on.stream, on.workspace);
    auto ok = enqueue(pointers, on.stream, on.workspace);
    const auto followed = device_->follow(on.stream);
    return ok ? followed : ok;
  }

 private:
  struct Case {
    Task task;
    Choice aligned = {};
    /// Made at the first run that needs it.
    std::optional<Choice> misaligned = {};
    /// The weights as the aligned choice wants them.
    Buffer packed = {};
  };

  Plan(std::shared_ptr<Device> device, std::vector<Task> tasks, const PlanOptions& options)
      : stream_(device->stream()),
        rows_(tasks.back().rows),
        device_(std::move(device)),
        target_(device_->target),
        weights_(const_cast<void*>(options.weights)) {
    for (Task& task : tasks) cases_.push_back({std::move(task)});
    // Every run has the weights, so a plan for more than their alignment would never be used.
    const std::uint64_t bits = options.alignment | address_of(weights_) | 16;
    target_.alignment = static_cast<std::int64_t>(bits & (~bits + 1));
    target_.deterministic = options.deterministic;
    const Task& task = cases_.back().task;
    for (std::size_t role = 0; role < caller_roles; ++role) {
      const Operand& operand = task.operands[role];
      const bool scalar = role >= static_cast<std::size_t>(Role::first_scale);
      if (operand.bytes) present_ |= 1U << role;
      masks_[role] =
          static_cast<std::uint8_t>(std::max(width_of(operand.type), scalar ? 1 : target_.alignment) - 1);
    }
  }

  /// Chooses and allocates. Where memory is short it gives up packed weights first, and then the workspace.
  Result<void> equip(PlanOptions options) {
    if (device_->capturing(device_->stream())) {
      if (weights_) remarks_.emplace_back("the weights are not packed, as the plan was made during a capture");
      return choose(options, 0);
    }
    const auto attempt = [&] {
      const auto chosen = choose(options, device_->room());
      return chosen ? allocate() : chosen;
    };
    const auto short_of_memory = [](const Result<void>& result) {
      return !result && result.error().code() == ErrorCode::out_of_memory;
    };
    target_.constant_second = weights_ && cases_[0].task.operand(Role::second).bytes;
    auto ok = attempt();
    options.measure = false;
    if (short_of_memory(ok) && std::exchange(target_.constant_second, false)) {
      remarks_.push_back("the weights are not packed, because " + reason_of(ok.error()));
      ok = attempt();
    }
    if (!short_of_memory(ok)) return ok ? pack() : ok;
    remarks_.push_back("with no workspace, because " + reason_of(ok.error()));
    return choose(options, 0);
  }

  Result<void> choose(PlanOptions options, std::int64_t workspace_limit) {
    workspace_bytes_ = 0;
    if (cases_[0].task.operand(Role::out).bytes == 0) {
      for (Case& entry : cases_) entry.aligned = {{}, {"nothing to compute"}};
      return {};
    }
    if (device_->capturing(device_->stream())) options.measure = false;
    survey_libraries();
    std::vector<const Task*> tasks;
    for (const Case& entry : cases_) tasks.push_back(&entry.task);
    auto choices = Chooser(device_, target_, workspace_limit, remarks_).choose(tasks, options);
    if (!choices) return choices.error();
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      cases_[i].aligned = std::move((*choices)[i]);
      workspace_bytes_ = std::max(workspace_bytes_, cases_[i].aligned.executable.workspace_bytes);
    }
    return {};
  }

  /// Tells the strategies which libraries they can count on, and the user why a plan may be slower than it could
  /// be.
  void survey_libraries() {
    const auto nvrtc = device_->set.nvrtc();
    target_.has_nvrtc = static_cast<bool>(nvrtc);
    if (!nvrtc) remark_on_missing("cuload's own kernels", nvrtc.error());
    if (!cases_[0].task.uses_cudnn) return;
    const auto cudnn = device_->set.cudnn();
    target_.has_cudnn = cudnn && cudnn->has("cudnnBackendExecute");
    if (!target_.has_cudnn)
      remark_on_missing("cuDNN", cudnn ? unsupported("this release of it has no graph API") : cudnn.error());
  }

  void remark_on_missing(const char* what, const Error& why) {
    const std::string remark = cat("slower than it could be, without ", what, ": ", reason_of(why));
    if (!has_item(remarks_, remark)) remarks_.push_back(remark);
  }

  /// Takes all the memory that the choices need, or none.
  Result<void> allocate() {
    auto workspace = allocate_buffer(device_, workspace_bytes());
    if (!workspace) return workspace.error();
    std::vector<Buffer> packed;
    for (const Case& entry : cases_) {
      auto buffer = allocate_buffer(device_, static_cast<std::size_t>(entry.aligned.executable.packed_bytes));
      if (!buffer) return buffer.error();
      packed.push_back(std::move(*buffer));
    }
    workspace_ = std::move(*workspace);
    for (std::size_t i = 0; i < cases_.size(); ++i) cases_[i].packed = std::move(packed[i]);
    return {};
  }

  /// Waits for the end, because the first run may be on another stream.
  Result<void> pack() {
    std::size_t bytes = 0;
    for (const Case& entry : cases_) {
      if (entry.packed.size() == 0) continue;
      bytes += entry.packed.size();
      Pointers pointers;
      pointers.rows = entry.task.rows;
      pointers[Role::second] = weights_;
      pointers[Role::workspace] = workspace_.data();
      pointers[Role::packed] = entry.packed.data();
      if (auto ok = entry.aligned.executable.pack(pointers, device_->stream()); !ok) return ok;
    }
    packs_ = bytes > 0;
    if (!packs_) return {};
    remarks_.push_back(cat("the weights are packed once, in ", bytes, " bytes"));
    return device_->synchronize(device_->stream());
  }

  struct Glance {
    bool misaligned, usual;
  };

  /// One pass tells the usual run from one with anything odd about it.
  [[nodiscard]] Glance glance(const Pointers& pointers) const {
    std::uintptr_t odd = 0;
    unsigned present = 0, like_output = 0;
    for (std::size_t role = 0; role < caller_roles; ++role) {
      odd |= reinterpret_cast<std::uintptr_t>(pointers.of[role]) & masks_[role];
      present |= pointers.of[role] ? 1U << role : 0;
      like_output += pointers.of[role] == pointers[Role::out];
    }
    return {odd != 0, !odd && present == present_ && like_output == 1};
  }

  Result<void> enqueue(Pointers& pointers, Stream stream, void* workspace) {
    if (!sole_ || pointers.rows || !glance(pointers).usual) return enqueue_any(pointers, stream, workspace);
    pointers.rows = rows_;
    const Device::Scope scope(*device_);
    return sole_->enqueue(pointers, workspace, stream);
  }

  Result<void> enqueue_any(Pointers& pointers, Stream stream, void* workspace) {
    Case* entry = &cases_.back();
    if (pointers.rows) {
      const auto rows = rows_of_run(pointers.rows, cases_[0].task.min_rows, entry->task.rows);
      if (!rows) return rows.error();
      for (entry = cases_.data(); entry->task.rows < *rows;) ++entry;
    } else {
      pointers.rows = entry->task.rows;
    }
    if (weights_) {
      if (pointers[Role::second] && pointers[Role::second] != weights_) return other_weights();
      pointers[Role::second] = weights_;
      pointers[Role::packed] = entry->packed.data();
    }
    const auto [odd, usual] = glance(pointers);
    const Executable* executable = &entry->aligned.executable;
    if (!usual) {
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

  [[nodiscard]] Error other_weights() const {
    return invalid(cat(cases_[0].task.operand(Role::second).name,
                       " is not the pointer that PlanOptions::weights bound; pass that one, or null"));
  }

  /// It has to make do with the workspace that was promised. The direct loop needs none, so there always is a way.
  Result<void> prepare_misaligned(Case& entry) {
    const Device::SetupScope scope(*device_);
    Target target = target_;
    target.alignment = 1;
    target.constant_second = false;  // packing would allocate, and this run may be under capture
    Compiler compiler = compiler_of(*device_);
    auto choice = Tuner(device_, compiler, entry.task, target, workspace_bytes_).by_rule("by rule");
    if (!choice) return choice.error();
    entry.misaligned = std::move(*choice);
    return {};
  }

  // The driver's work between two runs empties the nearest cache, so what a usual run reads lies together.
  /// The launch of a plan that is one step and no more.
  Launch* sole_ = nullptr;
  std::array<std::uint8_t, caller_roles> masks_ = {};
  unsigned present_ = 0;
  Stream stream_;
  std::int64_t rows_;
  std::shared_ptr<Device> device_;
  Buffer workspace_;

  Target target_;
  void* weights_;
  bool packs_ = false;
  std::vector<Case> cases_;
  Strings remarks_;
  std::int64_t workspace_bytes_ = 0;
};

}}}  // namespace cuload::v1::detail

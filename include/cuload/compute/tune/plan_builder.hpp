// Makes a plan: has its programs chosen, allocates their memory and packs its weights.
#pragma once

#include "choices.hpp"
#include "plan.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Returns `tasks`, unless `options` cannot hold for them.
inline Result<std::vector<Task>> with_checked_options(std::vector<Task> tasks, const PlanOptions& options) {
  const Operand& second = tasks[0].operand(Role::second);
  if (options.alignment == 0 || (options.alignment & (options.alignment - 1)))
    return invalid(cat("alignment is ", options.alignment, ", which is not a power of two"));
  if (!(options.budget_seconds >= 0)) return invalid("budget_seconds is negative or not a number");
  if (options.weights && address_of(options.weights) % size_of(second.type))
    return invalid(cat("weights is not aligned to its ", size_of(second.type), "-byte elements"));
  return tasks;
}

/// Calls `work` inside a Device::SetupScope, and tells it whether the device's stream is being captured.
template <class Work>
auto while_planning(Device& device, Work work) -> decltype(work(false)) {
  if (Exit::begun()) return Exit::too_late();
  const Device::SetupScope scope(device);
  if (!scope) return scope.error();
  const auto capturing = device.capturing(device.stream());
  if (!capturing) return capturing.error();
  return work(*capturing);
}

/// Makes one plan. An object needs a Device::SetupScope for its whole life, and only `finish` must be called.
class PlanBuilder {
 public:
  /// `tasks` are one problem at rising values of m: a single one, unless the plan covers a range. With
  /// `shared_workspace`, the plan owns none and may need that many bytes at most.
  static Result<std::shared_ptr<Plan>> build(const ResourcesPtr& resources, std::vector<Task> tasks,
                                             const PlanOptions& options,
                                             std::optional<std::int64_t> shared_workspace = {}) {
    Device& device = *resources->jit.device;
    return while_planning(device, [&](bool capturing) {
      device.transient_failures().clear();
      return PlanBuilder(resources, std::move(tasks), options, capturing).finish(shared_workspace);
    });
  }

  PlanBuilder(const ResourcesPtr& resources, std::vector<Task> tasks, const PlanOptions& options, bool capturing)
      : made_(new Plan(resources, std::move(tasks), options)),
        plan_(*made_),
        device_(plan_.device_),
        options_(options),
        capturing_(capturing) {
    if (capturing) options_.measure = false;
    plan_.target_.constant_second =
        !capturing && plan_.weights_ && plan_.cases_[0].task.operand(Role::second).bytes;
  }

  [[nodiscard]] const PlanOptions& options() const { return options_; }

  /// Whether the Context or the store will hold this plan's choices once `earlier` is made.
  [[nodiscard]] bool can_reuse(const PlanBuilder& earlier) const {
    const bool is_remembered = options_.measure && options_.budget_seconds <= earlier.options_.budget_seconds;
    // Every pair of plans comes here, so the short key goes first: the long one has to be spelt.
    const auto is_same = [&](const Case& own, const Case& other) {
      return own.task.key == other.task.key &&
             memory_key(own.task, plan_.target_) == memory_key(other.task, earlier.plan_.target_);
    };
    const std::vector<Case>&own = plan_.cases_, &others = earlier.plan_.cases_;
    return earlier.options_.measure && (is_remembered || plan_.resources_->store) &&
           std::equal(own.begin(), own.end(), others.begin(), others.end(), is_same);
  }

  // These five are the Chooser's steps, for a plan among others. `queue` outlives the builder.
  void start(CompileQueue& queue) {
    if (!is_empty()) start_choosing(options_, usual_workspace_limit(), &queue);
  }
  void warm_up() {
    if (chooser_) chooser_->warm_up();
  }
  bool is_compiled() { return !chooser_ || chooser_->is_compiled(); }
  [[nodiscard]] bool is_tried() const { return !chooser_ || chooser_->is_tried(); }
  void try_candidates() {
    if (chooser_) chooser_->try_candidates(usual_workspace_limit());
  }

  Result<std::shared_ptr<Plan>> finish(std::optional<std::int64_t> shared_workspace = {}) {
    plan_.target_.few_kernels = shared_workspace && !options_.measure;
    const auto chosen = shared_workspace ? choose(options_, *shared_workspace) : equip(options_);
    plan_.watch_exit();
    if (!chosen) return chosen.error();
    plan_.report_transient_failures();
    plan_.find_sole_launch();
    return made_;
  }

 private:
  using Case = Plan::Case;

  [[nodiscard]] bool is_empty() const { return plan_.cases_[0].task.operand(Role::out).bytes == 0; }

  /// Nothing can be allocated during a capture.
  std::int64_t usual_workspace_limit() { return capturing_ && options_.own_workspace ? 0 : device_->room(); }

  /// Chooses and allocates. Where memory is short it gives up packed weights first, and then the workspace.
  Result<void> equip(PlanOptions options) {
    if (capturing_) {
      if (plan_.weights_)
        plan_.remarks_.emplace_back("the weights are not packed, as the plan was made during a capture");
      return choose(options, usual_workspace_limit());
    }
    const auto attempt = [&] {
      const auto chosen = choose(options, usual_workspace_limit());
      return chosen ? allocate() : chosen;
    };
    const auto short_of_memory = [](const Result<void>& result) {
      return !result && result.error().code() == ErrorCode::out_of_memory;
    };
    auto ok = attempt();
    options.measure = false;
    if (short_of_memory(ok) && std::exchange(plan_.target_.constant_second, false)) {
      plan_.remarks_.push_back("the weights are not packed, because " + reason_of(ok.error()));
      ok = attempt();
    }
    if (!short_of_memory(ok)) return ok ? pack() : ok;
    plan_.remarks_.push_back("with no workspace, because " + reason_of(ok.error()));
    return choose(options, 0);
  }

  void start_choosing(const PlanOptions& options, std::int64_t workspace_limit, CompileQueue* shared_queue) {
    plan_.resources_->jit.time_sheet.book(Activity::opening_libraries, [&] { survey_libraries(); });
    std::vector<const Task*> tasks;
    for (const Case& entry : plan_.cases_) tasks.push_back(&entry.task);
    chooser_.emplace(*plan_.resources_, plan_.target_, options, plan_.remarks_, shared_queue);
    chooser_->start(tasks, workspace_limit);
  }

  Result<void> choose(const PlanOptions& options, std::int64_t workspace_limit) {
    plan_.workspace_bytes_ = 0;
    if (is_empty()) {
      for (Case& entry : plan_.cases_) entry.aligned = {{}, {"nothing to compute"}};
      return {};
    }
    if (!chooser_) start_choosing(options, workspace_limit, nullptr);
    auto choices = chooser_->finish(workspace_limit);
    chooser_.reset();
    if (!choices) return choices.error();
    for (std::size_t i = 0; i < plan_.cases_.size(); ++i) {
      plan_.cases_[i].aligned = std::move((*choices)[i]);
      plan_.workspace_bytes_ = std::max(plan_.workspace_bytes_, plan_.cases_[i].aligned.executable.workspace_bytes);
    }
    return {};
  }

  /// Tells the strategies which libraries they can count on, and the user why a plan may be slower than it could
  /// be.
  void survey_libraries() {
    const Target machine = plan_.resources_->jit.target(plan_.cases_[0].task.uses_cudnn);
    plan_.target_.has_nvrtc = machine.has_nvrtc;
    plan_.target_.has_wgmma = machine.has_wgmma;
    plan_.target_.has_cudnn = machine.has_cudnn;
    if (const auto nvrtc = device_->set.nvrtc(); !nvrtc) remark_on_missing("cuload's own kernels", nvrtc.error());
    if (machine.has_cudnn) return;
    const auto cudnn = device_->set.cudnn();
    remark_on_missing("cuDNN", cudnn ? unsupported("this release of it has no graph API") : cudnn.error());
  }

  void remark_on_missing(const char* what, const Error& why) {
    const std::string remark = cat("slower than it could be, without ", what, ": ", reason_of(why));
    if (!has_item(plan_.remarks_, remark)) plan_.remarks_.push_back(remark);
  }

  /// Takes all the memory that the choices need, or none.
  Result<void> allocate() {
    auto workspace = allocate_buffer(device_, plan_.owns_workspace_ ? plan_.workspace_bytes() : 0);
    if (!workspace) return workspace.error();
    std::vector<Buffer> packed;
    std::vector<void*> places;
    for (const Case& entry : plan_.cases_) {
      if (const std::size_t first = first_with_packing_of(entry); first < places.size()) {
        places.push_back(places[first]);
        continue;
      }
      auto buffer = allocate_buffer(device_, static_cast<std::size_t>(entry.aligned.executable.packed_bytes));
      if (!buffer) return buffer.error();
      places.push_back(buffer->data());
      packed.push_back(std::move(*buffer));
    }
    plan_.workspace_ = std::move(*workspace);
    plan_.packed_ = std::move(packed);
    for (std::size_t i = 0; i < plan_.cases_.size(); ++i) plan_.cases_[i].packed = places[i];
    return {};
  }

  /// The index of the case whose copy of the weights serves `entry`, which may be `entry` itself.
  [[nodiscard]] std::size_t first_with_packing_of(const Case& entry) const {
    const std::string& packing = entry.aligned.executable.packing;
    std::size_t i = 0;
    while (&plan_.cases_[i] != &entry && (packing.empty() || plan_.cases_[i].aligned.executable.packing != packing))
      ++i;
    return i;
  }

  /// Waits for the end, because the first run may be on another stream.
  Result<void> pack() {
    std::int64_t bytes = 0;
    for (const Case& entry : plan_.cases_) {
      if (!entry.packed || &plan_.cases_[first_with_packing_of(entry)] != &entry) continue;
      bytes += entry.aligned.executable.packed_bytes;
      Pointers pointers;
      pointers.rows = entry.task.rows;
      pointers[Role::second] = plan_.weights_;
      pointers[Role::workspace] = plan_.workspace_.data();
      pointers[Role::packed] = entry.packed;
      if (auto ok = entry.aligned.executable.pack(pointers, device_->stream()); !ok) return ok;
    }
    plan_.packs_ = bytes > 0;
    if (!plan_.packs_) return {};
    plan_.remarks_.push_back(cat("the weights are packed once, in ", bytes, " bytes"));
    return device_->synchronize(device_->stream());
  }

  std::shared_ptr<Plan> made_;
  Plan& plan_;
  const std::shared_ptr<Device>& device_;
  PlanOptions options_;
  bool capturing_;
  std::optional<Chooser> chooser_;
};

}}}  // namespace cuload::v1::detail

// Checks and times a problem's candidates against the program's own call, in steps that are short enough for turns.
#pragma once

#include "../../compute/tune/tuner.hpp"
#include "station.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

struct ContestTerms {
  bool keeps_f32 = false;
  bool is_for_range = false;
  /// The only candidate, if one is named.
  std::string sought = {};
};

struct Finding {
  /// `taken` if it was held to the end, whoever won. Otherwise `note` says more.
  Fate fate = Fate::taken;
  std::string note = {};
  /// Whether it was broken off, because the call permits TF32 and the vendor makes no use of that.
  bool needs_f32 = false;
  /// Whether the vendor or the best candidate makes a number of NaN, so that they may differ.
  bool loses_nan = false;
  /// The best candidate, if any could run.
  std::string name = {};
  Standing standing = Standing::behind;
  Timing own = {}, vendor = {};
  /// For the log: what became of each candidate in its first trial.
  Strings trials = {};
};

class Contest {
 public:
  /// Does the host's part, and has the kernels compiled. `task` is the signature's, as a trial has it.
  Contest(Tools& tools, CompileQueue& queue, const Signature& signature, Task task, const ContestTerms& terms)
      : device_(tools.device()),
        queue_(queue),
        signature_(signature),
        task_(std::move(task)),
        uses_tf32_(Tools::compute_for(signature, terms.keeps_f32) == Compute::tf32),
        target_(target_for(tools, terms)),
        builder_(tools.jit, queue, task_, target_, tools.workspace_limit),
        buffers_(tools.jit.device, task_) {
    for (Program& program : list_candidates(task_.offer(target_)))
      if (admits(program, terms)) candidates_.push_back(std::move(program));
    if (terms.sought.empty()) drop_unpromising_tiles(candidates_, builder_);
    for (const Program& program : candidates_) builder_.compile(program);
  }

  [[nodiscard]] const Task& task() const { return task_; }

  bool is_compiled() {
    return queue_.is_idle() || std::all_of(candidates_.begin(), candidates_.end(),
                                           [&](const Program& program) { return builder_.compile(program); });
  }

  /// Needs a SetupScope. It leaves a turn under way, in which the contest is to be destroyed.
  Finding hold(Turns& turns, Timer& timer) {
    turns_ = &turns, timer_ = &timer;
    if (const auto ok = run(); !ok) {
      if (finding_.fate == Fate::taken)
        finding_.fate = ok.error().code() == ErrorCode::out_of_memory ? Fate::memory : Fate::failed;
      finding_.note = reason_of(ok.error());
    }
    return finding_;
  }

 private:
  struct Contestant {
    /// Null for the vendor.
    const Program* program;
    std::shared_ptr<Executable> executable;
    Pointers pointers = {};
    TimedCalls calls = {};
    /// Of a sample of its results, relative to their norm.
    double error = 0;
    std::vector<double> device_us = {}, host_us = {};

    /// The host's caches are cold in a turn, and warm in the program's loop.
    [[nodiscard]] Timing timing() const {
      return {median(device_us), *std::min_element(host_us.begin(), host_us.end())};
    }
    [[nodiscard]] double cost() const { return timing().device_us + 0.15 * timing().host_us; }
  };

  static Target target_for(const Tools& tools, const ContestTerms& terms) {
    Target target = tools.target;
    target.cluster_blocks = tools.device().gpu.cluster_blocks;
    target.sought = terms.sought;
    return target;
  }

  bool admits(const Program& program, const ContestTerms& terms) {
    if (!terms.sought.empty()) return builder_.name_of(program) == terms.sought;
    if (program.last_resort || program.slow_to_build) return false;
    // A library's later choices differ from size to size, and cuDNN takes milliseconds to make any.
    const auto needs_cudnn = [](const Step& step) {
      return !step.kernel && std::holds_alternative<Conv>(step.work);
    };
    if (terms.is_for_range)
      return program.choice == 0 && std::none_of(program.steps.begin(), program.steps.end(), needs_cudnn);
    return program.choice < (program.steps.size() == 1 ? 4 : 2);
  }

  Result<void> end_with(Fate fate, const Error& error) {
    finding_.fate = fate;
    return error;
  }

  Result<void> next_step() {
    return turns_->take() ? Result<void>() : end_with(Fate::context, unsupported("the device was reset"));
  }

  Result<void> run() {
    if (auto ok = next_step(); !ok) return ok;
    if (auto ok = buffers_.allocate(target_); !ok) return ok;
    if (auto ok = enter_vendor(); !ok || finding_.needs_f32) return ok;
    for (const Program& program : candidates_) {
      auto ok = enter(program);
      if (!ok && finding_.fate != Fate::taken) return ok;
      if (ok) continue;
      device_.transient_failures().note(ok.error());
      finding_.trials.push_back(cat(program.name, " was ruled out: ", reason_of(ok.error())));
    }
    return race();
  }

  /// Runs it once, and returns a sample of its results.
  Result<std::vector<double>> try_out(Contestant& contestant) {
    if (const auto ok = next_step(); !ok) return ok.error();
    const auto pointers = buffers_.pointers_for(*contestant.executable);
    if (!pointers) return pointers.error();
    contestant.calls.enqueue = [this, run = contestant.executable, at = *pointers](std::int64_t index) {
      return run->enqueue(buffers_.rotated(at, index), device_.side_stream());
    };
    contestant.calls.watches_gpu = true;
    contestant.pointers = *pointers;
    auto actual = buffers_.sample(*contestant.executable, *pointers);
    if (actual) contestant.error = buffers_.relative_error(*actual);
    return actual;
  }

  Result<void> enter_vendor() {
    if (auto ok = next_step(); !ok) return ok;
    const auto refused = [&](const Error& error) {
      const bool may_pass = is_transient(error) || error.code() == ErrorCode::out_of_memory;
      return may_pass || finding_.fate != Fate::taken ? Result<void>(error) : end_with(Fate::invalid, error);
    };
    auto launch = signature_.replay(device_);
    if (!launch) return refused(launch.error());
    vendor_ = {nullptr, std::make_shared<Executable>(Executable{"vendor"})};
    vendor_.executable->workspace_bytes = (*launch)->scratch_bytes;
    vendor_.executable->launches.push_back(std::move(*launch));
    if (const auto actual = try_out(vendor_); !actual) return refused(actual.error());
    if (!(vendor_.error < 0.05))
      return end_with(Fate::differs,
                      unsupported(cat("the vendor is off from cuload's reference by ", vendor_.error)));
    // TF32 leaves an error of 3e-4 or more, and f32 one of 1e-5 at most.
    finding_.needs_f32 = uses_tf32_ && vendor_.error < 5e-5;
    if (finding_.needs_f32) return {};
    // A first timing tells how many calls it takes to dwarf the two events.
    if (auto ok = time(vendor_); !ok) return ok;
    const double once = vendor_.device_us[0];
    vendor_.device_us.clear(), vendor_.host_us.clear();
    vendor_.calls.count = std::clamp<std::int64_t>(static_cast<std::int64_t>(150 / std::max(once, 1.0)), 1, 6);
    vendor_.calls.warm_up = once < 1000 ? 1 : 0;
    return time(vendor_);
  }

  Result<void> enter(const Program& program) {
    if (auto ok = next_step(); !ok) return ok;
    auto prepared = builder_.prepare(program);
    if (!prepared || !*prepared) return prepared ? Result<void>() : prepared.error();
    Contestant contestant = {&program, std::make_shared<Executable>(std::move(**prepared))};
    const auto actual = try_out(contestant);
    if (!actual) return actual.error();
    if (auto ok = buffers_.check(*actual); !ok) return ok;
    if (contestant.error > 4 * vendor_.error + 2 * format_of(task_.oracle.type).roundoff()) {
      finding_.trials.push_back(program.name + " is less accurate than the vendor");
      return {};
    }
    contestant.calls.count = vendor_.calls.count;
    contestant.calls.warm_up = vendor_.calls.warm_up;
    if (auto ok = time(contestant); !ok) return ok;
    const Timing first = contestant.timing();
    finding_.trials.push_back(cat(program.name, " ", std::round(10 * first.device_us) / 10, " and ",
                                  std::round(10 * first.host_us) / 10, " us"));
    field_.push_back(std::move(contestant));
    return {};
  }

  /// Adds one timing that nothing else on the GPU has disturbed.
  Result<void> time(Contestant& contestant) {
    constexpr int most_disturbed = 48;
    for (;;) {
      if (auto ok = next_step(); !ok) return ok;
      const auto device_us = timer_->time(contestant.calls);
      if (!device_us) return device_us.error();
      if (!contestant.calls.was_disturbed) {
        const int calls = contestant.program ? vendor_calls_in(*contestant.program) : 1;
        contestant.device_us.push_back(device_.overlaps_launches ? as_in_a_graph(*device_us, calls) : *device_us);
        contestant.host_us.push_back(contestant.calls.host_us);
        return {};
      }
      if (++disturbed_ > most_disturbed) return end_with(Fate::untimable, unsupported("the GPU was never free"));
      // What the program's other streams hold may be done by the next turn.
      if (disturbed_ % 8 == 0) turns_->end();
    }
  }

  /// Times the vendor and the leading three twice more, in turns.
  Result<void> race() {
    const auto rank = [&](const Contestant& contestant) {
      return std::pair(standing(contestant.timing(), vendor_.timing()) < Standing::ahead_outside_graphs,
                       contestant.cost());
    };
    const auto sort = [&] {
      std::stable_sort(field_.begin(), field_.end(),
                       [&](const Contestant& a, const Contestant& b) { return rank(a) < rank(b); });
    };
    sort();
    while (field_.size() > 3 || (field_.size() > 1 && field_.back().cost() > 1.2 * field_[0].cost()))
      field_.pop_back();
    for (int round = 0; round < 2 && !field_.empty(); ++round) {
      for (Contestant& contestant : field_)
        if (auto ok = time(contestant); !ok) return ok;
      if (auto ok = time(vendor_); !ok) return ok;
    }
    sort();
    finding_.vendor = vendor_.timing();
    if (field_.empty()) return {};
    finding_.name = field_[0].executable->name;
    finding_.own = field_[0].timing();
    finding_.standing = standing(finding_.own, finding_.vendor);
    return task_.operand(Role::bias).bytes ? try_nan() : Result<void>();
  }

  /// cuload's ReLU passes NaN on. Whether cuDNN's does depends on its engine more than on the option for it, so
  /// both get a bias of NaN. That spoils the buffers.
  Result<void> try_nan() {
    if (auto ok = next_step(); !ok) return ok;
    const auto status = device_.api.cuMemsetD8Async(address_of(vendor_.pointers[Role::bias]), 0xFF,
                                                    task_.operand(Role::bias).bytes, device_.side_stream());
    if (auto ok = device_.check("cuMemsetD8Async", status); !ok) return ok;
    for (const Contestant* contestant : {&vendor_, &field_.front()}) {
      const auto actual = buffers_.sample(*contestant->executable, contestant->pointers);
      if (!actual) return actual.error();
      finding_.loses_nan |=
          !std::all_of(actual->begin(), actual->end(), [](double value) { return std::isnan(value); });
    }
    if (finding_.loses_nan) finding_.standing = Standing::behind;
    return {};
  }

  Device& device_;
  CompileQueue& queue_;
  Signature signature_;
  Task task_;
  bool uses_tf32_;
  Target target_;
  ProgramBuilder builder_;
  BenchmarkBuffers buffers_;
  Programs candidates_;
  Turns* turns_ = nullptr;
  Timer* timer_ = nullptr;
  Contestant vendor_ = {};
  std::vector<Contestant> field_;
  int disturbed_ = 0;
  Finding finding_;
};

}}}}  // namespace cuload::v1::detail::fast

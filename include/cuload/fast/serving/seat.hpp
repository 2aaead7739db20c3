// One thread's hold on one problem: it asks for a verdict, and then keeps the winner ready to run.
#pragma once

#include "../../compute/problem/overlap.hpp"
#include "../tuning/worker.hpp"
#include "vendor_workspace.hpp"
#include "winner.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

class Seat {
 public:
  /// `station` and `tools` outlive it. `scalars` are those of the first call.
  Seat(const StationPtr& station, Tools& tools, const Signature& given, const Scalars& scalars)
      : signature(given), station_(station), tools_(tools), fate_(given.obstacle()) {
    if (fate_ != Fate::taken) return;
    auto task = signature.task(Tools::compute_for(signature, false), scalars);
    fate_ = task && task->operand(Role::out).bytes && task->oracle.terms ? Fate::untuned : Fate::invalid;
    if (fate_ == Fate::invalid) return;
    for (std::size_t role = 0; role < spans_.size(); ++role) spans_[role] = task->operands[role].bytes;
    rows = task->rows;
    first_task_ = std::make_unique<const ScaledTask>(ScaledTask{scalars, std::move(*task)});
    exact_ = station_->board.add(signature, false, stored_verdict(signature, false));
    if (!exact_) fate_ = Fate::too_many;
    if (exact_ && !exact_->is_settled()) find_range();
  }

  /// `taken` if `ready` is then what is to run.
  Fate prepare(const Run& run, const Executable*& ready) {
    const Fate fate = choose_variant(run, ready);
    first_task_.reset();
    return fate;
  }

  /// Leaves all later calls to the vendor.
  void give_up(Fate why) { fate_ = why; }

  [[nodiscard]] const Verdict& verdict() const { return verdict_; }

  const Signature signature;
  /// A product's m.
  std::int64_t rows = 0;
  bool was_compared = false;

 private:
  /// Scalars are built into what runs.
  struct Variant {
    Scalars scalars;
    Executable executable;
  };
  struct ScaledTask {
    Scalars scalars;
    Task task;
  };
  static constexpr std::size_t most_variants = 4;

  Fate choose_variant(const Run& run, const Executable*& ready) {
    if (fate_ != Fate::taken && fate_ != Fate::untuned) return fate_;
    if (!has_plain_pointers(run.pointers)) return Fate::pointers;
    if (fate_ == Fate::untuned) decide(run);
    if (fate_ != Fate::taken) return fate_;
    if (const Fate fate = check_workspace(run); fate != Fate::taken) return fate;
    std::size_t index = 0;
    while (index < variants_.size() && !(variants_[index].scalars == run.scalars)) ++index;
    if (index == most_variants) return Fate::scaling;
    if (index == variants_.size() && !add_variant(run.scalars)) return fate_ = Fate::failed;
    ready = &variants_[index].executable;
    return Fate::taken;
  }

  [[nodiscard]] std::optional<std::string> stored_verdict(const Signature& of, bool is_range) const {
    Cache& cache = *Shared::get().cache;
    if (!cache.may_hold(of.digest())) return std::nullopt;
    const auto task = of.task(Tools::compute_for(of, false));
    return task ? cache.find(tools_.key_of(of, *task, is_range)) : std::nullopt;
  }

  void find_range() {
    const std::int64_t batch = signature.batch();
    if (batch <= 2 || batch > 1 << 30) return;
    const Signature largest = signature.with_batch(static_cast<int>(floor_power_of_two(2 * batch - 1)));
    range_ = station_->board.find(largest, true);
    if (!range_ && largest.task(Tools::compute_for(largest, false)))
      range_ = station_->board.add(largest, true, stored_verdict(largest, true));
  }

  /// Asks the vendor only if what the call brings may be too little.
  Fate check_workspace(const Run& run) {
    const std::size_t brought = run.workspace ? run.workspace_bytes : 0;
    if (!vendor_workspace_) {
      if (is_by_range_ && is_ample(brought, range_->vendor_workspace, spans_)) return Fate::taken;
      const auto needed = ask_vendor_for_workspace(*exact_, tools_.device());
      if (!needed) return fate_ = is_transient(needed.error()) ? Fate::failed : Fate::invalid;
      vendor_workspace_ = *needed;
      if (std::size_t none = Entry::not_asked; range_)
        range_->vendor_workspace.compare_exchange_strong(none, *needed);
    }
    return brought < *vendor_workspace_ ? Fate::workspace : Fate::taken;
  }

  bool has_plain_pointers(const Pointers& pointers) const {
    constexpr auto out = static_cast<std::size_t>(Role::out), residual = static_cast<std::size_t>(Role::residual);
    const auto out_at = reinterpret_cast<std::uintptr_t>(pointers.of[out]);
    for (std::size_t role = 0; role < spans_.size(); ++role) {
      if (!spans_[role]) continue;
      const auto at = reinterpret_cast<std::uintptr_t>(pointers.of[role]);
      const bool is_output = role == out || (role == residual && at == out_at);
      if (!at || at % 16 || (!is_output && spans_meet(at, spans_[role], out_at, spans_[out]))) return false;
    }
    return true;
  }

  /// Whether the program's batch size comes and goes, so that its ranges are tuned in place of its sizes.
  [[nodiscard]] bool varies() const { return exact_->sizes && exact_->sizes->load(std::memory_order_relaxed) > 2; }

  void decide(const Run& run) {
    const Mode mode = Shared::get().settings.mode;
    do {
      take_verdicts(run.scalars);
      if (fate_ != Fate::untuned) return;
      if (mode == Mode::check) {
        if (!adopt({Fate::taken, "", true}, run.scalars)) give_up(Fate::failed);
        return;
      }
    } while (ask(range_ && varies() ? *range_ : *exact_, run.stream, mode == Mode::wait));
  }

  void take_verdicts(const Scalars& scalars) {
    Board& board = station_->board;
    if (exact_->is_settled()) {
      const Verdict verdict = board.verdict_of(*exact_);
      if (verdict.fate != Fate::taken) return give_up(verdict.fate);
      if (!adopt(verdict, scalars) && !board.reopen(*exact_)) give_up(Fate::failed);
    } else if (range_ && range_->is_settled()) {
      const Verdict verdict = board.verdict_of(*range_);
      is_by_range_ = verdict.fate == Fate::taken && adopt(verdict, scalars);
      if (is_by_range_ || (verdict.fate == Fate::taken && lacks_kernels_ && board.reopen(*range_))) return;
      if (verdict.fate == Fate::slower && !verdict.tries_each_size && varies()) return give_up(Fate::slower);
      range_ = nullptr;
      if (varies()) calls_before_tuning_ *= 8;
    }
  }

  /// Returns whether it has waited for the verdict.
  bool ask(Entry& entry, Stream stream, bool waits) {
    if ((++entry.calls >= calls_before_tuning_ || waits) && entry.stage == Entry::Stage::unasked)
      Worker::wish(station_, entry);
    if (!waits || !Turns::runs_dry(tools_.device(), stream, Seconds(10))) return false;
    Turns& turns = station_->turns;
    while (!entry.is_settled()) {
      if (Shared::get().has_ended() || turns.is_retired()) return false;
      turns.give(Seconds(1));
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return true;
  }

  bool adopt(const Verdict& verdict, const Scalars& scalars) {
    verdict_ = verdict;
    if (!add_variant(scalars)) return false;
    fate_ = Fate::taken;
    return true;
  }

  bool add_variant(const Scalars& scalars) {
    Winner winner;
    if (first_task_ && first_task_->scalars == scalars && !verdict_.keeps_f32)
      winner = make_winner(tools_, first_task_->task, verdict_.name);
    else if (const auto task = signature.task(Tools::compute_for(signature, verdict_.keeps_f32), scalars))
      winner = make_winner(tools_, *task, verdict_.name);
    Exit::watch(signature.site->backend());
    lacks_kernels_ = winner.lacks_kernels;
    if (winner.executable) variants_.push_back({scalars, std::move(*winner.executable)});
    return winner.executable.has_value();
  }

  const StationPtr& station_;
  Tools& tools_;
  Fate fate_;
  Spans spans_ = {};
  /// Held during the first call alone, since a program may have thousands of seats.
  std::unique_ptr<const ScaledTask> first_task_;
  std::optional<std::size_t> vendor_workspace_;
  std::vector<Variant> variants_;
  Verdict verdict_;
  Entry *exact_ = nullptr, *range_ = nullptr;
  /// A trial costs more than a hundred calls can save, so a problem must look as if it will come again.
  std::int64_t calls_before_tuning_ = 64 / signature.site->worth_of_call();
  bool lacks_kernels_ = false, is_by_range_ = false;
};

}}}}  // namespace cuload::v1::detail::fast

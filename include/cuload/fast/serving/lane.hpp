// Serves the calls that one thread makes of one library in one context. It takes no lock for a call that it knows.
#pragma once

#include "comparison.hpp"
#include "seat.hpp"
#include "workspaces.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// The program's own call of the vendor, which is made at most once.
class VendorCall {
 public:
  template <class Call>
  explicit VendorCall(const Call& call)
      : call_(&call), make_([](const void* made) { return (*static_cast<const Call*>(made))(); }) {}

  int status() {
    if (!status_) status_ = make_(call_);
    return *status_;
  }

 private:
  const void* call_;
  int (*make_)(const void*);
  std::optional<int> status_;
};

class Lane {
 public:
  Lane(const Site& to, StationPtr in, std::unique_ptr<Tools> tools)
      : site(to), station(std::move(in)), tools_(std::move(tools)), workspaces_(tools_->jit.device) {}
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  // It ends only after a reset, which the device has to notice before anything is released.
  ~Lane() { const Device::SetupScope scope(tools_->device()); }

  /// The context is current. With any fate but `taken`, the program's memory is as the vendor alone would leave it.
  template <class Facts>
  Fate serve(const Facts& facts, Run& run, VendorCall& vendor) {
    const auto known = seats_.find(bytes_of(facts));
    Seat* seat = known == seats_.end() ? add_seat(Signature(site, facts), run.scalars) : known->second.get();
    if (!station->turns.is_idle()) station->turns.offer(tools_->device(), run.stream);
    return seat ? serve(*seat, run, vendor) : Fate::too_many;
  }

  const Site& site;
  const StationPtr station;

 private:
  Seat* add_seat(const Signature& signature, const Scalars& scalars) {
    constexpr std::size_t most = 1 << 15;
    if (seats_.size() >= most) return nullptr;
    auto seat = std::make_unique<Seat>(station, *tools_, signature, scalars);
    const std::string_view key = seat->signature.bytes();
    return seats_.emplace(key, std::move(seat)).first->second.get();
  }

  [[nodiscard]] bool is_captured(Stream stream) const {
    const auto capturing = tools_->device().capturing(stream);
    return !capturing || *capturing;
  }

  Fate serve(Seat& seat, Run& run, VendorCall& vendor) {
    const Executable* executable = nullptr;
    if (const Fate fate = seat.prepare(run, executable); fate != Fate::taken) return fate;
    Shared& all = Shared::get();
    const bool compares = all.settings.mode == Mode::check && !seat.was_compared;
    const auto needed = static_cast<std::size_t>(executable->workspace_bytes);
    const bool has_room = needed == 0 || (run.workspace && needed <= run.workspace_bytes &&
                                          address_of(run.workspace) % workspace_alignment == 0);
    // A graph may run at any time, and so cannot have a workspace that later calls use too.
    if ((compares || !has_room || seat.verdict().avoids_graphs) && is_captured(run.stream)) return Fate::capture;
    if (compares) return compare(seat, *executable, run, vendor);

    Workspaces::Piece* piece = has_room ? nullptr : workspaces_.take(run.stream, needed);
    if (!has_room && !piece) return Fate::memory;
    run.pointers[Role::workspace] = piece ? piece->buffer.data() : run.workspace;
    run.pointers.rows = seat.rows;
    const auto ok = executable->enqueue(run.pointers, run.stream);
    if (piece) workspaces_.used(*piece, run.stream);
    if (!ok) {
      all.log(cat(seat.signature.function(), " goes to the vendor from now on: ", reason_of(ok.error())));
      seat.give_up(Fate::failed);
      return Fate::failed;
    }
    if (!station->turns.is_idle()) all.allowance.earn(seat.verdict().saved.device_us, seat.verdict().saved.host_us);
    return Fate::taken;
  }

  Fate compare(Seat& seat, const Executable& executable, const Run& run, VendorCall& vendor) {
    Shared& all = Shared::get();
    const auto give_up = [&](Fate why) {
      seat.give_up(why);
      return why;
    };
    const Device::SetupScope scope(tools_->device());
    if (!scope) return Fate::failed;
    Comparison comparison(tools_->jit.device, *seat.signature.task(seat.signature.loosest(), run.scalars), run);
    const auto ran = comparison.run_own(executable);
    if (vendor.status() != 0) return give_up(Fate::invalid);
    const auto difference = ran ? comparison.difference() : ran.error();
    const std::string title = cat("cuload: ", seat.signature.function(), " of ", comparison.problem());
    if (!difference) {
      all.tell(
          cat(title, " could not be compared, and stays with the vendor: ", reason_of(difference.error()), "."));
      return give_up(difference.error().code() == ErrorCode::out_of_memory ? Fate::memory : Fate::failed);
    }
    seat.was_compared = true;
    all.tally.add_comparison(!difference->empty());
    if (difference->empty()) return Fate::compared;
    all.tell(cat(title, " differs with ", executable.name, ", and stays with the vendor: ", *difference, "."));
    return give_up(Fate::differs);
  }

  std::unique_ptr<Tools> tools_;
  Workspaces workspaces_;
  /// Each key lies in its seat.
  std::unordered_map<std::string_view, std::unique_ptr<Seat>> seats_;
};

}}}}  // namespace cuload::v1::detail::fast

// Runs one-call `gemm` and `conv` through plans that the Context keeps, in one workspace that they share.
#pragma once

#include "plan.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Past this many, the plans that no graph holds are dropped and made again when needed.
inline constexpr std::size_t max_cached_plans = 1024;

inline Result<void> grow_workspace(Session& session, std::size_t bytes) {
  if (bytes <= session.workspace.size()) return {};
  if (auto ok = session.device->synchronize(session.device->stream()); !ok) return ok;
  auto larger = allocate_buffer(session.device, bytes);
  if (!larger) return larger.error();
  if (std::exchange(session.workspace_captured, false)) session.retired.push_back(std::move(session.workspace));
  session.workspace = std::move(*larger);
  return {};
}

inline Result<void> make_room_for_plan(Session& session) {
  if (session.plans.size() < max_cached_plans) return {};
  if (auto ok = session.device->synchronize(session.device->stream()); !ok) return ok;
  for (auto entry = session.plans.begin(); entry != session.plans.end();)
    entry = entry->second.captured ? std::next(entry) : session.plans.erase(entry);
  return {};
}

/// `key` tells the problem from all others, its scalars included.
template <class MakeTasks>
Result<void> run_once(Session& session, std::string key, const Operands& operands, Pointers pointers,
                      MakeTasks make_tasks) {
  if (auto ok = check_pointers(operands, pointers); !ok || operands[static_cast<std::size_t>(Role::out)].bytes == 0)
    return ok;
  std::uintptr_t bits = 16;
  for (std::size_t role = 0; role < static_cast<std::size_t>(Role::first_scale); ++role)
    bits |= reinterpret_cast<std::uintptr_t>(pointers.of[role]);
  PlanOptions options;
  options.alignment = bits & (~bits + 1);
  options.measure = session.device->options.measure_calls;
  key += cat(" @", options.alignment);

  const Device::Scope scope(*session.device);
  const bool capturing = session.device->capturing(session.device->stream());
  auto entry = session.plans.find(key);
  // A plan made during a capture had to fit the workspace at hand. It serves captures only.
  if (entry == session.plans.end() && capturing) entry = session.plans.find(key += " captured");
  if (entry == session.plans.end()) {
    const Device::SetupScope setup(*session.device);
    if (!capturing)
      if (auto ok = make_room_for_plan(session); !ok) return ok;
    const auto at_hand = static_cast<std::int64_t>(session.workspace.size());
    auto plan = Plan::create(session.device, make_tasks(), options,
                             capturing ? at_hand : std::max(at_hand, session.device->room()));
    if (!plan) return plan.error();
    if (auto grown = grow_workspace(session, (*plan)->workspace_bytes()); !grown) {
      if (grown.error().code() != ErrorCode::out_of_memory) return grown;
      options.measure = false;
      plan = Plan::create(session.device, make_tasks(), options, at_hand);
      if (!plan) return plan.error();
    }
    entry = session.plans.emplace(std::move(key), Session::Entry{*plan}).first;
  }
  if (capturing) entry->second.captured = session.workspace_captured = true;
  return entry->second.plan->run(pointers,
                                 {session.device->stream(), session.workspace.data(), session.workspace.size()});
}

}}}  // namespace cuload::v1::detail

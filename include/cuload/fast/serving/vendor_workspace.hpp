// Tells whether a call brings the workspace that the vendor would demand. cuDNN has to choose an engine before it
// can answer, so it is asked as seldom as can be.
#pragma once

#include <numeric>

#include "../tuning/board.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// For each operand, the bytes from its first element to the end of its last.
using Spans = std::array<std::size_t, static_cast<std::size_t>(Role::residual) + 1>;

/// Whether `brought` leaves no doubt, where the vendor asks for `beside` bytes at another size of the same range.
///
/// The sizes of a range differ by less than a factor of two. From one to the next, the vendor may also change to
/// an engine that copies the operands, or that keeps partial sums for every multiprocessor.
inline bool is_ample(std::size_t brought, std::size_t beside, const Spans& spans) {
  constexpr std::size_t partial_sums = 64 << 20;
  const std::size_t copies = std::accumulate(spans.begin(), spans.end(), std::size_t{0});
  return beside != Entry::not_asked && brought >= 2 * beside + copies + partial_sums;
}

/// The bytes that the vendor asks for, or its refusal of the call. One answer serves all threads.
inline Result<std::size_t> ask_vendor_for_workspace(Entry& exact, Device& device) {
  if (const std::size_t known = exact.vendor_workspace; known != Entry::not_asked) return known;
  const Device::SetupScope scope(device);
  if (!scope) return scope.error();
  auto needed = exact.signature.vendor_workspace(device);
  Exit::watch(exact.signature.site->backend());
  if (needed) exact.vendor_workspace = *needed;
  return needed;
}

}}}}  // namespace cuload::v1::detail::fast

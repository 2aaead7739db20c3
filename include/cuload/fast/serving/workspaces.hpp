// Workspaces for the calls of one thread that bring too little of their own.
#pragma once

#include "../../compute/program/kernel_call.hpp"
#include "../../compute/program/task.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// Nothing is freed, as that would wait for the device. Sizes are powers of two, so growth at most doubles the
/// whole.
class Workspaces {
 public:
  struct Piece {
    Buffer buffer;
    /// The stream that used it last, and where in that stream.
    unsigned long long stream = 0;
    Owned<cudart::Event> last_use;
  };

  explicit Workspaces(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// One that no other stream is using, or null. `stream` is not being captured. `used` must follow.
  Piece* take(Stream stream, std::size_t bytes) {
    // A handle may stand for another stream in each thread, or come back for a new one.
    unsigned long long id = 0;
    if (device_->api.cuStreamGetId(stream, &id)) return nullptr;
    for (Piece& piece : pieces_)
      if (piece.stream == id && piece.buffer.size() >= bytes) return &piece;
    const Device::SetupScope scope(*device_);
    Piece* piece = scope ? spare(bytes) : nullptr;
    if (piece) piece->stream = id;
    return piece;
  }

  void used(Piece& piece, Stream stream) const {
    // Without the event no other stream could be sure of it.
    if (device_->api.cuEventRecord(piece.last_use.get(), stream)) piece.last_use = {};
  }

 private:
  Piece* spare(std::size_t bytes) {
    const driver::Table& api = device_->api;
    for (Piece& piece : pieces_)
      if (piece.buffer.size() >= bytes && piece.last_use.get() && !api.cuEventQuery(piece.last_use.get()))
        return &piece;
    // An allocation that fails is slow, and so is not tried at every call.
    if (refusals_ && ++refusals_ % 1024) return nullptr;
    const std::int64_t size =
        floor_power_of_two(2 * std::max<std::int64_t>(static_cast<std::int64_t>(bytes), 1 << 20) - 1);
    auto buffer = allocate_buffer(device_, static_cast<std::size_t>(size));
    Owned<cudart::Event> event(api.cuEventDestroy_v2, &device_->lost());
    const auto create = [&](cudart::Event* out) { return api.cuEventCreate(out, cudart::event_disable_timing); };
    refusals_ = !buffer || event.acquire(create) ? 1 : 0;
    return refusals_ ? nullptr : &pieces_.emplace_back(Piece{std::move(*buffer), 0, std::move(event)});
  }

  std::shared_ptr<Device> device_;
  std::vector<Piece> pieces_;
  unsigned refusals_ = 0;
};

}}}}  // namespace cuload::v1::detail::fast

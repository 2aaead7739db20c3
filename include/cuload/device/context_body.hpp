// The bodies of what context.hpp declares.
#pragma once

#include "session.hpp"

namespace cuload { inline namespace v1 {
namespace detail {

template <class Copy>
Result<void> copy_and_wait(const Device* device, std::size_t size, const void* host, std::size_t bytes,
                           std::size_t offset, Copy copy) {
  if (offset > size || bytes > size - offset)
    return invalid(cat("bytes (", bytes, ") at offset ", offset, " do not fit in a buffer of ", size));
  if (bytes == 0) return {};
  if (!host) return invalid("host is null");
  const Device::Scope scope(*device);
  if (device->capturing(device->stream()))
    return invalid("a Buffer cannot be copied while its stream is being captured");
  if (auto ok = device->check("cuMemcpyAsync", copy(device->api, device->stream())); !ok) return ok;
  return device->synchronize(device->stream());
}

}  // namespace detail

CULOAD_DETAIL_BODY Buffer::~Buffer() {
  if (!data_ || detail::Exit::begun()) return;
  const detail::Device::SetupScope scope(*state_);
  state_->release(data_, size_);
}

CULOAD_DETAIL_BODY Result<void> Buffer::upload(const void* host, std::size_t bytes, std::size_t offset) {
  return detail::copy_and_wait(
      state_.get(), size_, host, bytes, offset, [&](const detail::driver::Table& api, Stream stream) {
        return api.cuMemcpyHtoDAsync_v2(detail::address_of(data_) + offset, host, bytes, stream);
      });
}

CULOAD_DETAIL_BODY Result<void> Buffer::download(void* host, std::size_t bytes, std::size_t offset) const {
  return detail::copy_and_wait(
      state_.get(), size_, host, bytes, offset, [&](const detail::driver::Table& api, Stream stream) {
        return api.cuMemcpyDtoHAsync_v2(host, detail::address_of(data_) + offset, bytes, stream);
      });
}

CULOAD_DETAIL_BODY const DeviceInfo& Context::device() const noexcept { return state_->device->info; }
CULOAD_DETAIL_BODY Stream Context::stream() const noexcept { return state_->device->stream(); }
CULOAD_DETAIL_BODY Result<Buffer> Context::allocate(std::size_t bytes) {
  return detail::allocate_buffer(state_->device, bytes);
}

CULOAD_DETAIL_BODY Result<void> Context::synchronize() {
  const detail::Device::Scope scope(*state_->device);
  return state_->device->synchronize(stream());
}

}}  // namespace cuload::v1

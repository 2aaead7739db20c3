// The body of Context::create, which is in this layer because it opens the tuning store.
#pragma once

#include "../device/session.hpp"
#include "store.hpp"

namespace cuload { inline namespace v1 {

CULOAD_DETAIL_BODY Result<Context> Context::create(const Libraries& libraries, const ContextOptions& options) {
  if (!options.allocator.allocate != !options.allocator.release)
    return detail::invalid("allocator needs both allocate and release, and has only one");
  detail::LoadedSet& set = detail::Access::set(libraries);
  std::shared_ptr<detail::Store> store;
  if (const std::string path = detail::store_path(options.store, set.host()); !path.empty()) {
    auto opened = detail::Store::open(path);
    if (!opened) return opened.error();
    store = std::make_shared<detail::Store>(std::move(*opened));
  }
  const auto device = detail::Device::open(set, options);
  if (!device) return device.error();
  (*device)->store = std::move(store);
  return Context(std::make_shared<detail::Session>(detail::Session{*device}));
}

}}  // namespace cuload::v1

// A descriptor of cuDNN's backend API.
#pragma once

#include <vector>

#include "vendor.hpp"

namespace bench::baseline {

/// Copies share the descriptor. It keeps alive every descriptor that was set on it.
class Descriptor {
 public:
  explicit Descriptor(cudnnBackendDescriptorType_t type) : state_(std::make_shared<State>()) {
    cudnnBackendDescriptor_t raw = nullptr;
    check(cudnnBackendCreateDescriptor(type, &raw), "cudnnBackendCreateDescriptor");
    state_->raw.reset(raw, cudnnBackendDestroyDescriptor);
  }

  [[nodiscard]] cudnnBackendDescriptor_t get() const { return state_->raw.get(); }

  template <class T>
  Descriptor& set_all(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                      const std::vector<T>& values) {
    return set_array(name, type, values.size(), values.data());
  }
  template <class T>
  Descriptor& set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, T value) {
    return set_array(name, type, 1, &value);
  }
  Descriptor& integers(cudnnBackendAttributeName_t name, const std::vector<std::int64_t>& values) {
    return set_all(name, CUDNN_TYPE_INT64, values);
  }
  Descriptor& link(cudnnBackendAttributeName_t name, const std::vector<Descriptor>& parts) {
    for (const Descriptor& part : parts) state_->parts.push_back(part.state_);
    return set_all(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, raw(parts));
  }
  Descriptor finalize() {
    check(cudnnBackendFinalize(get()), "cudnnBackendFinalize");
    return *this;
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                                    std::size_t most) const {
    std::vector<T> values(most);
    values.resize(std::min(most, read_array(name, type, most, values.data())));
    return values;
  }
  [[nodiscard]] std::int64_t integer(cudnnBackendAttributeName_t name) const {
    std::int64_t value = 0;
    read_array(name, CUDNN_TYPE_INT64, 1, &value);
    return value;
  }
  [[nodiscard]] std::size_t count(cudnnBackendAttributeName_t name) const {
    return read_array(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, nullptr);
  }
  /// cuDNN fills descriptors that the caller has made.
  [[nodiscard]] std::vector<Descriptor> parts(cudnnBackendAttributeName_t name, cudnnBackendDescriptorType_t type,
                                              std::size_t most) const {
    std::vector<Descriptor> found;
    if (most == 0) return found;
    for (std::size_t i = 0; i < most; ++i) found.emplace_back(type).state_->parts.push_back(state_);
    const std::size_t filled = read_array(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, most, raw(found).data());
    while (found.size() > filled) found.pop_back();
    return found;
  }

 private:
  struct State {
    std::vector<std::shared_ptr<State>> parts;
    Owned<cudnnBackendDescriptor_t> raw;
  };

  static std::vector<cudnnBackendDescriptor_t> raw(const std::vector<Descriptor>& descriptors) {
    std::vector<cudnnBackendDescriptor_t> out;
    out.reserve(descriptors.size());
    for (const Descriptor& descriptor : descriptors) out.push_back(descriptor.get());
    return out;
  }
  Descriptor& set_array(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::size_t size,
                        const void* values) {
    check(cudnnBackendSetAttribute(get(), name, type, static_cast<std::int64_t>(size), values),
          ("cudnnBackendSetAttribute " + std::to_string(name)).c_str());
    return *this;
  }
  std::size_t read_array(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::size_t most,
                         void* values) const {
    std::int64_t size = 0;
    check(cudnnBackendGetAttribute(get(), name, type, static_cast<std::int64_t>(most), &size, values),
          ("cudnnBackendGetAttribute " + std::to_string(name)).c_str());
    return static_cast<std::size_t>(size);
  }

  std::shared_ptr<State> state_;
};

}  // namespace bench::baseline

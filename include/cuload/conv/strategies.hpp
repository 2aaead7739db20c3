// The list of convolution strategies, and a convolution as a task for the tuner.
#pragma once

#include "cudnn.hpp"
#include "plain.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline Programs offer(const Conv& conv, const Target& target) {
  Programs programs;
  if (conv.x.count() && conv.w.count() && conv.y.count()) offer_vendor(conv, target, programs);
  programs.push_back(direct_program(conv));
  return programs;
}

inline std::vector<Task> tasks_of(const Conv& conv, const Operands& operands) {
  Task task = {conv.text(), operands, oracle_of(conv)};
  task.offer = [conv](const Target& target) { return offer(conv, target); };
  task.vendor = [](Device& device, const Target& target, std::int64_t limit) {
    return std::make_unique<ConvVendor>(device, target, limit);
  };
  return {task};
}

}}}  // namespace cuload::v1::detail

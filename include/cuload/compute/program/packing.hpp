// Names the form that a program gives its constant weights, so that programs which agree can share one copy.
#pragma once

#include "program.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Equal for two programs of one problem only if they pack the same bytes. Empty if that cannot be told.
inline std::string packing_of(const Program& program) {
  std::string text = cat(program.packed);
  for (const Step& step : program.steps) {
    if (!step.once) continue;
    if (const Packs* packs = std::get_if<Packs>(&step.work)) {
      for (const Pack& pack : *packs) text += cat(" pack ", pack.thirds, "@", pack.to.at.offset);
      continue;
    }
    const Loop* loop = std::get_if<Loop>(&step.work);
    if (!loop || loop->in.role != Role::second || loop->ranged || loop->factor || !loop->sums.empty() ||
        !loop->epilogue.empty())
      return {};
    text +=
        cat(" ", name_of(loop->out_type), "@", loop->out.offset, "=", name_of(loop->in_type), "@", loop->in.offset);
    for (const Axis& axis : loop->axes) {
      text += cat(" axis ", axis.size, "/", axis.out, "/", axis.in);
      for (const std::int64_t move : axis.bound) text += cat("/", move);
    }
    for (const Bound& bound : loop->bounds)
      text += cat(" bound ", bound.start, "/", bound.limit, "/", bound.stride, "/", bound.divisor);
  }
  return text;
}

}}}  // namespace cuload::v1::detail

// The step that copies tensors into rows of channels with sm90/hopper_pack.cuh.
#pragma once

#include "../program/kernel_call.hpp"
#include "hopper_pack_sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail {

/// Reserves a copy of a flat tensor with channels last. In `thirds`, a pixel has the high thirds of all channels,
/// then the middle and the low ones, each padded to a multiple of 32.
inline Pack reserve_pack(Program& program, const Tensor& from, Type type, bool thirds, bool constant) {
  const std::int64_t padded = round_up(from.shape[1], thirds ? 32 : 16 / width_of(type));
  Tensor to = from;
  to.shape[1] = thirds ? 3 * padded : padded;
  return {from, to.packed(true, program.reserve(to.count(), thirds ? Type::bf16 : type, constant)), type, thirds};
}

/// One launch for one or two tensors of a type, whose copies lie in the same memory.
inline KernelCall pack_kernel(const Packs& packs, const Target& target) {
  sizes::PackSizes<std::int64_t> all = {};
  std::int64_t blocks = 0, span = 0;
  for (std::size_t i = 0; i < packs.size(); ++i) {
    const auto& [from, to, type, thirds, is_ranged] = packs[i];
    const std::int64_t rows = from.count() / from.shape[1], slabs = ceil_div(from.shape[1], sizes::pack_side);
    const std::int64_t vector = 16 / width_of(type), unit = thirds ? 8 : vector;
    all.tensors[i] = {rows,
                      from.shape[1],
                      is_ranged,
                      divisor(from.shape[4]),
                      divisor(from.shape[3]),
                      divisor(slabs),
                      strides_of(from),
                      channel_width(from, type, target, vector) == vector,
                      to.at.offset / 16,
                      to.shape[1] / (thirds ? 3 : 1) / unit};
    blocks += ceil_div(rows, sizes::pack_side) * slabs;
    if (i == 0) all.first_blocks = blocks;
    span += to.at.offset / 16 + to.count();
    for (std::size_t d = 0; d < 5; ++d) span += (from.shape[d] + sizes::pack_side) * from.strides[d];
  }
  const char* type = packs[0].thirds ? "thirds" : is_16_bit(packs[0].type) ? "u16" : "u32";
  KernelCall call = call_of("hopper_pack.cuh", instance("pack", type), "float", {}, all, span);
  call.out = {packs[0].to.at.role}, call.first = packs.front().from.at, call.second = packs.back().from.at;
  call.grid[0] = blocks;
  return call;
}

/// Constants are copied in a step of their own, which runs once.
inline void add_packs(Program& program, const Packs& packs, const Target& target) {
  for (const bool once : {true, false}) {
    Packs some;
    for (const Pack& pack : packs)
      if ((pack.to.at.role == Role::packed) == once) some.push_back(pack);
    if (!some.empty()) program.steps.push_back({some, pack_kernel(some, target), once});
  }
}

}}}  // namespace cuload::v1::detail

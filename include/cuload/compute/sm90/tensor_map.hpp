// Has the driver describe a tensor to Hopper's copy engine.
#pragma once

#include "../../load/loader/devices.hpp"
#include "../program/program.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// A tensor, and the box of it that one tensor copy moves. All is innermost first, in elements.
struct TensorBox {
  Ref at;
  std::array<std::int64_t, 4> shape;
  /// The innermost is 1, and left out.
  std::array<std::int64_t, 3> strides;
  /// A box has `counts` elements, `steps` apart. Its rows are swizzled over their own length.
  std::array<std::int64_t, 4> counts, steps = {1, 1, 1, 1};
  /// Whether the second dimension ends at each run's own m.
  bool ranged = false;
  /// Of an element. A copy rounds those of 4 to TF32.
  std::int64_t bytes = 2;
};

inline driver::Status encode_tensor_map(const driver::Table& api, const TensorBox& box, const Pointers& pointers,
                                        driver::TensorMap& map) {
  std::uint64_t shape[4], strides[3];
  std::uint32_t extents[4], steps[4];
  for (std::size_t i = 0; i < 4; ++i) {
    shape[i] = static_cast<std::uint64_t>(i == 1 && box.ranged ? pointers.rows : box.shape[i]);
    // The stride of a dimension of size 1 is never used, but must be valid.
    if (i) strides[i - 1] = box.shape[i] > 1 ? static_cast<std::uint64_t>(box.bytes * box.strides[i - 1]) : 16;
    steps[i] = static_cast<std::uint32_t>(box.steps[i]);
    extents[i] = static_cast<std::uint32_t>(box.counts[i]) * steps[i];
  }
  const std::int64_t row_bytes = box.counts[0] * box.bytes;
  const driver::TensorMapSwizzle swizzle = row_bytes == 128  ? driver::tensor_map_swizzle_128
                                           : row_bytes == 64 ? driver::tensor_map_swizzle_64
                                           : row_bytes == 32 ? driver::tensor_map_swizzle_32
                                                             : driver::tensor_map_swizzle_none;
  return api.cuTensorMapEncodeTiled(&map, box.bytes == 4 ? driver::tensor_map_tf32 : driver::tensor_map_uint16, 4,
                                    pointers.at(box.at), shape, strides, extents, steps,
                                    driver::tensor_map_interleave_none, swizzle,
                                    driver::tensor_map_l2_promotion_128, driver::tensor_map_fill_zeros);
}

struct TensorMaps final : LastArgument {
  explicit TensorMaps(std::vector<TensorBox> all) : boxes(std::move(all)) {}

  Result<void> write(const driver::Table& api, const Pointers& pointers, Bytes& bytes) const override {
    static_assert(sizeof bytes >= 5 * sizeof(driver::TensorMap), "x, w, y, the addend and the residual must fit");
    auto* map = reinterpret_cast<driver::TensorMap*>(&bytes);
    for (const TensorBox& box : boxes) {
      // The map of a gathered image is never read.
      if (const auto status = box.at ? encode_tensor_map(api, box, pointers, *map) : driver::Status())
        return driver_error(api, "cuTensorMapEncodeTiled", status);
      ++map;
    }
    return {};
  }

  std::vector<TensorBox> boxes;
};

}}}  // namespace cuload::v1::detail

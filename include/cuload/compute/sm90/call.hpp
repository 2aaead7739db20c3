// Describes the launch of sm90/hopper_conv.cuh for one tile.
#pragma once

#include "tensor_map.hpp"
#include "tile.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class HopperCall {
 public:
  HopperCall(const HopperShape& shape, const HopperTile& tile, const Target& target)
      : shape_(shape), c_(shape.conv), tile_(tile), box_(tile.box), layout_(shape, tile, target) {}

  [[nodiscard]] KernelCall call() const {
    sizes::HopperSizes<std::int64_t> s = {};
    describe_tiles(s);
    describe_memory(s);
    describe_steps(s);
    describe_tensors(s);
    const std::string kernel = instance("hopper_conv", in_type(), form());
    KernelCall call = call_of("hopper_conv.cuh", kernel, kernel_type(c_.type), c_.epilogue, s, 0);
    call.out = c_.y.at, call.first = c_.x.at, call.second = c_.w.at;
    call.grid[0] = layout_.blocks * tile_.split;
    call.cluster = tile_.split;
    call.threads = 128 * tile_.groups * tile_.teams + 32 + 32 * std::max<std::int64_t>(layout_.gather_warps, 1);
    call.shared_bytes = layout_.shared_bytes;
    std::vector<TensorBox> boxes = {window_box(), filter_box()};
    if (!shape_.ragged && !shape_.scatters) {
      boxes.push_back(output_box(c_.y.at));
      for (const Ref& input : shape_.inputs) boxes.push_back(output_box(input));
    }
    call.last = std::make_shared<TensorMaps>(std::move(boxes));
    return call;
  }

 private:
  using Sizes = sizes::HopperSizes<std::int64_t>;

  [[nodiscard]] const char* in_type() const {
    return shape_.thirds ? "thirds" : c_.type == Type::f32 ? "tf32" : kernel_type(c_.type);
  }

  [[nodiscard]] std::string form() const {
    const bool two_fit =
        shape_.gathers ? tile_.halved : tile_.registers(shape_) <= 48 || (tile_.halved && tile_.groups > 1);
    return instance("HopperForm", tile_.filters_are_rows, tile_.stack, tile_.width, layout_.step_taps,
                    tile_.split > 1, two_fit ? 2 : 1, c_.taps() == 1,
                    instance("HopperAccess", layout_.gathered, layout_.written,
                             shape_.planar || (shape_.scatters && shape_.along_pixels), layout_.most_threads));
  }

  void describe_tiles(Sizes& s) const {
    s.groups = tile_.groups, s.teams = tile_.teams, s.split = divisor(tile_.split);
    s.filters = tile_.filters(), s.own_filters = s.filters / tile_.split, s.filter_sets = divisor(c_.groups);
    s.tiles = layout_.filter_tiles * layout_.pixel_tiles, s.pixel_tiles = layout_.pixel_tiles;
    s.pixels_first = layout_.pixels_first;
    s.inner_tiles = divisor(layout_.pixels_first ? layout_.pixel_tiles : layout_.filter_tiles);
    s.tiles_across = divisor(ceil_div(shape_.width, box_.width));
    s.tiles_down = divisor(ceil_div(shape_.height, box_.height));
    s.tile_width = divisor(box_.width), s.tile_height = divisor(box_.height), s.tile_images = box_.images;
    s.pitch = divisor(box_.pitch), s.window_height = divisor(box_.window_height);
    s.run_step = box_.run_step, s.block_step = box_.block_step;
    s.channels = shape_.channels, s.channels_per_part = shape_.slab * layout_.slabs;
    s.stride_down = c_.stride[1], s.stride_across = c_.stride[2];
    s.is_ragged = shape_.ragged, s.is_ranged = shape_.ranged;
    s.images = shape_.images, s.height = shape_.height, s.width = shape_.width, s.out_channels = shape_.filters;
  }

  /// What only threads need. Other strides may not fit.
  void describe_tensors(Sizes& s) const {
    if (shape_.ragged || shape_.scatters) s.y = strides_of(c_.y);
    if (shape_.reads_x()) s.x = strides_of(c_.x);
    if (shape_.thirds) s.w = strides_of(c_.w);
    s.image_pixels = divisor(shape_.image_pixels), s.filter_width = divisor(c_.w.shape[4]), s.taps = c_.taps();
    s.in_height = c_.x.shape[3], s.in_width = c_.x.shape[4];
    s.dilation_down = c_.dilation[1], s.dilation_across = c_.dilation[2];
  }

  void describe_memory(Sizes& s) const {
    s.window_ring = layout_.windows, s.filter_ring = layout_.filters;
    s.plane_bytes = layout_.windows.slot_bytes / shape_.planes;
    s.plane_channels = shape_.copied_x.shape[1] / shape_.planes;
    s.gather_warps = layout_.gather_warps, s.gather_items = layout_.gather_items;
    s.keeps_filters = layout_.keeps_filters, s.minds_crowding = layout_.minds_crowding;
    s.prefetch_steps = layout_.prefetch_steps;
    s.staging_at = layout_.staging_at, s.staging_bytes = layout_.staging_bytes;
    s.chunk_shift = divisor(layout_.chunk).shift, s.chunk_bytes = layout_.chunk_bytes;
  }

  void describe_steps(Sizes& s) const {
    for (std::int64_t down = 0; down < shape_.phases(1); ++down)
      for (std::int64_t across = 0; across < shape_.phases(2); ++across) {
        for (std::int64_t tap = 0; tap < c_.taps(); tap += layout_.step_taps) {
          const std::int64_t y = tap / c_.w.shape[4] * c_.dilation[1], x = tap % c_.w.shape[4] * c_.dilation[2];
          if (y % c_.stride[1] == down && x % c_.stride[2] == across)
            s.step_codes[s.steps++] = shape_.row_bytes / 16 * (y / c_.stride[1] * box_.pitch + x / c_.stride[2])
                                          << 8 |
                                      tap * shape_.planes;
        }
        s.window_top[s.windows] = down - c_.padding[1], s.window_left[s.windows] = across - c_.padding[2];
        s.window_ends[s.windows++] = s.steps;
      }
  }

  [[nodiscard]] TensorBox image_box(const Tensor& t, const Ref& at, const std::array<std::int64_t, 4>& box) const {
    return {at,
            {t.shape[1], t.shape[4], t.shape[3], t.shape[0]},
            {t.strides[4], t.strides[3], t.strides[0]},
            box,
            {1, 1, 1, 1},
            shape_.ranged};
  }
  static TensorBox planar_box(const Tensor& t, const Ref& at, std::int64_t channels) {
    return {at, {t.shape[4], t.shape[1], 1, t.shape[0]}, {t.strides[1], 0, t.strides[0]}, {64, channels, 1, 1}};
  }
  [[nodiscard]] TensorBox window_box() const {
    const Tensor& x = shape_.copied_x;
    if (shape_.planar) return planar_box(x, x.at, layout_.windows.loaded_bytes / (2 * box_.width));
    TensorBox box =
        image_box(x, shape_.gathers ? Ref() : x.at, {shape_.slab, box_.pitch, box_.window_height, box_.images});
    box.bytes = shape_.row_bytes / shape_.slab;
    box.steps = {1, c_.stride[2], c_.stride[1], 1};
    return box;
  }
  [[nodiscard]] TensorBox output_box(const Ref& at) const {
    if (shape_.planar) return planar_box(c_.y, at, tile_.filters() / tile_.split);
    return image_box(c_.y, at, {layout_.chunk, box_.width, box_.height, box_.images});
  }
  [[nodiscard]] TensorBox filter_box() const {
    // The thirds of a tap count as three taps.
    const Tensor& w = shape_.copied_w;
    const std::int64_t planes = shape_.planes, channels = w.shape[1] / planes;
    return {w.at,
            {channels, w.shape[0], planes * c_.taps(), 1},
            {w.strides[0], shape_.thirds ? channels : w.strides[w.shape[4] > 1 ? 4 : 3], 0},
            {shape_.slab, layout_.loaded_filters, planes * layout_.step_taps, 1},
            {1, 1, 1, 1},
            false,
            shape_.row_bytes / shape_.slab};
  }

  const HopperShape& shape_;
  const Conv& c_;
  const HopperTile& tile_;
  const PixelBox& box_;
  HopperLayout layout_;
};

}}}  // namespace cuload::v1::detail

// A convolution or a product as the wgmma kernel sees it: windows of pixels, and the taps that read each.
#pragma once

#include "hopper_sizes.cuh"
#include "pack.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Whether tensor copies can reach a tensor: contiguous channels, and all else on 16 bytes.
inline bool suits_tensor_copies(const Tensor& t, Type type, const Target& target) {
  bool suits = (t.strides[1] == 1 || t.shape[1] == 1) && t.at.alignment(target.alignment, type) >= 16;
  for (const std::size_t i : {0U, 3U, 4U})
    suits = suits && (t.shape[i] == 1 ||
                      (t.strides[i] % (16 / width_of(type)) == 0 && t.strides[i] > 0 && t.strides[i] >> 38 == 0));
  return suits;
}

/// Whether a filter's taps, or the pixels of one image, lie evenly spaced, row after row.
inline bool has_even_rows(const Tensor& t) {
  return t.shape[3] == 1 || t.shape[4] == 1 || t.strides[3] == t.shape[4] * t.strides[4];
}

/// Whether each f32 number is multiplied as three bf16.
inline bool needs_thirds(const Conv& c) { return c.type == Type::f32 && c.compute != Compute::tf32; }

/// With channels first, a group of an image lies in memory as an image of its own does. The result has an image for
/// each, and all the filters: image i takes the (i % groups)-th set of them.
inline Conv groups_as_images(Conv c) {
  if (c.groups == 1) return c;
  for (Tensor* t : {&c.x, &c.y}) {
    t->shape[0] *= c.groups, t->shape[1] /= c.groups;
    t->strides[0] = t->shape[1] * t->strides[1];
  }
  return c;
}

/// Narrower groups would leave most of a step idle.
inline bool has_groups_for_wgmma(const Conv& c) {
  const auto has_planes = [](const Tensor& t) {
    return t.strides[1] > 1 && (t.shape[0] == 1 || t.strides[0] == t.shape[1] * t.strides[1]);
  };
  return c.groups == 1 || (c.w.shape[1] >= 16 && c.out_channels() > c.groups && has_planes(c.x) &&
                           has_planes(c.y) && c.groups * c.pixels() >> 29 == 0);
}

/// Plain f32 rounds so seldom in a shorter sum that it is as accurate as thirds, or more.
inline bool has_terms_for_thirds(const Conv& c) { return c.w.shape[1] * c.taps() >= 64; }

/// Whether the kernel can compute it, once x and w are laid out for tensor copies.
inline bool suits_wgmma(const Conv& c, const Target& target) {
  const bool suits_type =
      is_16_bit(c.type) || (c.type == Type::f32 && (!needs_thirds(c) || has_terms_for_thirds(c)));
  return target.has_wgmma && suits_type && c.direction == Direction::forward && c.flat() &&
         has_groups_for_wgmma(c) && c.taps() <= sizes::hopper_most_taps && c.stride[1] <= 2 && c.stride[2] <= 2 &&
         (c.pixels() | c.in_channels() | c.out_channels() | c.x.shape[3] | c.x.shape[4]) >> 29 == 0;
}

/// Whether tensor copies can reach x and y with their pixels innermost. wgmma can turn only 16-bit numbers, and
/// only for one tap. A tile then keeps to one image, so those must not be small.
inline bool suits_planar_copies(const Conv& c, const Target& target) {
  const std::int64_t pixels = volume(c.y.spatial());
  const auto suits = [&](const Tensor& t) {
    return t.strides[4] == 1 && has_even_rows(t) && (t.shape[0] == 1 || t.strides[0]) && t.strides[1] &&
           (t.strides[0] | t.strides[1]) >> 38 == 0 &&
           common_width(address_width(t.at, c.type, target), {pixels, t.strides[0], t.strides[1]}) == 8;
  };
  return is_16_bit(c.type) && c.is_pointwise() && pixels >= 192 && suits(c.x) && suits(c.y) &&
         address_width(c.epilogue, c.type, target) == 8 && !target.few_kernels;
}

/// How the inputs reach shared memory: by tensor copies from a packed copy or from the caller's own, or gathered.
struct HopperFeed {
  std::optional<Tensor> packed_x = {}, packed_w = {};
  bool gathers = false, planar = false;
};

class HopperShape {
 public:
  /// `given` has its groups as images. With `is_ranged`, each run gives the width of its one row of pixels.
  HopperShape(const Conv& given, const Target& target, bool is_ranged = false, const HopperFeed& feed = {})
      : conv(given),
        copied_x(feed.packed_x.value_or(given.x)),
        copied_w(feed.packed_w.value_or(given.w)),
        ranged(is_ranged),
        gathers(feed.gathers),
        planar(feed.planar),
        thirds(needs_thirds(given)),
        slab(128 / width_of(given.type)),
        planes(thirds ? 3 : 1),
        row_bytes(thirds ? 64 : 128) {
    for (const Ref& ref : {conv.epilogue.addend, conv.epilogue.residual})
      if (ref) inputs.push_back(ref);
    along_pixels = conv.y.strides[1] != 1;
    scatters = !is_16_bit(conv.type) || (along_pixels && pixel_stride(conv.y) == 1 && !planar);
    if (planar)
      join_rows();
    else if (conv.is_pointwise() && conv.groups == 1 && can_join(conv.y, scatters) &&
             (gathers || can_join(copied_x, false)) && (!reads_x() || can_join(conv.x, true)))
      join_pixels();
    images = conv.batch(), height = conv.y.shape[3], width = conv.y.shape[4];
    channels = conv.in_channels(), filters = conv.out_channels();
    border_down = (conv.w.shape[3] - 1) * conv.dilation[1] / conv.stride[1];
    border_across = (conv.w.shape[4] - 1) * conv.dilation[2] / conv.stride[2];
    const std::int64_t out_width = address_width(conv.epilogue, conv.type, target);
    // A tensor copy stores whole units of 16 bytes, even past the last filter.
    ragged = !scatters && !planar &&
             (filters % 8 != 0 || !suits_tensor_copies(conv.y, conv.type, target) || out_width < 8);
    windows = phases(1) * phases(2);
    if (gathers && conv.is_pointwise()) gathered = pixel_vector(conv.x, 16, target);
    if (scatters && along_pixels) written = pixel_vector(conv.y, out_width, target);
    // Joined images keep their stride, though they count as one.
    if (scatters && !along_pixels)
      written = channel_width(conv.y, conv.type, target, common_width(out_width, {conv.y.strides[0]}));
  }

  /// How many remainders the taps' offsets leave, divided by the stride. `d` is 1 for down and 2 for across.
  [[nodiscard]] std::int64_t phases(std::size_t d) const {
    return conv.w.shape[2 + d] > 1 && conv.dilation[d] % conv.stride[d] ? 2 : 1;
  }

  /// The extent of a window for so many outputs. One that spans the image leaves out the padding at its end where
  /// that at the start of the next row or image can stand in.
  [[nodiscard]] std::int64_t window_extent(std::int64_t outputs, std::size_t d) const {
    const std::int64_t whole = outputs + (d == 1 ? border_down : border_across);
    const std::int64_t end = whole - conv.padding[d] - conv.x.shape[2 + d];
    const bool shares = conv.stride[d] == 1 && outputs == conv.y.shape[2 + d] && end > 0 && end <= conv.padding[d];
    return shares ? std::max(whole - end, outputs) : whole;
  }

  /// The most neighbouring pixels that take the same filters.
  [[nodiscard]] std::int64_t pixels_alike() const { return (conv.groups > 1 ? 1 : images) * height * width; }

  /// Whether threads read the caller's x: to gather it, or for the sums that thirds cannot give.
  [[nodiscard]] bool reads_x() const { return gathers || thirds; }

  /// Whether the offsets that threads form stay within what they are computed in.
  [[nodiscard]] bool has_short_strides() const {
    std::int64_t span = 0, strides = 0;
    for (std::size_t i = 0; i < 5; ++i) {
      span += conv.y.shape[i] * conv.y.strides[i];
      strides |= (scatters ? conv.y.strides[i] : 0) | (reads_x() ? conv.x.strides[i] : 0) |
                 (thirds ? conv.w.strides[i] : 0);
    }
    return (strides | (ragged ? span : 0)) >> 31 == 0;
  }

  /// With all pixels in one row where that can be. The stride of its images then applies after each `image_pixels`.
  Conv conv;
  /// What tensor copies read.
  Tensor copied_x, copied_w;
  bool ranged, gathers, planar, thirds;
  /// Whether sm90/hopper_scatter.cuh writes the output, and along what. Otherwise tensor copies do, unless it is
  /// `ragged`.
  bool scatters = false, along_pixels = false, ragged = false;
  /// As in the kernel's `Slab`.
  std::int64_t slab, planes, row_bytes;
  /// The widest vectors that threads can move, if the tile allows.
  std::int64_t gathered = 1, written = 1;
  std::int64_t images = 0, height = 0, width = 0, channels = 0, filters = 0, image_pixels = 1 << 30;
  std::int64_t border_down = 0, border_across = 0, windows = 1;
  /// The tensors that the epilogue reads.
  std::vector<Ref> inputs;

 private:
  static std::int64_t pixel_stride(const Tensor& t) {
    return t.strides[t.shape[4] > 1 ? 4 : t.shape[3] > 1 ? 3 : 0];
  }
  /// Threads can step from one image to the next within a row, and tensor copies cannot.
  static bool can_join(const Tensor& t, bool for_threads) {
    return has_even_rows(t) &&
           (for_threads || t.shape[0] == 1 || t.strides[0] == t.shape[3] * t.shape[4] * pixel_stride(t));
  }

  void join_rows() {
    for (Tensor* t : {&conv.x, &conv.y, &copied_x}) t->shape[4] *= std::exchange(t->shape[3], 1);
  }

  void join_pixels() {
    const std::int64_t pixels = conv.pixels();
    image_pixels = volume(conv.y.spatial());
    for (Tensor* t : {&conv.x, &conv.y, &copied_x}) {
      t->strides[4] = pixel_stride(*t), t->strides[3] = 0;
      t->shape = {1, t->shape[1], 1, 1, pixels};
    }
  }

  /// The one-call functions keep to one kernel for all sizes.
  [[nodiscard]] std::int64_t pixel_vector(const Tensor& t, std::int64_t most, const Target& target) const {
    return ranged || target.few_kernels ? 1 : pixel_width(t, conv.type, target, common_width(most, {image_pixels}));
  }
};

}}}  // namespace cuload::v1::detail

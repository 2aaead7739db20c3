// Offers kernels/window.cuh for convolutions whose filters fit in shared memory, and lays that memory out.
#pragma once

#include "geometry.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class WindowKernel {
 public:
  /// `pixels` is the size of tile to aim for.
  WindowKernel(const Conv& conv, const Target& target, std::int64_t warps, std::int64_t pixels)
      : c_(conv),
        target_(target),
        in_group_(conv.w.shape[1]),
        out_group_(conv.out_channels() / conv.groups),
        piece_(8 / width_of(conv.type)),
        padded_(round_up(in_group_, piece_)),
        steps_(ceil_div(conv.taps() * padded_, 4 * piece_)) {
    n_tiles_ = ceil_div(out_group_, 8 * ceil_div(out_group_, 64));
    std::int64_t warps_n = std::min(warps / 2, ceil_div(out_group_, 8 * n_tiles_));
    while (warps_n > 1 && warps_n * n_tiles_ * steps_ > 160) --warps_n;
    block_k_ = 8 * n_tiles_ * warps_n;
    // Several groups make a pixel's channels fill a cache line.
    for (std::int64_t groups = 2; groups * warps_n <= warps && groups * padded_ <= 16 * piece_; ++groups)
      if (c_.groups % groups == 0 && block_k_ >= out_group_ && out_group_ % 2 == 0) groups_ = groups;
    warps_m_ = warps / (groups_ * warps_n);
    threads_ = 32 * warps_m_ * groups_ * warps_n;
    m_tiles_ = std::clamp<std::int64_t>(pixels / (16 * warps_m_), 1, n_tiles_ > 4 && steps_ < 16 ? 2 : 4);
    x_width_ = vector_width(c_.x, groups_ * padded_);
    // An odd multiple of what a warp reads of one pixel puts neighbouring pixels in different banks.
    const std::int64_t read = std::clamp(floor_power_of_two(padded_), std::max(x_width_, piece_), 4 * piece_);
    x_pitch_ = (ceil_div(groups_ * padded_, read) | 1) * read;
    w_pitch_ = (steps_ | 1) * 4 * piece_;
    y_channels_ = groups_ * std::min(block_k_, round_up(out_group_, 2));
    choose_tile(pixels);
  }

  [[nodiscard]] std::optional<Program> program() const {
    if (!height_) return std::nullopt;
    const std::int64_t shared = shared_bytes(height_, width_),
                       columns = c_.groups / groups_ * ceil_div(out_group_, block_k_);
    const std::int64_t registers = 4 * m_tiles_ * n_tiles_ + 2 * n_tiles_ + staging_registers(height_, width_) + 64;
    const std::int64_t blocks = std::clamp<std::int64_t>(
        std::min(target_.shared_bytes / (shared + 1024), 65536 / (threads_ * registers)), 1, 1024 / threads_);
    const std::int64_t tiles = c_.batch() * ceil_div(c_.y.shape[3], height_) * ceil_div(c_.y.shape[4], width_);
    Program program = {cat("window:", height_, "x", width_, "w", threads_ / 32)};
    Conv work = c_;
    std::int64_t w_width = vector_width(c_.w, padded_);
    // Every block reads its filters. Gathering many of them number by number takes longer than a step that packs
    // them.
    if (w_width == 1 && (target_.constant_second || groups_ * block_k_ * steps_ * 4 > 8 * threads_)) {
      Tensor packed = c_.w;
      packed.shape[1] = padded_;
      packed = packed.packed(true, program.reserve(packed.count(), c_.type, target_.constant_second));
      program.add(copy_tensor(packed, c_.w, c_.type));
      work.w = {packed.at, c_.w.shape, packed.strides};
      w_width = common_width(2 * piece_, {padded_});
    }
    const std::string kernel =
        instance("window", kernel_type(c_.type), filter_type(c_),
                 instance("WindowChannels", kernel_type(c_.type), in_group_, out_group_, groups_, block_k_),
                 instance("WindowTile", height_, width_, m_tiles_, n_tiles_, threads_, blocks),
                 instance("WindowAccess", x_width_, x_pitch_, c_.x.strides[1] == 1),
                 instance("WindowAccess", w_width, w_pitch_, true),
                 instance("WindowAccess", y_width(width_), y_pitch(height_ * width_), c_.y.strides[1] == 1));
    KernelCall call = tiled_conv_call("window.cuh", kernel, work, height_, width_);
    call.grid = {resident_blocks(tiles, columns, blocks, target_), columns, 1};
    call.threads = threads_;
    call.shared_bytes = shared;
    program.steps.push_back({work, call});
    // Its tile follows the sizes, so an instance for any size would serve no other layer either.
    program.fixes_sizes = !target_.any_size;
    return program;
  }

 private:
  /// One or two pieces at once, or 1 if not even one is aligned.
  [[nodiscard]] std::int64_t vector_width(const Tensor& tensor, std::int64_t channels) const {
    const std::int64_t width = channel_width(tensor, c_.type, target_, common_width(8, {channels}));
    return padded_ == in_group_ && width >= piece_ ? width : 1;
  }
  /// For a tile of this width. The one-call functions keep to one kernel for all sizes.
  [[nodiscard]] std::int64_t y_width(std::int64_t w) const {
    if (c_.y.strides[1] == 1) return channel_width(c_.y, c_.type, target_, common_width(8, {groups_ * out_group_}));
    return target_.few_kernels ? 1 : pixel_width(c_.y, c_.type, target_, common_width(8, {w}));
  }
  /// From one pixel of the staged output to the next, or one channel where pixels are contiguous.
  [[nodiscard]] std::int64_t y_pitch(std::int64_t pixels) const {
    return c_.y.strides[1] == 1 ? round_up(y_channels_, 16) + 8 : (ceil_div(pixels, 2 * piece_) | 1) * 2 * piece_;
  }
  [[nodiscard]] std::int64_t window_size(std::int64_t h, std::int64_t w) const {
    return round_up(reach_of(c_, h, 1) * reach_of(c_, w, 2) * x_pitch_, 8);
  }
  [[nodiscard]] std::int64_t shared_bytes(std::int64_t h, std::int64_t w) const {
    const std::int64_t output = (c_.y.strides[1] == 1 ? h * w : y_channels_) * y_pitch(h * w);
    return width_of(c_.type) * (groups_ * block_k_ * w_pitch_ + window_size(h, w) + output);
  }
  [[nodiscard]] std::int64_t staging_registers(std::int64_t h, std::int64_t w) const {
    const std::int64_t unit = std::max(x_width_, piece_);
    return ceil_div(reach_of(c_, h, 1) * reach_of(c_, w, 2) * groups_ * padded_ / unit, threads_) *
           (x_width_ > 1 ? 2 * unit / piece_ : std::min(in_group_, piece_));
  }

  /// Contiguous pixels are stored row by row. A short sum waits for memory, which is slow for rows under 64 bytes.
  [[nodiscard]] std::int64_t row_cost(std::int64_t w) const {
    if (c_.y.strides[1] == 1) return 0;
    return 4 + 4 * w / y_width(w) + (steps_ <= 4 && w * width_of(c_.type) < 64 ? w : 0);
  }

  /// The tile with the least waste: pixels computed past the image or the tile, the rim of the window, and
  /// narrow stores of contiguous pixels.
  void choose_tile(std::int64_t pixels) {
    // For any size, an image that most tiles divide stands in. That would waste much of a small one, and of planes.
    const bool is_line = c_.x.shape[3] == 1;
    const bool has_own_tile = c_.y.strides[1] != 1 || std::max(c_.y.shape[3], c_.y.shape[4]) <= 32;
    const bool stands_in = target_.any_size && (target_.few_kernels || !has_own_tile);
    const std::int64_t rows = stands_in && !is_line ? 112 : c_.y.shape[3];
    const std::int64_t columns = !stands_in ? c_.y.shape[4] : is_line ? 1024 : 112;
    const std::int64_t pass = 16 * m_tiles_ * warps_m_;
    std::int64_t least = 0;
    for (std::int64_t w = std::min(columns, pixels); w >= 1; --w)
      for (std::int64_t h = std::min(rows, pixels / w); h >= 1; --h) {
        if (shared_bytes(h, w) > target_.shared_bytes || staging_registers(h, w) > 48) continue;
        const std::int64_t cost =
            ceil_div(rows, h) * ceil_div(columns, w) *
            (3 * round_up(h * w, pass) + reach_of(c_, h, 1) * reach_of(c_, w, 2) / volume(c_.stride) +
             h * row_cost(w) + 32);
        if (least && cost >= least) continue;
        least = cost;
        height_ = h;
        width_ = w;
      }
  }

  const Conv& c_;
  const Target& target_;
  std::int64_t in_group_, out_group_, piece_, padded_, steps_;
  std::int64_t n_tiles_ = 1, m_tiles_ = 1, block_k_ = 8, groups_ = 1, warps_m_ = 1, threads_ = 32;
  std::int64_t x_width_ = 1, x_pitch_ = 0, w_pitch_ = 0, y_channels_ = 0, height_ = 0, width_ = 0;
};

inline void offer_window(const Conv& c, const Target& target, Programs& programs) {
  const std::int64_t in_group = c.w.shape[1], length = c.taps() * round_up(in_group, 4);
  const bool has_tf32 = c.type == Type::f32 && c.compute == Compute::tf32 && target.capability >= 80;
  if (!suits_own_kernels(c, target) || !(has_mma(target, c.type) || has_tf32) ||
      length > (in_group <= 8 ? 640 : 320) || in_group > 128 || (in_group == 1 && c.groups > 1))
    return;
  std::array<std::pair<int, int>, 3> forms = {{{4, 128}, {4, 64}, {8, 64}}};
  if (c.groups > 1) forms = {{{8, 64}, {4, 64}, {8, 128}}};
  // With twice the bytes, the filters fill so much of a multiprocessor that it should keep many warps busy.
  if (has_tf32 && (c.groups > 1 || length > 128)) forms = {{{8, 128}, {8, 64}, {8, 256}}};
  // Four warps cover 128 filters at most, and each further block of filters reads the pixels again.
  if (c.groups == 1 && c.taps() == 1 && c.out_channels() > 128) std::swap(forms[0], forms[2]);
  for (const auto& [warps, pixels] : forms)
    if (auto program = WindowKernel(c, target, warps, pixels).program()) programs.push_back(std::move(*program));
}

}}}  // namespace cuload::v1::detail

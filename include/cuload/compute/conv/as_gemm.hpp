// A forward convolution as a matrix product. A pointwise one is a product already, and patches need one copy of the
// image. Any other needs a copy for each tap, which is the way where there is no cuDNN.
#pragma once

#include "../gemm/restate.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class ConvAsGemm {
 public:
  ConvAsGemm(const Conv& conv, const Target& target)
      : c_(conv),
        target_(target),
        in_group_(conv.w.shape[1]),
        out_group_(conv.out_channels() / conv.groups),
        length_(conv.taps() * in_group_),
        plane_(volume(conv.y.spatial())),
        last_(conv.x.is_packed(true) || (!conv.x.is_packed(false) && conv.x.strides[1] == 1)) {}

  /// With channels first, each image is one product of a batch, with nothing copied.
  [[nodiscard]] std::optional<Program> by_image() const {
    if (!c_.is_pointwise() || c_.groups > 1 || !c_.is_packed(false) || c_.is_packed(true)) return std::nullopt;
    Program program = {"gemm"};
    add_vendor_gemm(program, {out_group_,
                              plane_,
                              length_,
                              c_.batch(),
                              {c_.w.at, c_.type, length_, 1, 0},
                              {c_.x.at, c_.type, plane_, 1, length_ * plane_},
                              {c_.y.at, c_.type, plane_, 1, out_group_ * plane_},
                              c_.compute,
                              c_.epilogue,
                              true});
    return program;
  }

  /// Pixels are the rows, and groups the batch.
  [[nodiscard]] Program by_pixel() const {
    const bool in_place = c_.is_pointwise() && c_.x.is_packed(true);
    Program program = {in_place ? "gemm" : "im2col+gemm"};
    const std::int64_t k = in_place ? length_ : round_up(length_, 16 / width_of(c_.type));
    Gemm g = {c_.pixels(),
              out_group_,
              k,
              c_.groups,
              {c_.x.at, c_.type, c_.in_channels(), 1, in_group_},
              {c_.w.at, c_.type, 1, length_, out_group_ * length_},
              {c_.y.at, c_.type, c_.out_channels(), 1, out_group_},
              c_.compute,
              c_.epilogue};
    if (k != length_ || !c_.w.is_packed(last_)) g.b = copy_filters(program, k);
    if (!in_place) g.a = copy_columns(program, k);
    // cuBLASLt would add the first group's bias to all groups.
    const bool apart = !c_.y.is_packed(true) || (c_.groups > 1 && c_.epilogue.bias);
    Tensor product = c_.y;
    if (!c_.y.is_packed(true) || (apart && c_.epilogue.has_tensors()))
      product = c_.y.packed(true, g.c.at = program.reserve(c_.y.count(), c_.type));
    if (apart) g.epilogue = {};
    add_vendor_gemm(program, g);
    if (apart) program.add(copy_tensor(c_.y, product, c_.type, c_.epilogue));
    return program;
  }

 private:
  /// Where channels and taps go within one row of k, in the order that reads the image best.
  [[nodiscard]] Tensor row_order() const { return c_.w.packed(last_, {}); }

  /// Zeros in both operands bring k up to a whole number of vectors.
  void zero_tail(Program& program, const Matrix& matrix, std::int64_t rows, std::int64_t k) const {
    if (k == length_) return;
    Matrix tail = matrix;
    tail.at = tail.at.plus(length_, c_.type);
    program.add(copy_matrix(tail, rows, k - length_, {c_.w.at, c_.type}, 0, 0, c_.groups));
  }

  Matrix copy_filters(Program& program, std::int64_t k) const {
    Matrix rows = reserve_matrix(program, c_.type, c_.out_channels(), k, 1, true, target_.constant_second);
    rows.batch = out_group_ * rows.row;
    Tensor to = row_order();
    to.at = rows.at;
    to.strides[0] = rows.row;
    program.add(copy_tensor(to, c_.w, c_.type));
    zero_tail(program, rows, out_group_, k);
    return rows.transposed();
  }

  Matrix copy_columns(Program& program, std::int64_t k) const {
    const Matrix rows = reserve_matrix(program, c_.type, c_.pixels(), k, c_.groups, true);
    const Tensor order = row_order();
    Loop loop = {rows.at,
                 c_.x.at,
                 c_.type,
                 c_.type,
                 {{c_.groups, rows.batch, in_group_ * c_.x.strides[1]},
                  {c_.batch(), plane_ * rows.row, c_.x.strides[0]},
                  {in_group_, order.strides[1], c_.x.strides[1]}}};
    std::int64_t pixel_step = plane_ * rows.row;
    for (std::size_t d = 0, i = 2; d < 3; ++d, ++i) {
      loop.axes.push_back(Axis{c_.y.shape[i], pixel_step /= c_.y.shape[i]}.bounded(d, c_.stride[d]));
      loop.axes.push_back(Axis{c_.w.shape[i], order.strides[i]}.bounded(d, c_.dilation[d]));
      loop.bounds.push_back({-c_.padding[d], c_.x.shape[i], c_.x.strides[i]});
    }
    program.add(loop);
    zero_tail(program, rows, c_.pixels(), k);
    return rows;
  }

  const Conv& c_;
  const Target& target_;
  std::int64_t in_group_, out_group_, length_, plane_;
  bool last_;
};

/// Whether no pixel is in two patches.
inline bool copies_once(const Conv& c) { return c.taps() <= volume(c.stride) && c.groups == 1; }

inline void offer_as_gemm(const Conv& c, const Target& target, Programs& programs) {
  if (c.direction != Direction::forward) return;
  const ConvAsGemm restated(c, target);
  Program program = restated.by_image().value_or(restated.by_pixel());
  program.choices = 4;
  program.gains_by_fixing = copies_once(c) && program.steps.size() > 1;
  programs.push_back(std::move(program));
}

}}}  // namespace cuload::v1::detail

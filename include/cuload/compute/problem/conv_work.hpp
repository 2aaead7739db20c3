// A convolution in the one form that strategies work with, and the validation that leads to it.
#pragma once

#include "gemm_work.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// Depth, height and width. Fewer dimensions leave the first ones at size 1.
using Triple = std::array<std::int64_t, 3>;

constexpr std::int64_t volume(const Triple& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

/// [outer, channels, depth, height, width], for activations and filters alike.
struct Tensor {
  Ref at;
  std::array<std::int64_t, 5> shape = {}, strides = {};

  [[nodiscard]] Triple spatial() const { return {shape[2], shape[3], shape[4]}; }
  [[nodiscard]] std::int64_t count() const { return shape[0] * shape[1] * volume(spatial()); }

  /// The same shape without gaps, in one of the two usual orders.
  [[nodiscard]] Tensor packed(bool channels_last, const Ref& where) const {
    Tensor tensor = {where, shape};
    using Order = std::array<std::size_t, 5>;
    std::int64_t stride = 1;
    for (const std::size_t i : channels_last ? Order{1, 4, 3, 2, 0} : Order{4, 3, 2, 1, 0}) {
      tensor.strides[i] = stride;
      stride *= std::max<std::int64_t>(shape[i], 1);
    }
    return tensor;
  }

  [[nodiscard]] bool is_packed(bool channels_last) const {
    const Tensor model = packed(channels_last, at);
    for (std::size_t i = 0; i < 5; ++i)
      if (shape[i] > 1 && strides[i] != model.strides[i]) return false;
    return true;
  }
};

struct Conv {
  Direction direction = Direction::forward;
  Type type = Type::f32;
  Compute compute = Compute::f32;
  Tensor x, w, y;
  Triple stride = {1, 1, 1}, padding = {}, padding_end = {}, dilation = {1, 1, 1};
  std::int64_t groups = 1;
  Epilogue epilogue;

  [[nodiscard]] std::int64_t batch() const { return x.shape[0]; }
  [[nodiscard]] std::int64_t in_channels() const { return x.shape[1]; }
  [[nodiscard]] std::int64_t out_channels() const { return y.shape[1]; }
  [[nodiscard]] std::int64_t taps() const { return volume(w.spatial()); }
  [[nodiscard]] std::int64_t pixels() const { return batch() * volume(y.spatial()); }
  /// Whether each output reads the one pixel in its own place.
  [[nodiscard]] bool is_pointwise() const {
    return taps() == 1 && volume(stride) == 1 && x.spatial() == y.spatial();
  }
  /// Whether the depth dimension can be left out.
  [[nodiscard]] bool flat() const {
    return x.shape[2] == 1 && w.shape[2] == 1 && y.shape[2] == 1 && padding[0] == 0;
  }
  [[nodiscard]] bool is_packed(bool channels_last) const {
    return x.is_packed(channels_last) && w.is_packed(channels_last) && y.is_packed(channels_last);
  }

  [[nodiscard]] const Tensor& output() const {
    return direction == Direction::forward ? y : direction == Direction::backward_data ? x : w;
  }

  [[nodiscard]] std::string text() const {
    const auto list = [](const auto& values) {
      std::string out;
      for (const std::int64_t value : values) out += cat(out.empty() ? "" : ",", value);
      return out;
    };
    const auto tensor = [&](const Tensor& t) {
      return cat(list(t.shape), "/", t.is_packed(true) ? "last" : t.is_packed(false) ? "first" : list(t.strides));
    };
    const char* directions[] = {"conv", "conv-data", "conv-filter"};
    return cat(directions[static_cast<int>(direction)], " ", name_of(type), " x=", tensor(x), " w=", tensor(w),
               " y=", tensor(y), " s=", list(stride), " p=", list(padding), "/", list(padding_end),
               " d=", list(dilation), " g=", groups, " ", compute_text(compute), " ", epilogue.text());
  }
};

inline Tensor to_tensor(const Layout& layout, Role role) {
  Tensor tensor = {{role}, {1, 1, 1, 1, 1}};
  for (int i = 0; i < layout.rank; ++i) {
    const auto to = static_cast<std::size_t>(i < 2 ? i : i + 5 - layout.rank);
    tensor.shape[to] = layout.shape[i];
    tensor.strides[to] = layout.shape[i] > 1 ? layout.strides[i] : 0;
  }
  return tensor;
}

/// Checks everything but y, and gives y the shape that follows.
inline Result<Conv> conv_geometry(const ConvProblem& problem) {
  if (problem.direction < Direction::forward || problem.direction > Direction::backward_filter)
    return invalid("direction has an unknown value");
  const bool forward = problem.direction == Direction::forward,
             data = problem.direction == Direction::backward_data;
  const int rank = problem.x.rank;
  if (const auto ok = check_layout("x", problem.x, 3, 5, data); !ok) return ok.error();
  if (const auto ok = check_layout("w", problem.w, rank, rank, !forward && !data); !ok) return ok.error();
  Conv conv;
  conv.direction = problem.direction;
  conv.type = problem.x.type;
  conv.x = to_tensor(problem.x, data ? Role::out : Role::first);
  conv.w = to_tensor(problem.w, forward || data ? Role::second : Role::out);
  conv.y = {{forward ? Role::out : data ? Role::first : Role::second}, {conv.batch(), conv.w.shape[0], 1, 1, 1}};
  conv.groups = problem.groups;
  if (conv.groups < 1 || conv.in_channels() % conv.groups || conv.out_channels() % conv.groups)
    return invalid(cat("groups is ", conv.groups, ", and must divide the ", conv.in_channels(), " input and ",
                       conv.out_channels(), " output channels"));
  if (conv.w.shape[1] != conv.in_channels() / conv.groups)
    return invalid(cat("w is ", shape_text(problem.w), ", and needs ", conv.in_channels() / conv.groups,
                       " channels to match x and groups"));

  struct Field {
    const char* name;
    Spatial given;
    Triple* out;
    std::int64_t least;
  };
  const auto first = static_cast<std::size_t>(5 - rank);
  for (const Field& field :
       {Field{"stride", problem.stride, &conv.stride, 1}, Field{"padding", problem.padding, &conv.padding, 0},
        Field{"padding_end", problem.padding_end.value_or(problem.padding), &conv.padding_end, 0},
        Field{"dilation", problem.dilation, &conv.dilation, 1}})
    for (std::size_t i = first; i < 3; ++i) {
      const std::int64_t value = (*field.out)[i] = field.given.values[i - first];
      if (value < field.least || value > 1 << 14)
        return invalid(cat(field.name, " needs a value from ", field.least, " to 16384 for each of the ", 3 - first,
                           " spatial dimensions, and has ", value));
    }
  for (std::size_t i = 0; i < 3; ++i) {
    const std::int64_t padded = conv.x.shape[2 + i] + conv.padding[i] + conv.padding_end[i];
    const std::int64_t reach = (conv.w.shape[2 + i] - 1) * conv.dilation[i] + 1;
    if (conv.w.shape[2 + i] < 1) return invalid(cat("w is ", shape_text(problem.w), ", a filter with no taps"));
    if (reach > padded && conv.x.shape[2 + i] > 0)
      return invalid(cat("w reaches over ", reach, " elements, and x has ", padded, " with its padding"));
    conv.y.shape[2 + i] = reach > padded ? 0 : (padded - reach) / conv.stride[i] + 1;
  }
  return conv;
}

inline Layout output_layout(const ConvProblem& problem, const Conv& conv) {
  // One channel or one pixel fits both orders. Then the filter decides, and failing that the strides as given.
  const auto last_only = [](const Tensor& t) { return t.is_packed(true) && !t.is_packed(false); };
  const bool ambiguous = conv.x.is_packed(true) && conv.x.is_packed(false);
  const bool last = ambiguous ? last_only(conv.w) || (conv.w.is_packed(true) && problem.x.strides[1] == 1)
                              : conv.x.strides[1] == 1;
  Layout layout;
  layout.type = conv.type;
  layout.rank = problem.x.rank;
  double elements = 1;
  for (const std::int64_t size : conv.y.shape) elements *= static_cast<double>(std::max<std::int64_t>(size, 1));
  const Tensor packed = elements < 0x1p62 ? conv.y.packed(last, {}) : conv.y;
  for (int i = 0; i < layout.rank; ++i) {
    const auto from = static_cast<std::size_t>(i < 2 ? i : i + 5 - layout.rank);
    layout.shape[i] = packed.shape[from];
    layout.strides[i] = packed.strides[from];
  }
  return layout;
}

/// Tensors that each fit can still make a restatement's sizes overflow, such as a copy of x for each tap, or the
/// offsets that kernels form for the padding and for tiles that hang over the edge.
inline Result<void> check_conv_size(const Conv& conv) {
  const auto real = [](std::int64_t value) { return static_cast<double>(value); };
  double most = real(conv.pixels()) * real(conv.w.count());
  for (const Tensor* tensor : {&conv.x, &conv.w, &conv.y})
    for (std::size_t d = 0, i = 2; d < 3; ++d, ++i)
      most = std::max(most, real(tensor->strides[i]) * real(conv.x.shape[i] + conv.padding[d] +
                                                            conv.padding_end[d] + 64 * conv.stride[d]));
  if (most <= 0x1p55) return {};
  return invalid("the convolution is too large: its count of products, or a padded offset, overflows");
}

inline Result<Conv> validate(const ConvProblem& problem) {
  auto conv = conv_geometry(problem);
  if (!conv) return conv;
  const bool forward = problem.direction == Direction::forward;
  if (const auto ok = check_layout("y", problem.y, problem.x.rank, problem.x.rank, forward); !ok) return ok.error();
  const Tensor y = to_tensor(problem.y, conv->y.at.role);
  if (y.shape != conv->y.shape)
    return invalid(cat("y is ", shape_text(problem.y), ", and the convolution gives ",
                       shape_text(output_layout(problem, *conv))));
  conv->y = y;
  if (const auto ok = check_conv_size(*conv); !ok) return ok.error();
  if (!is_16_bit(conv->type) && conv->type != Type::f32)
    return unsupported(cat("x has the type ", name_of(conv->type), "; convolution supports f16, bf16 and f32"));
  for (const auto& [name, type] : {std::pair("w", problem.w.type), std::pair("y", problem.y.type)})
    if (type != conv->type)
      return unsupported(cat(name, " is ", name_of(type), ", and must have x's type, ", name_of(conv->type)));
  const auto compute = resolve_compute(problem.compute, conv->type, conv->type);
  if (!compute) return compute.error();
  conv->compute = *compute;
  const auto epilogue = epilogue_of(problem, conv->type);
  if (!epilogue) return epilogue.error();
  conv->epilogue = *epilogue;
  if (problem.direction == Direction::backward_filter && !epilogue->empty())
    return invalid("bias, residual and activation are for the forward and backward-data directions only");
  return conv;
}

inline Operands operands_of(const ConvProblem& problem, const Conv& conv) {
  const Type type = conv.type;
  const Operand x = {"x", true, type, problem.x.bytes(), problem.x},
                w = {"w", true, type, problem.w.bytes(), problem.w};
  const Operand dy = {"dy", true, type, problem.y.bytes(), problem.y};
  const Operand bias = {"bias", problem.bias, type,
                        problem.bias ? static_cast<std::size_t>(conv.output().shape[1]) * size_of(type) : 0};
  const Operand& out = conv.direction == Direction::forward ? dy : x;
  const Operand residual = {"residual", problem.residual, type, problem.residual ? out.bytes : 0, out.layout};
  switch (conv.direction) {
    case Direction::forward:
      return {{x, w, {"y", true, type, dy.bytes, dy.layout}, bias, residual, {}, {}, {"dy, dx or dw"}}};
    case Direction::backward_data:
      return {{dy, w, {"dx", true, type, x.bytes, x.layout}, bias, residual, {}, {}, {"x, y or dw"}}};
    default: return {{x, dy, {"dw", true, type, w.bytes, w.layout}, bias, residual, {}, {}, {"w, y or dx"}}};
  }
}

inline Pointers pointers_of(const ConvArgs& args, Direction direction) {
  const auto arrange = [&](const void* first, const void* second, void* out, const void* p, const void* q,
                           const void* r) {
    const void* none = nullptr;
    return pointers_in_role_order(first, second, out, args.bias, args.residual, none, none, p ? p : q ? q : r);
  };
  switch (direction) {
    case Direction::forward: return arrange(args.x, args.w, args.y, args.dy, args.dx, args.dw);
    case Direction::backward_data: return arrange(args.dy, args.w, args.dx, args.x, args.y, args.dw);
    default: return arrange(args.x, args.dy, args.dw, args.w, args.y, args.dx);
  }
}

template <class ConstView, class View>
Result<std::pair<ConvProblem, ConvArgs>> conv_of_views(const ConstView& x, const ConstView& w, const View& y,
                                                       const BasicConvOptions<ConstView>& options) {
  if (const auto ok = check_layout("y", y.layout, 3, 5, true); !ok) return ok.error();
  const auto bias = check_vector("bias", options.bias, y.layout.type, y.layout.shape[1]),
             residual = check_residual(options.residual, y.layout);
  if (!bias || !residual) return bias ? residual.error() : bias.error();
  return std::pair(
      ConvProblem{x.layout, w.layout, y.layout, options.stride, options.padding, options.dilation, options.groups,
                  *bias, options.activation, options.compute, *residual, options.padding_end, Direction::forward,
                  options.slope, options.residual_after_activation},
      ConvArgs{x.data, w.data, y.data, options.bias.data, options.residual.data});
}

}}}  // namespace cuload::v1::detail

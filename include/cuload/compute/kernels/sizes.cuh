// The sizes and strides that kernels take as an argument. The host fills these same structs in.
#pragma once

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {

// Each holds nothing but integers of one type, `Index`: int where every offset fits, and otherwise long long.

/// Lets a kernel divide a 32-bit index by multiplying.
template <class Index>
struct Divisor {
  Index value, multiplier, shift;
};

template <class Index>
struct MatrixStrides {
  Index row, column, batch;
};

template <class Index>
struct GemmSizes {
  Index m, n, k;
  Divisor<Index> m_tiles;
  MatrixStrides<Index> a, b, c;
  /// Whether each run gives its own m.
  Index is_ranged;
  Index bias_per_row, bias_batch;
};

constexpr int max_batch_axes = 4;

template <class Index>
struct BatchStep {
  Index a, b, c;
};

template <class Index>
struct BatchAxisSizes {
  Divisor<Index> size;
  BatchStep<Index> step;
};

/// A batch that has more than one stride, innermost axis first. For any other it is all zeros.
template <class Index>
struct BatchSizes {
  Index axis_count;
  BatchAxisSizes<Index> axes[max_batch_axes];
};

template <class Index>
struct BatchedSizes {
  GemmSizes<Index> gemm;
  Divisor<Index> n_tiles;
  Index warps, out_in_vectors;
  BatchSizes<Index> batches;
};

/// For a filter, `outer` steps from one output channel to the next.
template <class Index>
struct ImageStrides {
  Index outer, channel, row, column;
};

template <class Index>
struct ConvSizes {
  Index images, in_height, in_width, out_channels, pad_top, pad_left;
  Divisor<Index> out_height, out_width, group_inputs, group_outputs;
  ImageStrides<Index> x, w, y;
};

/// A product. If its rows are gathered from an image, `conv` says how.
template <class Index>
struct DotSizes {
  GemmSizes<Index> gemm;
  ConvSizes<Index> conv;
  BatchSizes<Index> batches;
};

/// A convolution whose output is cut into tiles.
template <class Index>
struct TiledConvSizes {
  ConvSizes<Index> conv;
  Divisor<Index> tiles_down, tiles_across;
  /// For depthwise, the threads that lie along the channels, or with channels first the number of channels.
  Divisor<Index> lanes;
};

template <class Index>
struct ShortSumSizes {
  ConvSizes<Index> conv;
  /// The blocks that share all the filters, and those of one group.
  Divisor<Index> filter_blocks, group_blocks;
};

constexpr int tiled_side = 128, tiled_axes = 4;

/// Where a row or a step of k is: its offset in the first operand, its offset in the output (for a row) or in the
/// second operand (for k), and its share of an image's three coordinates.
template <class Index>
struct TiledPlace {
  Index first, other, coordinate[3];
};

template <class Index>
struct TiledAxis {
  Divisor<Index> size;
  TiledPlace<Index> step;
};

template <class Index>
struct TiledSizes {
  Index m, n, k, is_ranged;
  Divisor<Index> row_tiles, column_tiles;
  Index first_batch, second_batch, out_batch, bias_batch, second_column, out_column;
  /// Whether the strides allow it. The kernel checks the pointers.
  Index first_in_vectors, second_in_vectors, out_in_pairs;
  /// Innermost first. A matrix has one of each.
  TiledAxis<Index> rows[tiled_axes], depth[tiled_axes];
  TiledPlace<Index> start;
  /// For each coordinate: the image's size, the distance between its elements, and its stride in memory.
  Index limit[3];
  Divisor<Index> spacing[3];
  Index stride[3];
  BatchSizes<Index> batches;
};

constexpr int max_loop_bounds = 4, max_loop_axes = 8;

/// A place in a loop nest, or the step from one to the next.
template <class Index>
struct LoopOffsets {
  Index out, in, bias, bound[max_loop_bounds];
};

template <class Index>
struct LoopAxis {
  Divisor<Index> size;
  LoopOffsets<Index> step;
};

template <class Index>
struct LoopSizes {
  /// The threads that have work, and for a range of m how many of them each row has. Otherwise 0.
  Index count, count_per_row;
  /// The axis that the output is contiguous in, and for a transpose the one that the input is.
  Index length, breadth;
  LoopOffsets<Index> start, along, across;
  Divisor<Index> pieces_along, pieces_across, lanes_across;
  Index limit[max_loop_bounds];
  Index sum_count, sum_step;
  /// Whether whole vectors of each operand begin at aligned addresses, and whether the input is contiguous.
  Index out_aligned, in_aligned, addend_aligned, bias_aligned, in_contiguous;
  /// The other axes, innermost first.
  Index axis_count;
  LoopAxis<Index> axes[max_loop_axes];
};

template <class Index>
struct HalvesSizes {
  Index rows, k, low_part;
  MatrixStrides<Index> in, out;
  /// How many floats after the first scale the rows' addresses are kept.
  Index addresses_at;
};

template <class Index>
struct UnscaleSizes {
  Index m;
  Divisor<Index> pieces;
  MatrixStrides<Index> in, c;
  /// How far the scales of one batch are from the next, and the columns' from the rows'.
  Index row_scales, column_scales, columns_at;
  Index bias_per_row;
  /// For a sum that is done again: where both operands' addresses are kept, and their steps along k.
  Index row_addresses_at, column_addresses_at, k, a_step, b_step;
};

}}}}  // namespace cuload::v1::detail::sizes

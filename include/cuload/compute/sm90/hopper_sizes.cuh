// What the host tells sm90/hopper_conv.cuh about a problem, its tile and its shared memory.
#pragma once

#include "../kernels/sizes.cuh"

namespace cuload { inline namespace v1 { namespace detail { namespace sizes {

/// Shared memory begins with this many bytes of barriers and tables.
constexpr int hopper_control_bytes = 4096;
constexpr int hopper_most_taps = 49, hopper_most_windows = 4;
constexpr int hopper_window_slots = 12, hopper_filter_slots = 48;

/// What each warp of sm90/hopper_scatter.cuh stages its sums in.
constexpr int scatter_staging_bytes = 2560;

/// Slots in shared memory that one thread fills in turn, ahead of the warps that multiply.
template <class Index>
struct RingSizes {
  Index at, slots, slot_bytes, loaded_bytes;
};

template <class Index>
struct HopperSizes {
  /// A team of `groups` warpgroups computes a tile. Two teams take turns. `split` blocks share a tile's channels.
  Index groups, teams;
  Divisor<Index> split;
  /// A tile's filters, and those of them that one block of the split finishes.
  Index filters, own_filters;
  /// The groups of a convolution count as images, which take so many sets of filters in turn.
  Divisor<Index> filter_sets;

  /// Tiles are counted with the filters' varying fastest, or with `pixels_first` the pixels'.
  Index tiles, pixels_first;
  Divisor<Index> inner_tiles, tiles_across, tiles_down, tile_width, tile_height;
  Index tile_images;

  /// A window has `pitch` pixels to a row, and `window_height` rows to an image. wgmma takes runs of 8 pixels that
  /// begin `run_step` apart, and where pixels are its rows, blocks of 8 runs that begin `block_step` apart.
  Divisor<Index> pitch, window_height;
  Index run_step, block_step;

  Index channels, channels_per_part, stride_down, stride_across;
  RingSizes<Index> window_ring, filter_ring;
  /// From one third of a number to the next: in a window, and in the packed image.
  Index plane_bytes, plane_channels;
  /// The warps that gather, and how many turns of one it takes to fill a window.
  Index gather_warps, gather_items;
  /// Whether each block should have a multiprocessor to itself, though two would fit.
  Index minds_crowding;
  /// Whether the ring holds all of a block's filters, which are then loaded once.
  Index keeps_filters;
  /// How many steps' filters are fetched into L2 while the kernel before this one ends, and among how many tiles.
  Index prefetch_steps, pixel_tiles;

  /// The output is staged in chunks of 2^chunk_shift filters, `chunk_bytes` apart. A team has `staging_bytes` for
  /// each tensor that the epilogue reads, and the first of them takes the output.
  Index staging_at, staging_bytes, chunk_shift, chunk_bytes;
  /// Whether the output lacks the alignment for tensor copies, so that threads copy it. They need the rest.
  Index is_ragged, is_ranged, images, height, width, out_channels;
  ImageStrides<Index> y;

  /// The caller's own tensors, for threads that read them. Where all images are joined into one row of pixels, each
  /// has `image_pixels` of that.
  ImageStrides<Index> x, w;
  Divisor<Index> image_pixels, filter_width;
  Index in_height, in_width, taps, dilation_down, dilation_across;

  /// For each slab of channels: where each window begins, and the step before which it ends.
  Index windows, window_left[hopper_most_windows], window_top[hopper_most_windows],
      window_ends[hopper_most_windows];
  /// A step's first tap, times 3 for thirds, in the low 8 bits. Above them, where it begins in its window, in units
  /// of 16 bytes.
  Index steps, step_codes[hopper_most_taps];
};

}}}}  // namespace cuload::v1::detail::sizes

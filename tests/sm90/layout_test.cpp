// What the host tells the wgmma kernel, held against the hardware's limits and a model of the kernel's addressing.
#include "drawn.hpp"
#include "support/skip.hpp"

using namespace hopper_test;

namespace {

// The rules are too many to go through doctest one by one. This returns the first that is broken.
#define RULE(...) \
  if (!(__VA_ARGS__)) return #__VA_ARGS__

std::int64_t bytes_of(const TensorBox& box) {
  return box.bytes * box.counts[0] * box.counts[1] * box.counts[2] * box.counts[3];
}

std::string broken_limit(const TensorBox& box, const Target& target) {
  RULE(box.at.alignment(target.alignment, Type::f16) >= 16);
  const std::int64_t row_bytes = box.counts[0] * box.bytes;
  RULE(row_bytes == 16 || row_bytes == 32 || row_bytes == 64 || row_bytes == 128);
  RULE(box.steps[0] == 1);
  for (std::size_t i = 0; i < 4; ++i) {
    RULE(box.shape[i] >= 1 && box.shape[i] >> 32 == 0);
    RULE(box.steps[i] >= 1 && box.steps[i] <= 8);
    RULE(box.counts[i] >= 1 && box.counts[i] * box.steps[i] <= 256);
    if (i == 0 || box.shape[i] == 1) continue;
    RULE(box.strides[i - 1] > 0 && box.strides[i - 1] * box.bytes % 16 == 0 &&
         box.strides[i - 1] * box.bytes >> 40 == 0);
  }
  return "";
}

std::string broken_launch(const Drawn& drawn, const HopperTile& tile, const KernelCall& call) {
  const Sizes s = sizes_of(call);
  const bool by_threads = s.is_ragged || drawn.shape->scatters;
  RULE(boxes_of(call).size() == (by_threads ? 2 : 3 + drawn.shape->inputs.size()));
  // A store would overwrite the rest of a row's last 16 bytes.
  RULE(by_threads || boxes_of(call)[2].shape[0] % 8 == 0);
  for (const TensorBox& box : boxes_of(call))
    if (std::string broken = box.at ? broken_limit(box, drawn.target) : ""; !broken.empty()) return broken;
  RULE(!boxes_of(call)[0].at == drawn.shape->gathers && boxes_of(call)[1].at);
  const HopperLayout layout(*drawn.shape, tile, drawn.target);
  if (drawn.shape->gathers) {
    // A warp that waited for a slot two laps ahead would take the wrong lap's release for it.
    RULE(s.gather_warps >= 1 && s.gather_warps <= s.gather_items * s.window_ring.slots);
    const std::int64_t pixels = s.tile_images * s.window_height.value * s.pitch.value;
    RULE(pixels % layout.gathered == 0 && s.gather_items == ceil_div(pixels, layout.gathered > 1 ? 64 : 32));
  }
  RULE(layout.most_threads <= (!drawn.shape->gathers ? 320 : tile.halved ? 256 : 512));
  RULE(call.threads <= layout.most_threads && call.cluster <= 8 && call.grid[0] % call.cluster == 0);
  const std::int64_t clusters = call.grid[0] / call.cluster;
  RULE(clusters >= 1 && clusters <= s.tiles);
  RULE(tile.width % 8 == 0 && tile.width <= 256 && s.filters <= 256 && tile.stack * s.groups <= 8);
  // Each block of a cluster has channels to sum, filters to finish, and no second tile.
  RULE(s.channels_per_part * (tile.split - 1) < s.channels && s.channels_per_part * tile.split >= s.channels);
  RULE(s.own_filters * tile.split == s.filters && s.own_filters % 8 == 0);
  RULE(tile.split == 1 || (clusters == s.tiles && s.teams == 1));
  // A block that keeps its filters must meet no others.
  RULE(!s.keeps_filters || (!s.pixels_first && clusters % s.inner_tiles.value == 0));
  const std::int64_t sets = s.filter_sets.value;
  RULE(sets == 1 || (s.tile_images == 1 && (!s.keeps_filters || clusters % (sets * s.tiles / s.images) == 0)));
  RULE(boxes_of(call)[1].shape[1] == sets * s.out_channels);
  for (const std::int64_t size : call.sizes) RULE(size >= INT32_MIN && size <= UINT32_MAX);
  return "";
}

std::string broken_memory(const Drawn& drawn, const HopperTile& tile, const KernelCall& call) {
  const Sizes s = sizes_of(call);
  // The system keeps 1 KiB for each block.
  RULE((tile.halved ? 2 : 1) * (call.shared_bytes + 1024) <= drawn.target.shared_bytes + 1024);
  const auto &windows = s.window_ring, &filters = s.filter_ring;
  const std::int64_t rounds = ceil_div(s.tiles, call.grid[0] / call.cluster);
  const std::int64_t slabs = ceil_div(std::min(s.channels_per_part, s.channels), drawn.shape->slab);
  const std::int64_t rings_end = filters.at + filters.slots * filters.slot_bytes;
  RULE(windows.at >= sizes::hopper_control_bytes && windows.at + windows.slots * windows.slot_bytes <= filters.at);
  RULE(rings_end <= call.shared_bytes);
  // The swizzle repeats after 1 KiB.
  RULE((windows.at | windows.slot_bytes | filters.at | filters.slot_bytes | s.staging_at | s.chunk_bytes) % 1024 ==
       0);
  RULE(s.plane_bytes % 1024 == 0 && drawn.shape->planes * s.plane_bytes == windows.slot_bytes);
  const std::int64_t window_boxes = drawn.shape->planar ? s.tile_width.value / 64 : drawn.shape->planes;
  RULE(windows.loaded_bytes == window_boxes * bytes_of(boxes_of(call)[0]) &&
       windows.loaded_bytes <= windows.slot_bytes);
  RULE(filters.loaded_bytes == bytes_of(boxes_of(call)[1]) && filters.loaded_bytes <= filters.slot_bytes);
  RULE(windows.slots <= sizes::hopper_window_slots && filters.slots <= sizes::hopper_filter_slots);
  // A slot is released a step late, so a ring of one would wait for ever.
  RULE(windows.slots >= std::min<std::int64_t>(rounds * slabs * s.windows, 2));
  RULE(s.keeps_filters ? filters.slots == slabs * s.steps
                       : filters.slots >= std::min<std::int64_t>(rounds * slabs * s.steps, 2));

  const std::int64_t chunk = std::int64_t{1} << s.chunk_shift;
  const std::int64_t pixels = s.tile_images * s.tile_height.value * s.tile_width.value;
  if (drawn.shape->scatters) {
    RULE(s.staging_bytes == 4 * s.groups * sizes::scatter_staging_bytes);
  } else if (drawn.shape->planar) {
    // Each square of a window and each chunk of the staging is 64 pixels of one image, and wgmma takes no others.
    RULE(pixels == s.tile_width.value && chunk == 64 && windows.slot_bytes == 128 * pixels);
    RULE(pixels == (tile.filters_are_rows ? tile.width : 64 * tile.stack * s.groups));
    RULE(boxes_of(call)[0].counts[1] >= std::min<std::int64_t>(round_up(s.channels, 32), 64));
    RULE(s.chunk_bytes >= 128 * round_up(s.own_filters, 16) && s.staging_bytes == window_boxes * s.chunk_bytes);
    for (std::size_t i = 2; i < boxes_of(call).size(); ++i)
      RULE(bytes_of(boxes_of(call)[i]) == 128 * s.own_filters);
  } else {
    RULE(s.chunk_bytes >= (pixels + 1) * 2 * chunk);
    RULE(s.staging_bytes >= ceil_div(round_up(s.own_filters, 16), chunk) * s.chunk_bytes);
    RULE(!tile.filters_are_rows || chunk == 64);
    // A store of a whole chunk must not reach the filters of another block.
    RULE(s.own_filters % chunk == 0 || s.own_filters >= s.out_channels);
    for (std::size_t i = 2; i < boxes_of(call).size(); ++i) RULE(bytes_of(boxes_of(call)[i]) == pixels * 2 * chunk);
  }
  const std::size_t staged_inputs = drawn.shape->scatters ? 0 : drawn.shape->inputs.size();
  RULE(s.staging_at >= sizes::hopper_control_bytes);
  RULE(s.staging_at + s.teams * (staged_inputs > 1 ? 2 : 1) * s.staging_bytes <= call.shared_bytes);
  // The staging is live beside the rings if an input arrives in it, or if another tile is being loaded.
  const std::int64_t exchange_end = sizes::hopper_control_bytes + (tile.split > 1 ? 256 * s.groups * s.filters : 0);
  RULE(exchange_end <= call.shared_bytes);
  RULE((rounds == 1 && staged_inputs == 0) || s.staging_at >= std::max(rings_end, exchange_end));
  return "";
}

/// Follows the kernel from a tile's place to the row of a window that each tap reads for each of its pixels.
/// Offsets count elements of the caller's tensors, and -1 stands for zeros.
class Addressing {
 public:
  Addressing(const Drawn& drawn, const HopperTile& tile)
      : c_(drawn.work),
        shape_(*drawn.shape),
        layout_(shape_, tile, drawn.target),
        tile_(tile),
        call_(drawn.call(tile)),
        s_(sizes_of(call_)) {
    for (const Step& step : drawn.begun.steps)
      for (const Pack& pack : std::get<Packs>(step.work)) (pack.from.at == c_.x.at ? x_pack_ : w_pack_) = pack;
    for (std::int64_t image = 0; image < c_.batch(); ++image)
      for (std::int64_t y = 0; y < c_.y.shape[3]; ++y)
        for (std::int64_t x = 0; x < c_.y.shape[4]; ++x)
          unwritten_[image * c_.y.strides[0] + y * c_.y.strides[3] + x * c_.y.strides[4]] = {x, y, image};
  }

  std::string broken() {
    if (std::string broken = broken_taps(); !broken.empty()) return broken;
    const std::int64_t filter_tiles = ceil_div(c_.out_channels(), s_.filters);
    RULE(s_.tiles == s_.pixel_tiles * filter_tiles);
    RULE(s_.inner_tiles.value == (s_.pixels_first ? s_.pixel_tiles : filter_tiles));
    for (std::int64_t tile = 0; tile < s_.pixel_tiles; ++tile) {
      const std::int64_t row = tile / s_.tiles_across.value;
      const Pixel corner = {tile % s_.tiles_across.value * s_.tile_width.value,
                            row % s_.tiles_down.value * s_.tile_height.value,
                            row / s_.tiles_down.value * s_.tile_images};
      if (std::string broken = broken_tile(corner); !broken.empty()) return broken;
    }
    RULE(unwritten_.empty());
    return "";
  }

 private:
  struct Pixel {
    std::int64_t x, y, image;
  };
  struct Tap {
    std::int64_t window, first_row, down, across;
  };

  std::string broken_taps() {
    const TensorBox& w = boxes_of(call_)[1];
    const std::int64_t planes = shape_.planes;
    std::set<std::int64_t> seen;
    for (std::int64_t window = 0, step = 0; window < s_.windows; ++window) {
      RULE(step < s_.window_ends[window]);
      for (; step < s_.window_ends[window]; ++step)
        for (std::int64_t i = 0; i < w.counts[2] / planes; ++i) {
          const std::int64_t tap = (s_.step_codes[step] & 0xFF) / planes + i,
                             start = 16 * (s_.step_codes[step] >> 8);
          RULE(planes * tap < w.shape[2] && seen.insert(tap).second && start % shape_.row_bytes == 0);
          taps_.push_back({window, start / shape_.row_bytes + i, tap / c_.w.shape[4], tap % c_.w.shape[4]});
          RULE(unpacked(w_pack_, planes * tap * w.strides[1]) ==
               taps_.back().down * c_.w.strides[3] + taps_.back().across * c_.w.strides[4]);
        }
    }
    RULE(s_.window_ends[s_.windows - 1] == s_.steps && static_cast<std::int64_t>(seen.size()) == c_.taps());
    return "";
  }

  std::string broken_tile(const Pixel& corner) {
    const auto& ring = s_.window_ring;
    const std::int64_t count = tile_.filters_are_rows ? tile_.width : 64 * tile_.stack * s_.groups;
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t block = tile_.filters_are_rows ? 0 : i / 64;
      const std::int64_t row = block * s_.block_step + (i / 8 - 8 * block) * s_.run_step + i % 8;
      // What wgmma reads for the pixels that are thrown away must still be the block's memory.
      if (corner.x + corner.y + corner.image == 0)
        for (const Tap& tap : taps_)
          RULE(ring.at + ring.slots * ring.slot_bytes - s_.plane_bytes +
                   shape_.row_bytes * (row + tap.first_row + 1) <=
               call_.shared_bytes);
      const std::int64_t out = written_offset(corner, row);
      // Threads move a vector where its first pixel lies.
      const std::int64_t vector = shape_.scatters && shape_.along_pixels ? layout_.written : 1;
      const std::int64_t first = written_offset(corner, row - i % vector);
      RULE(first < 0 ? out < 0 : first % vector == 0 && out == first + i % vector);
      if (out < 0) continue;
      const auto pixel = unwritten_.find(out);
      RULE(pixel != unwritten_.end());
      for (const Tap& tap : taps_) {
        RULE(shape_.row_bytes * (row + tap.first_row) < s_.plane_bytes);
        RULE(loaded_offset(corner, tap.window, row + tap.first_row) == needed_offset(pixel->second, tap));
      }
      unwritten_.erase(pixel);
    }
    return "";
  }

  static Pixel place_of(std::int64_t row, std::int64_t width, std::int64_t height) {
    return {row % width, row / width % height, row / width / height};
  }

  static std::int64_t offset_in(const TensorBox& box, const Pixel& at) {
    if (at.x < 0 || at.y < 0 || at.x >= box.shape[1] || at.y >= box.shape[2] || at.image >= box.shape[3]) return -1;
    return at.x * box.strides[0] + at.y * box.strides[1] + at.image * box.strides[2];
  }

  static std::int64_t planar_offset(const TensorBox& box, const Pixel& at) {
    return at.x < box.shape[0] && at.image < box.shape[3] ? at.x + at.image * box.strides[2] : -1;
  }

  /// As threads find it.
  [[nodiscard]] std::int64_t offset_in(const sizes::ImageStrides<std::int64_t>& strides, std::int64_t width,
                                       std::int64_t height, const Pixel& at) const {
    if (offset_in({{}, {0, width, height, s_.images}, {}, {}}, at) < 0) return -1;
    return (at.image + at.x / s_.image_pixels.value) * strides.outer + at.y * strides.row +
           at.x % s_.image_pixels.value * strides.column;
  }

  /// Where the first channel of a copy's pixel came from.
  static std::int64_t unpacked(const std::optional<Pack>& pack, std::int64_t offset) {
    if (!pack || offset < 0) return offset;
    const Tensor& from = pack->from;
    const Pixel at = place_of(offset / pack->to.shape[1], from.shape[4], from.shape[3]);
    return offset % pack->to.shape[1] ? -2 : detail::offset_in(from, {at.image, 0, 0, at.y, at.x});
  }

  [[nodiscard]] std::int64_t written_offset(const Pixel& corner, std::int64_t row) const {
    const Pixel own = place_of(row, s_.pitch.value, s_.window_height.value);
    if (own.x >= s_.tile_width.value || own.y >= s_.tile_height.value || own.image >= s_.tile_images) return -1;
    const Pixel at = {corner.x + own.x, corner.y + own.y, corner.image + own.image};
    if (shape_.planar) return planar_offset(boxes_of(call_)[2], at);
    return s_.is_ragged || shape_.scatters ? offset_in(s_.y, s_.width, s_.height, at)
                                           : offset_in(boxes_of(call_)[2], at);
  }

  /// The kernel clears the rows of a slot that lie past the box.
  [[nodiscard]] std::int64_t loaded_offset(const Pixel& corner, std::int64_t window, std::int64_t row) const {
    const TensorBox& box = boxes_of(call_)[0];
    if (shape_.planar) return planar_offset(box, {corner.x + row, 0, corner.image});
    const std::int64_t behind = shape_.gathers ? row % layout_.gathered : 0;
    const Pixel own = place_of(row - behind, box.counts[1], box.counts[2]);
    if (own.image >= box.counts[3]) return -1;
    const Pixel at = {corner.x * s_.stride_across + s_.window_left[window] + own.x * box.steps[1],
                      corner.y * s_.stride_down + s_.window_top[window] + own.y * box.steps[2],
                      corner.image + own.image};
    if (!shape_.gathers) return unpacked(x_pack_, offset_in(box, at));
    const std::int64_t first = offset_in(s_.x, s_.in_width, s_.in_height, at);
    return first < 0 ? first : first % layout_.gathered ? -2 : first + behind;
  }

  [[nodiscard]] std::int64_t needed_offset(const Pixel& out, const Tap& tap) const {
    const std::int64_t y = out.y * c_.stride[1] - c_.padding[1] + tap.down * c_.dilation[1];
    const std::int64_t x = out.x * c_.stride[2] - c_.padding[2] + tap.across * c_.dilation[2];
    if (x < 0 || y < 0 || y >= c_.x.shape[3] || x >= c_.x.shape[4]) return -1;
    return out.image * c_.x.strides[0] + y * c_.x.strides[3] + x * c_.x.strides[4];
  }

  const Conv& c_;
  const HopperShape& shape_;
  HopperLayout layout_;
  std::optional<Pack> x_pack_, w_pack_;
  const HopperTile& tile_;
  KernelCall call_;
  Sizes s_;
  std::vector<Tap> taps_;
  /// The output's pixels, by their offsets.
  std::map<std::int64_t, Pixel> unwritten_;
};

#undef RULE

template <class Visit>
void each_problem(unsigned usual, std::int64_t budget, Visit visit) {
  const unsigned first = test::sweep_size("TEST_SWEEP_FIRST", 0);
  for (unsigned i = 0; i < test::sweep_size("TEST_SWEEP_PROBLEMS", usual); ++i) {
    Drawn drawn(first + i, budget, h100());
    INFO(drawn.description);
    visit(drawn);
  }
}

}  // namespace

TEST_CASE("wgmma: every tile has its own name, fits its shared memory, and keeps to the copy engine's limits") {
  MannerCounts manners;
  each_problem(600, std::int64_t{1} << 34, [&](const Drawn& drawn) {
    std::set<std::string> names;
    for (const auto& ranked : drawn.tiles) {
      const HopperTile& tile = ranked.tile;
      const KernelCall call = drawn.call(tile);
      INFO(tile.name());
      CHECK(names.insert(tile.name()).second);
      CHECK(broken_launch(drawn, tile, call) == "");
      CHECK(broken_memory(drawn, tile, call) == "");
    }
    // Few problems are planar, and few of their tiles have clusters.
    for (std::size_t i = 0; i < names.size(); i += drawn.shape->planar ? 1 : 8)
      manners.add(drawn.manners(drawn.tiles[i].tile));
  });
  CHECK(manners.missing() == "");
}

TEST_CASE("wgmma: each output pixel is computed once, and each of its taps reads the right input pixel") {
  LONG_SWEEP();
  std::size_t checked = 0;
  each_problem(400, 8000000, [&](const Drawn& drawn) {
    // Tiles that differ only in their schedule or their filters form the same addresses.
    std::set<std::string> seen;
    for (const auto& ranked : drawn.tiles) {
      const HopperTile& tile = ranked.tile;
      const std::int64_t count = tile.filters_are_rows ? tile.width : -tile.stack * tile.groups;
      if (!seen.insert(
                   cat(tile.box.images, " ", tile.box.height, " ", tile.box.width, " ", count, tile.filters() > 64))
               .second)
        continue;
      INFO(tile.name());
      CHECK(Addressing(drawn, tile).broken() == "");
      ++checked;
    }
  });
  CHECK(checked > 0);
}

TEST_CASE("wgmma: the copies before the kernel lie apart, inside their memory, and constants are made once") {
  int copies = 0;
  each_problem(200, std::int64_t{1} << 34, [&](const Drawn& drawn) {
    std::map<Role, std::int64_t> ends;
    for (const Step& step : drawn.begun.steps)
      for (const Pack& pack : std::get<Packs>(step.work)) {
        const Ref& to = pack.to.at;
        CHECK(step.once == (drawn.target.constant_second && pack.from.at.role == Role::second));
        CHECK((to.role == (step.once ? Role::packed : Role::workspace) && step.kernel->out == Ref{to.role}));
        CHECK(to.offset >= ends[to.role]);
        ends[to.role] = to.offset + pack.to.count() * (pack.thirds ? 2 : width_of(pack.type));
        ++copies;
      }
    CHECK((ends[Role::workspace] <= drawn.begun.workspace && ends[Role::packed] <= drawn.begun.packed));
  });
  CHECK(copies > 50);
}

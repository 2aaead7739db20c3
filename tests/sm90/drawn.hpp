// Seeded random problems that the wgmma kernel takes, with every tile that its search finds for them.
#pragma once

#include <cuload/compute/rules/conv.hpp>
#include <cuload/compute/rules/gemm.hpp>
#include <set>

#include "support/cases.hpp"

namespace hopper_test {

using namespace cuload;
using namespace cuload::detail;

using Sizes = sizes::HopperSizes<std::int64_t>;

inline const std::vector<TensorBox>& boxes_of(const KernelCall& call) {
  return static_cast<const TensorMaps&>(*call.last).boxes;
}

inline Target h100() {
  Target target = test::typical_target();
  target.shared_bytes = 227 << 10;
  return target;
}

inline bool is_wgmma(const Program& program) { return contains(program.name, "wgmma"); }

inline Sizes sizes_of(const KernelCall& call) {
  Sizes s;
  std::memcpy(&s, call.sizes.data(), sizeof s);
  return s;
}

/// The parts of a problem that are built into the kernel. They are few, so that problems share instances.
struct Flavour {
  Type type;
  bool bias;
  Activation activation;
  bool residual = false, late = false;
  /// Only products have these.
  double alpha = 1, beta = 0;
  Compute compute = Compute::automatic;
};

inline constexpr Flavour flavours[] = {
    {Type::f16, false, Activation::none},
    {Type::bf16, true, Activation::relu},
    {Type::f16, true, Activation::relu, true},
    {Type::bf16, true, Activation::silu, true, true},
    {Type::f16, true, Activation::leaky_relu},
    {Type::bf16, false, Activation::none, false, false, -0.75, 0.5},
    {Type::f16, true, Activation::gelu, true, false, 1, 0.5},
    {Type::f16, false, Activation::hardswish, true, true, 1.5, -2},
    {Type::f32, true, Activation::relu, true, false, 1, 0, Compute::tf32},
    {Type::f32, true, Activation::silu, true, true},
    {Type::f32, false, Activation::none},
    {Type::f32, true, Activation::relu, true, false, -0.75, 0.5},
};

class Drawn {
 public:
  /// `budget` bounds the multiplications.
  Drawn(unsigned seed, std::int64_t budget, const Target& machine)
      : target(machine),
        random(seed, budget),
        seed_(seed),
        turn_(seed / std::size(flavours)),
        flavour_(flavours[seed % std::size(flavours)]) {
    target.multiprocessors = random.one_of<std::int64_t>({1, 2, 3, 5, 8, machine.multiprocessors});
    target.constant_second = random.one_in(2);
    target.alignment = random.one_in(16) ? 2 : 16;
    const bool is_product = flavour_.beta != 0 || random.one_in(8);
    // No copy of a product's 16-bit a is offered, so that must be aligned.
    if (is_product && is_16_bit(flavour_.type)) target.alignment = 16;
    while (!(is_product ? accept(draw_gemm(), budget) : accept(draw_conv(), budget))) continue;
  }

  [[nodiscard]] KernelCall call(const HopperTile& tile) const { return HopperCall(*shape, tile, target).call(); }

  /// The candidate that the strategy would offer, had it chosen this tile.
  [[nodiscard]] Program program(const HopperTile& tile) const {
    Program made = begun;
    made.name += ":" + tile.name();
    made.steps.push_back({work, call(tile)});
    return made;
  }

  /// The gaps of the inputs hold NaN.
  [[nodiscard]] test::Case with_operands() const {
    const auto* product = std::get_if<GemmProblem>(&problem_);
    const auto* conv = std::get_if<ConvProblem>(&problem_);
    test::Case made = product ? test::Case(*product, seed_, turn_) : test::Case(*conv, seed_);
    poison_gaps(made.operand(Role::first), product ? product->a : conv->x);
    poison_gaps(made.operand(Role::second), product ? product->b : conv->w);
    if (turn_ % 2) made.use_output_as_residual();
    return made;
  }

  /// What sets a tile, and the problem that it runs on, apart from others.
  [[nodiscard]] Strings manners(const HopperTile& tile) const {
    const KernelCall launch = call(tile);
    const Sizes s = sizes_of(launch);
    const std::int64_t rounds = ceil_div(s.tiles, launch.grid[0] / tile.split);
    Strings all;
    const auto note = [&](const char* manner, bool holds) { all.push_back(cat(holds ? "" : "not ", manner)); };
    note("filters as rows", tile.filters_are_rows), note("stacked", tile.stack > 1);
    note("two teams", tile.teams > 1), note("two groups", tile.groups > 1), note("split", tile.split > 1);
    note("halved", tile.halved), note("kept filters", s.keeps_filters != 0), note("ragged", shape->ragged);
    note("runs of 8", s.run_step != 8), note("several images", s.tile_images > 1);
    note("many rounds", rounds > 4), note("pixels first", s.pixels_first != 0);
    note("taps in one step", s.steps < work.taps()), note("four windows", s.windows == 4);
    note("dilated", volume(work.dilation) > 1), note("ranged", shape->ranged);
    note("repacked", !begun.steps.empty()), note("two inputs", shape->inputs.size() > 1);
    note("two teams with an input", tile.teams > 1 && !shape->inputs.empty());
    note("split with an input", tile.split > 1 && !shape->inputs.empty());
    note("ragged with an input", shape->ragged && !shape->inputs.empty());
    // Each way of moving numbers is built anew for each type.
    const HopperLayout layout(*shape, tile, target);
    for (const char* type : {"16 bits", "tf32", "thirds"}) {
      const bool is_it = std::string_view(type) == (shape->thirds          ? "thirds"
                                                    : is_16_bit(work.type) ? "16 bits"
                                                                           : "tf32");
      const auto note_for_type = [&](const std::string& manner, bool holds) {
        note(cat(type, " ", manner).c_str(), is_it && holds);
      };
      for (std::int64_t vector = 1; vector <= (type[0] == '1' ? 8 : 4); vector *= 2) {
        note_for_type(cat("gathered by ", vector), layout.gathered == vector);
        note_for_type(cat("scattered by ", vector), layout.written == vector && shape->along_pixels);
      }
      note_for_type("grouped", work.groups > 1);
      note_for_type("copied", !shape->gathers), note_for_type("in two teams", tile.teams > 1);
      note_for_type("in a cluster", tile.split > 1), note_for_type("with filters as rows", tile.filters_are_rows);
    }
    note("grouped and planar", work.groups > 1 && shape->planar);
    note("grouped with kept filters", work.groups > 1 && s.keeps_filters);
    note("grouped in a cluster", work.groups > 1 && tile.split > 1);
    note("scattered along filters", shape->scatters && !shape->along_pixels);
    note("planar with filters as rows", shape->planar && tile.filters_are_rows);
    note("planar and stacked", shape->planar && tile.stack > 1),
        note("planar in a cluster", shape->planar && tile.split > 1);
    note("planar with an input", shape->planar && !shape->inputs.empty());
    note("planar with half a slab", shape->planar && shape->channels <= 32);
    note("gathered for two teams", shape->gathers && tile.teams > 1);
    note("gathered for a cluster", shape->gathers && tile.split > 1);
    note("gathered with a stride", shape->gathers && s.windows > 1);
    note("gathered several windows ahead", layout.gather_warps > 2 * layout.gather_items);
    return all;
  }

  Target target;
  test::Problems random;
  /// What the kernel computes, before `shape` has joined its rows, and the steps that come first.
  Conv work;
  Program begun;
  std::optional<HopperShape> shape;
  std::vector<RankedTile> tiles;
  std::string description;

 private:
  std::int64_t any(std::initializer_list<std::int64_t> values) { return random.one_of(values); }
  std::int64_t channels() { return any({5, 8, 16, 24, 32, 40, 64, 64, 72, 100, 128, 136, 200, 256, 392, 520}); }
  std::int64_t filters() { return any({1, 3, 3, 8, 8, 16, 24, 32, 32, 48, 64, 72, 96, 128, 130, 200, 256, 320}); }
  /// For so many channels: without a gap, or as a slice of a wider tensor.
  std::int64_t pitch(std::int64_t count) {
    return random.one_in(3) ? count : round_up(count, 8) + any({0, 0, 8, 64});
  }

  Layout tensor(const std::array<std::int64_t, 4>& n, bool channels_last, bool has_gaps) {
    if (!channels_last) {
      const std::int64_t row = n[3] + (has_gaps ? any({0, 4}) : 0), plane = row * (n[2] + has_gaps);
      return Layout::strided(flavour_.type, {n[0], n[1], n[2], n[3]}, {plane * (n[1] + has_gaps), plane, row, 1});
    }
    const std::int64_t pixel = pitch(n[1]), row = pixel * (n[3] + (has_gaps ? any({0, 3}) : 0));
    return Layout::strided(flavour_.type, {n[0], n[1], n[2], n[3]}, {row * (n[2] + has_gaps), 1, row, pixel});
  }

  std::optional<ConvProblem> draw_conv() {
    ConvProblem p;
    const bool square = !random.one_in(3), has_planes = random.one_in(flavour_.type == Type::f32 ? 2 : 3);
    const bool is_pointwise = has_planes && random.one_in(2);
    Spatial taps = 1, end = 0;
    for (std::size_t d = 0; d < 2 && !is_pointwise; ++d) {
      taps.values[d] = square && d ? taps.values[0] : any({1, 1, 2, 3, 3, 3, 3, 4, 5, 6, 7});
      p.stride.values[d] = square && d ? p.stride.values[0] : any({1, 1, 2});
      p.dilation.values[d] = any({1, 1, 1, 1, 1, 1, 1, 1, 2, 3});
      const std::int64_t half = taps.values[d] / 2 * p.dilation.values[d];
      p.padding.values[d] = any({half, half, half, half, 0, half + 1});
      end.values[d] = any({half, half, half, half, 0, half + 1});
    }
    if (random.one_in(3)) p.padding_end = end;
    const std::int64_t in = channels(), images = any({1, 1, 2, 3, 5, 32});
    const bool is_aligned = is_pointwise && random.one_in(2);
    // Only a GPU with room for all tiles at once gets clusters.
    if (is_aligned && random.one_in(2)) target.multiprocessors = 64;
    const auto side = [&] {
      return is_aligned ? any({7, 14, 16, 16, 20, 28})
                        : any({1, 3, 4, 7, 7, 8, 9, 14, 16, 19, 28, 33, 56, 75, 224, 300});
    };
    if (has_planes && random.one_in(3)) p.groups = any({2, 3, 5});
    p.x = tensor({images, p.groups * in, side(), side()}, !has_planes && !random.one_in(16), random.one_in(6));
    p.w = tensor({p.groups * filters(), in, taps.values[0], taps.values[1]}, has_planes == random.one_in(8), false);
    const auto y = conv_output(p);
    if (!y) return std::nullopt;
    p.y = tensor({y->shape[0], y->shape[1], y->shape[2], y->shape[3]}, has_planes == random.one_in(8),
                 random.one_in(6));
    return p;
  }

  std::optional<GemmProblem> draw_gemm() {
    const std::int64_t m = any({3, 17, 64, 65, 100, 129, 256, 333, 700, 2000}), n = filters(), k = channels();
    const Type type = flavour_.type;
    GemmProblem p = {Layout::strided(type, {m, k}, {pitch(k), 1}), Layout::strided(type, {k, n}, {1, pitch(k)}),
                     Layout::strided(type, {m, n}, {pitch(n), 1}), flavour_.alpha, flavour_.beta};
    if (random.one_in(5)) p.b = Layout::packed(type, {k, n});
    if (random.one_in(3))
      p.min_m = any({1, m / 2, m / 2});
    else if (random.one_in(5))
      p.c = Layout::strided(type, {m, n}, {1, pitch(m)});
    return p;
  }

  static Conv part_of(const Conv& whole, const Task&) { return whole; }
  static Gemm part_of(Gemm whole, const Task& task) {
    whole.m = task.rows, whole.min_m = task.min_rows;
    return whole;
  }
  static Conv as_conv(const Conv& conv) { return groups_as_images(conv); }
  static Conv as_conv(const Gemm& gemm) { return as_pointwise(gemm.with_rows_contiguous()); }

  template <class Problem>
  bool accept(std::optional<Problem> p, std::int64_t budget) {
    if (!p) return false;
    p->bias = flavour_.bias, p->activation = flavour_.activation, p->slope = 0.2, p->compute = flavour_.compute;
    p->residual = flavour_.residual, p->residual_after_activation = flavour_.late;
    const auto whole = validate(*p).value();
    const std::vector<Task> tasks = tasks_of(whole, operands_of(*p, whole));
    const Task& task = tasks[turn_ % tasks.size()];
    if (task.oracle.count() * (task.oracle.terms + 32) > budget) return false;
    const auto part = part_of(whole, task);
    const std::vector<HopperWay> ways = wgmma_ways(part, target);
    if (ways.empty()) return false;
    const HopperWay& way = random.one_in(4) ? ways.front() : ways.back();
    tiles = TileSearch(way.shape, target).found;
    if (tiles.empty()) return false;
    problem_ = *p;
    work = as_conv(part), begun = way.begun;
    shape.emplace(way.shape);
    description = cat("seed ", seed_, ", ", target.multiprocessors, " multiprocessors, alignment ",
                      target.alignment, ": ", task.key);
    return true;
  }

  static void poison_gaps(test::Bytes& bytes, const Layout& layout) {
    std::vector<std::int64_t> offsets = {0};
    for (int d = 0; d < layout.rank; ++d)
      for (std::size_t i = 0, count = offsets.size(); i < count; ++i)
        for (std::int64_t step = 1; step < layout.shape[d]; ++step)
          offsets.push_back(offsets[i] + step * layout.strides[d]);
    test::Bytes kept(bytes.size(), test::poison);
    const std::int64_t width = width_of(layout.type);
    for (const std::int64_t offset : offsets)
      std::memcpy(kept.data() + width * offset, bytes.data() + width * offset, size_of(layout.type));
    bytes = std::move(kept);
  }

  unsigned seed_;
  std::size_t turn_;
  Flavour flavour_;
  std::variant<GemmProblem, ConvProblem> problem_;
};

/// Counts how often each of `Drawn::manners` came up, and how often it did not.
class MannerCounts {
 public:
  void add(const Strings& manners) {
    for (const std::string& manner : manners) {
      ++counts_[manner];
      counts_[starts_with(manner, "not ") ? manner.substr(4) : "not " + manner] += 0;
    }
  }
  [[nodiscard]] bool lacks_any(const Strings& manners, int least) const {
    return std::any_of(manners.begin(), manners.end(),
                       [&](const std::string& name) { return !counts_.count(name) || counts_.at(name) < least; });
  }
  [[nodiscard]] std::string missing() const {
    Strings names;
    for (const auto& [name, count] : counts_)
      if (count == 0) names.push_back(name);
    return counts_.empty() ? "all" : join(names, ", ");
  }
  [[nodiscard]] std::string text() const {
    Strings parts;
    for (const auto& [name, count] : counts_)
      if (!starts_with(name, "not ")) parts.push_back(cat(name, " ", count));
    return join(parts, ", ");
  }

 private:
  std::map<std::string, int> counts_;
};

}  // namespace hopper_test

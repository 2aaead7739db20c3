// The wgmma kernel against the reference on a GPU, at tiles drawn from all that its search finds.
//
// Compiling is the cost, so once TEST_SWEEP_INSTANCES is spent, tiles are drawn among the instances at hand.
// TEST_SWEEP_PROBLEMS and TEST_SWEEP_FIRST choose the seeds.
#include <cuload/compute/program/builder.hpp>
#include <cuload/runtime/context_state.hpp>
#include <future>

#include "drawn.hpp"
#include "support/gpu.hpp"

using namespace hopper_test;

namespace {

struct Trial {
  Drawn drawn;
  std::vector<HopperTile> tiles = {};
};

class Trials {
 public:
  explicit Trials(const Target& machine) {
    const unsigned first = test::sweep_size("TEST_SWEEP_FIRST", 0),
                   count = test::sweep_size("TEST_SWEEP_PROBLEMS", 360),
                   most = test::sweep_size("TEST_SWEEP_INSTANCES", 240);
    for (unsigned i = 0; i < count || (i < 1000 && !manners.missing().empty()); ++i) {
      Trial trial = {{first + i, 8000000, machine}};
      choose_tiles(trial, first + i, i < count ? 4 : 0, i < count ? (i + 1) * most / count : 0);
      if (!trial.tiles.empty()) all.push_back(std::move(trial));
    }
  }

  std::vector<Trial> all;
  std::set<std::string> instances;
  MannerCounts manners;

 private:
  /// Beyond `usual` tiles and `allowed` instances, it takes only a tile of a manner that has not come up.
  void choose_tiles(Trial& trial, unsigned seed, std::size_t usual, std::size_t allowed) {
    std::vector<RankedTile> found = trial.drawn.tiles;
    std::mt19937 random(seed);
    for (std::size_t left = found.size(); left > 0; --left) {
      std::swap(found[random() % left], found[left - 1]);
      const HopperTile& tile = found[left - 1].tile;
      const Strings its_manners = trial.drawn.manners(tile);
      const std::string instance = trial.drawn.call(tile).name;
      const bool is_affordable = instances.count(instance) || instances.size() < allowed;
      const bool is_rare = manners.lacks_any(its_manners, is_affordable ? 24 : 1);
      if (!is_rare && !(is_affordable && trial.tiles.size() < usual)) continue;
      trial.tiles.push_back(tile);
      instances.insert(instance);
      manners.add(its_manners);
      if (trial.tiles.size() > usual + 1) return;
    }
  }
};

}  // namespace

TEST_CASE("wgmma: the tiles that are drawn for the GPU show every manner") {
  const Trials trials(h100());
  CHECK(trials.manners.missing() == "");
  std::printf("%zu instances for: %s\n", trials.instances.size(), trials.manners.text().c_str());
}

TEST_CASE("gpu: wgmma computes its problems at random tiles, and stays inside its memory") {
  NEEDS_GPU();
  Context context = test::make_context();
  Jit& jit = Access::state(context)->resources->jit;
  const Device::SetupScope scope(*jit.device);
  if (!jit.target().has_wgmma) SKIP("needs a GPU of compute 9.0 and NVRTC 12.1 or later");
  const Target machine = jit.target();
  const Trials trials(machine);
  CHECK(trials.manners.missing() == "");

  CompileQueue queue(jit.compiler_or_null());
  for (const Trial& trial : trials.all)
    for (const HopperTile& tile : trial.tiles) queue.start(source_of(trial.drawn.call(tile), false));

  // The references are worked out on other threads, a few problems ahead.
  const std::size_t ahead = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  std::vector<std::future<test::Case>> references;
  std::size_t runs = 0;
  for (std::size_t i = 0; i < trials.all.size(); ++i) {
    while (references.size() < std::min(i + ahead, trials.all.size()))
      references.push_back(
          std::async(std::launch::async, &Drawn::with_operands, &trials.all[references.size()].drawn));
    const Drawn& drawn = trials.all[i].drawn;
    const test::Case problem = references[i].get();
    INFO(cat(drawn.description, problem.is_in_place ? ", in place" : "", ", ", problem.rows, " rows"));
    test::OnDevice memory(context, problem, drawn.target.alignment < 16);
    ProgramBuilder builder(jit, queue, problem.task, drawn.target, std::numeric_limits<std::int64_t>::max());
    for (const HopperTile& tile : trials.all[i].tiles) {
      const Program program = drawn.program(tile);
      INFO(program.name);
      const auto prepared = builder.prepare(program);
      const auto fault = prepared ? memory.run(context, **prepared) : Result<std::string>(prepared.error());
      CHECK((fault ? *fault : fault.error().what()) == "");
      ++runs;
    }
  }
  std::printf("%zu runs of %zu problems with %zu instances: %s\n", runs, trials.all.size(), trials.instances.size(),
              trials.manners.text().c_str());
}

// Tensors of more than 2^31 elements, where 32-bit offsets would go wrong.
#include <cuload/compute/rules/conv.hpp>
#include <cuload/compute/rules/gemm.hpp>
#include <cuload/compute/tune/tuner.hpp>
#include <cuload/runtime/context_state.hpp>
#include <set>

#include "cases/candidates.hpp"
#include "support/products.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// Forces each strategy's first choice, and checks a sample that includes the last element. Each of cuload's own
/// must run, and `on_hopper` must be among them there.
template <class Problem>
void force_each(const Problem& problem, const Strings& on_hopper) {
  Context context = test::make_context();
  const std::shared_ptr<Device> device = Access::state(context)->device;
  const Device::SetupScope scope(*device);
  const auto work = validate(problem).value();
  const Task task = tasks_of(work, operands_of(problem, work))[0];
  Jit& jit = Access::state(context)->resources->jit;
  const Target target = jit.target();
  CompileQueue queue(jit.compiler_or_null());
  ProgramBuilder builder(jit, queue, task, target, std::int64_t{36} << 30);
  BenchmarkBuffers buffers = BenchmarkBuffers::create(device, task, target).value();
  std::set<std::string> ran;
  Programs programs = task.offer(target);
  // The estimate may have ruled a way out.
  for (const HopperWay& way : wgmma_ways(work, target)) offer_wgmma_tiles({way}, work, target, programs);
  for (const Program& program : programs) {
    const std::string strategy = program.name.substr(0, program.name.find(':'));
    if (ran.count(strategy)) continue;
    INFO(task.key, " ", program.name);
    const auto prepared = builder.prepare(program);
    if (prepared && !*prepared) continue;
    const auto checked =
        prepared ? buffers.check(**prepared, buffers.pointers_for(**prepared).value()) : prepared.error();
    if (checked)
      ran.insert(strategy);
    else
      CHECK_MESSAGE(test::may_be_refused(program, checked.error()), std::string(checked.error().what()));
  }
  CHECK(ran.count("direct"));
  for (const std::string& strategy : target.has_wgmma ? on_hopper : Strings())
    CHECK_MESSAGE(ran.count(strategy), strategy, " for ", task.key);
}

}  // namespace

TEST_CASE("gpu: tensors past 2^31 elements") {
  NEEDS_GPU();
  if (test::make_context().device().memory_bytes >> 30 < 40) SKIP("needs 40 GiB of GPU memory");
  constexpr std::int64_t side = 46351;  // its square is just past 2^31
  const Type f16 = Type::f16;
  force_each(GemmProblem{Layout::packed(f16, {side, 8}), Layout::packed(f16, {side, 8}).transposed(),
                         Layout::packed(f16, {side, side}), 1, 0, true},
             {"tiled"});
  force_each(test::linear_layer(f16, 1, 270000, 8192), {"dot", "tiled"});
  force_each(test::linear_layer(f16, side + 1, side + 1, 64), {"wgmma", "tiled"});
  const Layout images = Layout::channels_last(f16, {33, 16, 2048, 2048});
  for (const auto& [groups, strategy] : {std::pair(16, "depthwise"), std::pair(2, "window"), std::pair(1, "wgmma")})
    force_each(
        ConvProblem{images, Layout::channels_last(f16, {16, 16 / groups, 3, 3}), images, 1, 1, 1, groups, true},
        {strategy, "tiled"});
}

TEST_CASE("gpu: planar and f32 tensors past 2^31 elements") {
  NEEDS_GPU();
  if (test::make_context().device().memory_bytes >> 30 < 70) SKIP("needs 70 GiB of GPU memory");
  const Strings both = {"gather+wgmma", "repack+wgmma"};
  for (const auto& [type, compute] : {std::pair(Type::f16, Compute::automatic), std::pair(Type::f32, Compute::tf32),
                                      std::pair(Type::f32, Compute::f32)}) {
    // Tensor copies cannot reach these planes.
    const Layout images = Layout::packed(type, {33, 64, 1023, 1022});
    ConvProblem problem = {images, Layout::packed(type, {64, 64, 1, 1}), images};
    problem.compute = compute;
    force_each(problem, both);
  }
  const Layout planes = Layout::packed(Type::f16, {33, 64, 1024, 1024});
  force_each(ConvProblem{planes, Layout::packed(Type::f16, {64, 64, 1, 1}), planes}, {"wgmma"});
  force_each(ConvProblem{planes, Layout::packed(Type::f16, {64, 1, 3, 3}), planes, 1, 1, 1, 64}, {"planar"});
  const Layout images = Layout::packed(Type::f32, {74, 7, 2048, 2048});
  ConvProblem narrow = {images, Layout::packed(Type::f32, {7, 7, 3, 3}), images, 1, 1};
  narrow.compute = Compute::tf32;
  force_each(narrow, {"short-sum", "window"});
  const Layout grouped = Layout::packed(Type::f32, {33, 64, 1024, 1024});
  force_each(ConvProblem{grouped, Layout::packed(Type::f32, {64, 32, 1, 3}), grouped, 1, {0, 1}, 1, 2},
             {"short-sum", "gather+wgmma", "repack+wgmma"});
}

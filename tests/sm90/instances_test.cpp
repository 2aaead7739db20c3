// Which instances of the wgmma kernel are offered, and that they compile. It takes NVRTC at most, and no GPU.
#include <cuload/runtime/context_state.hpp>

#include "drawn.hpp"
#include "support/products.hpp"
#include "support/skip.hpp"
#include "support/sweep.hpp"

using namespace hopper_test;

namespace {

/// The bytes of a thread's stack, which is where spills go. A cubin has them in an attribute of this kind and
/// size, after a symbol's index.
std::uint32_t stack_bytes(const CompiledKernel& kernel) {
  const std::size_t at = kernel.image.find(std::string("\x04\x12\x08\x00", 4));
  REQUIRE(at < kernel.image.size() - 12);
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, &kernel.image[at + 8], sizeof bytes);
  return bytes;
}

}  // namespace

TEST_CASE("wgmma: one-call functions get one instance over a series of sizes") {
  Target target = h100();
  target.any_size = target.few_kernels = true;
  for (const std::int64_t filters : {3, 32, 64, 320}) {
    std::map<std::string, std::set<std::string>> instances;
    const auto add = [&](const std::string& series, const auto& problem) {
      const Programs programs = offer(validate(problem).value(), target);
      REQUIRE(std::count_if(programs.begin(), programs.end(), is_wgmma) == 1);
      instances[series].insert(std::find_if(programs.begin(), programs.end(), is_wgmma)->steps.back().kernel->name);
    };
    for (std::int64_t size = 9; size < 600; size += 1 + size / 6) {
      add("product", test::linear_layer(Type::f16, size * size, filters, 192));
      for (const std::int64_t taps : {1, 3})
        for (const std::int64_t stride : {1, 2}) {
          ConvProblem problem = {Layout::channels_last(Type::f16, {1 + size % 5, 96, size, size + size % 7}),
                                 Layout::channels_last(Type::f16, {filters, 96, taps, taps}),
                                 {},
                                 stride,
                                 taps / 2};
          problem.y = conv_output(problem).value();
          add(cat(taps, " taps, stride ", stride), problem);
        }
    }
    for (const auto& series : instances) {
      INFO(filters, " filters, ", series.first, ": ",
           join(Strings(series.second.begin(), series.second.end()), "\n"));
      CHECK(series.second.size() == 1);
    }
  }
}

TEST_CASE("wgmma: a target without it gets the other candidates, unchanged") {
  const auto summary = [](const Programs& programs) {
    Strings lines;
    for (const Program& p : programs) {
      lines.push_back(
          cat(p.name, " ", p.preferred, p.last_resort, p.slow_to_build, " ", p.choices, " ", p.workspace));
      for (const Step& step : p.steps) lines.push_back(step.kernel ? step.kernel->name : "");
    }
    return join(lines, "\n");
  };
  Target plain = h100();
  plain.has_wgmma = false;
  int offered = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const test::SweepProblem without(seed, 1 << 28, plain);
    Programs with = test::SweepProblem(seed, 1 << 28, h100()).programs;
    offered += std::any_of(with.begin(), with.end(), is_wgmma);
    with.erase(std::remove_if(with.begin(), with.end(), is_wgmma), with.end());
    INFO(without.description);
    CHECK(summary(without.programs) == summary(with));
  }
  CHECK(offered > 20);
}

TEST_CASE("wgmma: a short budget leaves rivals out, but neither the rules' choice nor a name for the store") {
  Target hurried = h100();
  hurried.hurried = true;
  const auto names = [](const Programs& programs, bool only_preferred) {
    std::set<std::string> found;
    for (const Program& program : programs)
      if (program.preferred || !only_preferred) found.insert(program.name);
    return found;
  };
  int shortened = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const test::SweepProblem all(seed, 1 << 28, h100()), some(seed, 1 << 28, hurried);
    const auto all_names = names(all.programs, false), some_names = names(some.programs, false);
    INFO(all.description);
    CHECK(std::includes(all_names.begin(), all_names.end(), some_names.begin(), some_names.end()));
    CHECK(names(all.programs, true) == names(some.programs, true));
    if (some_names.size() == all_names.size()) continue;
    ++shortened;
    const auto has = [&](const char* strategy) {
      return std::any_of(some_names.begin(), some_names.end(),
                         [&](const std::string& name) { return contains(name, strategy); });
    };
    for (const Program& left_out : all.programs) {
      const std::string strategy = test::strategy_of(left_out);
      if (some_names.count(left_out.name)) continue;
      INFO(left_out.name);
      CHECK((strategy == "planar" ? has("planar") : has("wgmma") || (strategy == "short-sum" && has("window"))));
    }
  }
  CHECK(shortened > 0);
}

TEST_CASE("wgmma: the instances with the most sums for their registers compile without spills to speak of") {
  LONG_SWEEP();
  const auto libraries = load();
  if (!libraries || !Access::set(*libraries).nvrtc() ||
      compare(libraries->info(Library::nvrtc)->version, {12, 1}) < 0)
    SKIP("needs NVRTC 12.1 or later");
  Compiler compiler(*Access::set(*libraries).nvrtc(), libraries->info(Library::nvrtc)->version, {90});
  const char* with_stack = "__global__ void spill(int* p) { volatile int a[64]; a[*p] = 1; *p = a[p[1]]; }";
  CHECK(stack_bytes(*compiler.compile({with_stack, "spill"}).value()) == 256);

  // For each kind of form, the largest, with the heaviest epilogue that comes up.
  std::map<std::string, std::pair<std::int64_t, KernelCall>> largest, by_threads;
  for (unsigned seed = 0; seed < 240; ++seed) {
    const Drawn drawn(seed, std::int64_t{1} << 30, h100());
    for (const auto& ranked : drawn.tiles) {
      const HopperTile& tile = ranked.tile;
      const KernelCall call = drawn.call(tile);
      const HopperShape& shape = *drawn.shape;
      const std::int64_t weight = 4 * tile.registers(shape) + static_cast<std::int64_t>(shape.inputs.size());
      auto& kept = shape.scatters || shape.gathers
                       ? by_threads[cat(shape.thirds, HopperLayout(shape, tile, drawn.target).most_threads)]
                       : largest[cat(tile.filters_are_rows, tile.stack > 1, tile.split > 1,
                                     contains(call.name, cat(", 2, ", drawn.work.taps() == 1, ", HopperAccess")))];
      if (weight > kept.first) kept = {weight, call};
    }
  }
  CHECK(largest.size() == 8);
  // With no epilogue the compiler holds more at once.
  std::vector<KernelCall> calls;
  for (const auto& entry : largest) {
    KernelCall call = calls.emplace_back(entry.second.second);
    call.name = call.name.substr(0, call.name.find("Epilogue<")) +
                epilogue_type(contains(call.name, "<half") ? "half" : "bfloat16", {});
    calls.push_back(call);
  }
  CHECK(by_threads.size() == 8);
  for (const auto& entry : by_threads) calls.push_back(entry.second.second);
  CompileQueue queue(&compiler);
  for (const KernelCall& call : calls) queue.start(source_of(call, false));
  for (const KernelCall& call : calls) {
    const auto kernel = queue.finish(source_of(call, false));
    INFO(call.name, ": ", std::string(kernel ? "" : kernel.error().what()));
    REQUIRE((kernel && (*kernel)->is_machine_code()));
    CHECK(stack_bytes(**kernel) <= 32);
  }
}

TEST_CASE("wgmma: a product's rows are cut evenly, and no copy reaches far past the last row or filter") {
  for (const std::int64_t m : {65, 197, 257, 577, 1500})
    for (const std::int64_t n : {24, 1024}) {
      const GemmProblem problem = test::linear_layer(Type::f16, m, n, 4096);
      const HopperShape shape(as_pointwise(validate(problem).value()), h100());
      const std::vector<RankedTile> found = TileSearch(shape, h100()).found;
      REQUIRE(!found.empty());
      for (const RankedTile& ranked : found) {
        INFO(m, " x ", n, ": ", ranked.tile.name());
        const KernelCall call = HopperCall(shape, ranked.tile, h100()).call();
        const std::int64_t rows = boxes_of(call)[0].counts[1], tiles = ceil_div(m, rows);
        CHECK(tiles * rows - m < tiles);
        CHECK(boxes_of(call)[1].counts[1] <= n);
      }
    }
}

TEST_CASE("wgmma: the rules give it short products, dot the smallest, and cuBLASLt the long ones") {
  struct Product {
    std::int64_t m, n, k;
    const char* choice;
  };
  Target by_rule = h100();
  by_rule.any_size = true;
  for (const Product& p :
       {Product{2, 896, 4864, "dot:"}, Product{64, 384, 384, "dot:16x16w8"}, Product{32, 2304, 768, "wgmma:"},
        Product{32, 768, 3072, "wgmma:"}, Product{197, 768, 3072, "wgmma:"}, Product{4096, 768, 768, "wgmma:"},
        Product{128, 4096, 4096, "cublaslt"}, Product{4096, 768, 3072, "cublaslt"},
        Product{64, 64, 65536, "cublaslt"}, Product{1, 200000, 64, "cublaslt"}, Product{2, 32000, 512, "cublaslt"},
        Product{2, 16, 500000, "cublaslt"}, Product{8, 64, 65536, "cublaslt"}, Product{16, 128, 131072, "cublaslt"},
        Product{32, 500000, 16, "cublaslt"}}) {
    const std::string name = test::favourite_for(test::linear_layer(Type::f16, p.m, p.n, p.k), by_rule).name;
    INFO(p.m, " x ", p.n, " x ", p.k, ": ", name);
    CHECK(starts_with(name, p.choice));
  }
}

TEST_CASE("wgmma: the rules choose the kernels for NCHW and f32 only on the cards where they were timed") {
  const auto choice = [](const Target& target, Type type, std::int64_t channels, std::int64_t groups,
                         Compute compute = Compute::automatic) {
    ConvProblem problem = {Layout::packed(type, {8, channels, 56, 56}),
                           Layout::packed(type, {64, channels / groups, 3, 3}),
                           Layout::packed(type, {8, 64, 56, 56}),
                           1,
                           1,
                           1,
                           groups};
    problem.compute = compute;
    Programs programs = list_candidates(offer(validate(problem).value(), target));
    put_preferred_first(programs);
    return test::strategy_of(programs[0]);
  };
  Target hopper = h100(), h20 = h100(), a100 = test::typical_target(80);
  hopper.any_size = h20.any_size = a100.any_size = true;
  h20.multiprocessors = 78;
  for (const auto& [type, compute] : {std::pair(Type::f16, Compute::f32), std::pair(Type::f32, Compute::tf32),
                                      std::pair(Type::f32, Compute::f32)})
    CHECK(contains(choice(hopper, type, 64, 1, compute), "wgmma"));
  CHECK(choice(hopper, Type::f32, 3, 1) == "short-sum");
  CHECK(choice(hopper, Type::f32, 7, 1) == "short-sum");
  CHECK(choice(hopper, Type::f16, 64, 64) == "planar");
  CHECK(choice(hopper, Type::f32, 3, 1, Compute::tf32) == "window");
  CHECK(choice(hopper, Type::f32, 64, 8) == "short-sum");
  CHECK(choice(hopper, Type::f32, 64, 8, Compute::tf32) == "window");
  CHECK(choice(hopper, Type::f16, 96, 4) == "window");
  for (const Type type : {Type::f16, Type::f32}) CHECK(contains(choice(hopper, type, 128, 4), "wgmma"));
  CHECK(choice(a100, Type::f32, 3, 1, Compute::tf32) == "cudnn");
  CHECK(choice(a100, Type::f32, 64, 8, Compute::tf32) == "cudnn");
  CHECK(choice(h20, Type::f32, 64, 1) == "cudnn");
  CHECK(choice(a100, Type::f32, 3, 1) == "cudnn");
  CHECK(choice(a100, Type::f16, 64, 64) == "depthwise");
  const GemmProblem product = test::linear_layer(Type::f32, 512, 1024, 1024);
  CHECK(starts_with(test::favourite_for(product, hopper).name, "repack+wgmma"));
  CHECK(test::favourite_for(product, h20).name == "cublaslt");
}

TEST_CASE("wgmma: a damaged name from a store finds no tile") {
  const Gemm product = validate(test::linear_layer(Type::f16, 512, 256, 256)).value();
  Target target = h100();
  const auto offers = [&](const char* name) {
    target.sought = name;
    const Programs programs = offer(product, target);
    return std::count_if(programs.begin(), programs.end(), is_wgmma);
  };
  CHECK(offers("wgmma:p64x1x1x64g1/any") == 1);
  for (const char* name : {"wgmma:", "wgmma:x1x1x64g1", "wgmma:xxx", "wgmma:p64x0x1x64g1", "wgmma:p64x1x1x999g1"})
    CHECK_MESSAGE(offers(name) == 0, name);
}

// Every family of kernels compiles for each architecture, which takes NVRTC and no GPU.
#include <cuload/compute/program/builder.hpp>
#include <cuload/compute/program/loop_kernel.hpp>
#include <set>

#include "support/cases.hpp"
#include "support/skip.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// The kernels of small problems, one for each strategy, kind of step and type that the architecture is offered.
std::map<std::string, KernelSource> kernels_for(const Target& target, unsigned first_seed) {
  std::map<std::string, KernelSource> sources;
  for (unsigned seed = first_seed; seed < first_seed + 400; ++seed) {
    test::Problems problems(seed, 4000);
    const test::Case problem = seed % 2 ? test::Case(problems.conv()) : test::Case(problems.gemm());
    for (const Program& program : problem.task.offer(target))
      for (const Step& step : program.steps) {
        const auto call = kernel_of(step, target);
        if (!call || !call->ptx.empty()) continue;
        const std::string family =
            cat(call->name.substr(0, call->name.find('<')), contains(call->name, "DotTile<1") ? "/tensor" : "",
                contains(call->name, "ImageRows") ? "/image" : "",
                starts_with(call->name, "window<float") ? "/tf32" : "");
        sources.emplace(family,
                        source_of(*call, test::can_fix_sizes(step) &&
                                             (sources.size() + static_cast<std::size_t>(target.capability)) % 2));
      }
  }
  return sources;
}

}  // namespace

TEST_CASE("the kernels compile for sm_75 to sm_100") {
  LONG_SWEEP();
  const auto libraries = load();
  if (!libraries || !Access::set(*libraries).nvrtc() ||
      compare(libraries->info(Library::nvrtc)->version, {12, 8}) < 0)
    SKIP("needs NVRTC 12.8 or later");
  std::set<std::string> families;
  for (const int capability : {75, 80, 86, 89, 90, 100}) {
    Compiler compiler(*Access::set(*libraries).nvrtc(), libraries->info(Library::nvrtc)->version, {capability});
    CompileQueue queue(&compiler);
    const auto sources = kernels_for(test::typical_target(capability), 1000 * static_cast<unsigned>(capability));
    for (const auto& entry : sources) queue.start(entry.second);
    for (const auto& entry : sources) {
      const auto image = queue.finish(entry.second);
      INFO(entry.first, " for sm_", capability, ": ", std::string(image ? "" : image.error().what()));
      CHECK((image && (*image)->is_machine_code()));
      families.insert(entry.first);
    }
  }
  for (const char* family :
       {"map_rows", "transpose", "dot", "dot/tensor", "axpy", "split_into_halves", "unscale", "depthwise",
        "depthwise_banded", "stem", "window", "window/tf32", "short_sum", "depthwise_planar", "tiled"})
    CHECK_MESSAGE(families.count(family) == 1, std::string(family));
}

TEST_CASE("a kernel that does not compile gives NVRTC's words, and an unknown GPU gets PTX") {
  const auto libraries = load();
  if (!libraries || !Access::set(*libraries).nvrtc()) SKIP("needs NVRTC");
  const nvrtc::Table& api = *Access::set(*libraries).nvrtc();
  CHECK(contains(compile_kernel(api, {"no_such_type x;", "x"}, {80}).error().what(), "no_such_type"));
  CHECK(contains(compile_kernel(api, {"extern \"C\" __global__ void empty() {}", "empty"}, {990})->image,
                 ".entry empty"));
}

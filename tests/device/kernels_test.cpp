// Every family of kernels compiles for each architecture, which takes NVRTC and no GPU.
#include <cuload/device/loop_kernel.hpp>
#include <cuload/tuning/preparer.hpp>
#include <set>

#include "support/cases.hpp"
#include "support/skip.hpp"

using namespace cuload;
using namespace cuload::detail;

namespace {

/// The kernels of small problems, one for each strategy, kind of step and type that the architecture is offered.
std::map<std::string, std::string> kernels_for(const Target& target, unsigned first_seed) {
  std::map<std::string, std::string> sources;
  for (unsigned seed = first_seed; seed < first_seed + 400; ++seed) {
    test::Problems problems(seed, 4000);
    const test::Case problem = seed % 2 ? test::Case(problems.conv()) : test::Case(problems.gemm());
    for (const Program& program : problem.task.offer(target))
      for (const Step& step : program.steps) {
        const auto kernel = kernel_of(step, target);
        if (!kernel || kernel->is_ptx) continue;
        const std::string family = step.kernel
                                       ? cat(program.name.substr(0, program.name.find(':')), step.work.index())
                                   : contains(kernel->source, "BREADTH") ? "transpose"
                                                                         : "rows";
        sources.emplace(cat(family, contains(kernel->source, "TENSOR 1") ? "/tensor" : ""), kernel->source);
      }
  }
  return sources;
}

}  // namespace

TEST_CASE("the kernels compile for sm_75 to sm_100") {
  const auto libraries = load();
  if (!libraries || !Access::set(*libraries).nvrtc() ||
      compare(libraries->info(Library::nvrtc)->version, {12, 8}) < 0)
    SKIP("needs NVRTC 12.8 or later");
  std::set<std::string> families;
  for (const int capability : {75, 80, 86, 89, 90, 100}) {
    KernelImages images;
    Compiler compiler(&*Access::set(*libraries).nvrtc(), capability, images);
    const auto sources = kernels_for(test::typical_target(capability), 1000 * static_cast<unsigned>(capability));
    for (const auto& entry : sources) compiler.start(entry.second);
    for (const auto& entry : sources) {
      const auto image = compiler.image(entry.second);
      INFO(entry.first, " for sm_", capability, ": ", std::string(image ? "" : image.error().what()));
      CHECK((image && starts_with(*image, "\177ELF")));
      families.insert(entry.first);
    }
  }
  for (const char* family :
       {"rows", "transpose", "dot1", "dot1/tensor", "axpy1", "split-f323", "split-f324", "depthwise2", "window2"})
    CHECK_MESSAGE(families.count(family) == 1, std::string(family));
}

TEST_CASE("a kernel that does not compile gives NVRTC's words, and an unknown GPU gets PTX") {
  const auto libraries = load();
  if (!libraries || !Access::set(*libraries).nvrtc()) SKIP("needs NVRTC");
  const nvrtc::Table& api = *Access::set(*libraries).nvrtc();
  CHECK(contains(compile_kernel(api, "no_such_type x;", 80).error().what(), "no_such_type"));
  CHECK(contains(compile_kernel(api, "extern \"C\" __global__ void kernel() {}", 990).value(), ".entry kernel"));
}

// The benchmark's groups of models, its batches, and what a row's type decides.
#include "../../benchmarks/input/groups.hpp"

#include <doctest/doctest.h>

#include "../../benchmarks/batches.hpp"
#include "../../benchmarks/input/arguments.hpp"
#include "../../benchmarks/input/workload.hpp"
#include "../../benchmarks/plans.hpp"
#include "../../benchmarks/slack.hpp"

namespace {

bench::Workload two_models_in(const std::string& groups) {
  const bench::Workload models{bench::read_gemm_rows("name,dtype,m,n,k,trans_b,epilogue\n"
                                                     "net.1.x1,f16,1,2,3,1,bias\n"
                                                     "llm.0.x2,bf16,4,5,6,1,none"),
                               bench::read_conv_rows("name,dtype,layout,n,c,h,w,k,r,stride,pad,groups,epilogue\n"
                                                     "net.0.x3,f16,nhwc,1,4,5,6,8,3,2,1,2,relu")};
  bench::Workload workload;
  for (const bench::Group& group : bench::parse_arguments({"--groups", groups}).groups)
    bench::add_group(group, models, workload);
  return workload;
}

std::string listing_of(const bench::Workload& workload) {
  std::string text;
  workload.for_each([&](const auto& row) { text += bench::line_of(row) + " "; });
  return text;
}

}  // namespace

TEST_CASE("a group has the convolutional models with their products, or the transformers") {
  CHECK(listing_of(two_models_in("nchw_tf32")) ==
        "nchw_tf32/net.1.x1,tf32,1,2,3,1,bias nchw_tf32/net.0.x3,tf32,nchw,1,4,5,6,8,3,2,1,2,relu ");
  CHECK(listing_of(two_models_in("gemm_f32")) == "gemm_f32/llm.0.x2,f32,4,5,6,1,none ");
  CHECK(listing_of(two_models_in("default")) ==
        "net.1.x1,f16,1,2,3,1,bias llm.0.x2,bf16,4,5,6,1,none net.0.x3,f16,nhwc,1,4,5,6,8,3,2,1,2,relu ");
  CHECK(two_models_in("all").size() == 10);
  CHECK(two_models_in("gemm_f32,ALL,gemm_f32").size() == 10);
  CHECK(listing_of(two_models_in(" NCHW TF32 , Gemm-F32,")) == listing_of(two_models_in("nchw_tf32,gemm_f32")));
}

TEST_CASE("a mistake in the groups or the budget is refused") {
  CHECK_THROWS_WITH(
      bench::parse_arguments({"--groups=nchw"}),
      "--groups names 'nchw', but must name some of default, nchw_f16, nchw_tf32, nchw_f32, gemm_f32, or all");
  CHECK_THROWS_WITH(bench::parse_arguments({"--groups", " , "}), "--groups needs a group's name, or all");
  CHECK_THROWS_WITH(bench::parse_arguments({"--groups=all", "--conv=a"}),
                    "--groups has its own rows, so takes no --gemm or --conv");
  CHECK(bench::parse_arguments({"--budget", " 2.5 "}).budget.value_or(0) == 2.5);
  CHECK(bench::parse_arguments({"--budget=0,25"}).budget.value_or(0) == 0.25);
  for (const std::string bad : {"", "-1", "nan", ".", "1.2.3", "3601"})
    CHECK_THROWS_WITH(bench::parse_arguments({"--budget", bad}),
                      ("--budget is '" + bad + "', but must be from 0 to 3600 seconds").c_str());
}

TEST_CASE("a batch holds rows of one group, and no more than its limit") {
  std::string sizes;
  for (const bench::Workload& batch : bench::batches_of(two_models_in("nchw_f32,default,gemm_f32"), 2))
    sizes += std::to_string(batch.gemm.size()) + "+" + std::to_string(batch.conv.size()) + " ";
  CHECK(sizes == "1+1 2+0 0+1 1+0 ");
}

TEST_CASE("tf32 and f32 rows have f32 tensors, and only the first permits TF32") {
  const bench::Workload rows = two_models_in("nchw_tf32,nchw_f32");
  for (std::size_t i = 0; i < 2; ++i) {
    const cuload::Compute compute = i == 0 ? cuload::Compute::tf32 : cuload::Compute::automatic;
    CHECK((bench::problem_of(rows.gemm[i]).compute == compute));
    CHECK((bench::problem_of(rows.conv[i]).compute == compute));
    CHECK((bench::problem_of(rows.gemm[i]).a.type == cuload::Type::f32));
    CHECK((bench::problem_of(rows.conv[i]).y.type == cuload::Type::f32));
    CHECK(bench::size_of(rows.conv[i].dtype) == 4);
  }
  CHECK(bench::slack_of(rows.conv[0], 240).absolute == 0.25 + 0x1p-12);
  CHECK(bench::slack_of(rows.conv[1], 240).absolute == 0x1p-12);
  CHECK(bench::ceiling_name(bench::Dtype::tf32) == "tf32");
  CHECK(bench::ceiling_name(bench::Dtype::f32) == "32");
  CHECK(bench::ceiling_name(bench::Dtype::bf16) == "16");
}

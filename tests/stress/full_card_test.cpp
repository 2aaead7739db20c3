// Plans that are made while nearly all of the card's memory is taken.
#include "stress.hpp"

using namespace cuload;

namespace {

/// Takes the card's memory until about `left` bytes are free.
std::vector<Buffer> fill_card(Context& context, std::size_t left) {
  const Buffer spared = context.allocate(left).value();
  std::vector<Buffer> taken;
  for (std::size_t size = std::size_t{1} << 36; size >= 4096;)
    if (auto buffer = context.allocate(size))
      taken.push_back(std::move(*buffer));
    else
      size /= 2;
  return taken;
}

/// Returns what the plan chose, or why there is none.
template <class Plan, class Problem, class Args>
std::string attempt(Context& context, const Problem& problem, const Args& args, test::OnDevice& memory,
                    bool must_work) {
  auto plan = Plan::create(context, problem, {true, 0.2});
  const Result<void> ran = plan ? plan->run(args) : plan.error();
  std::string text = ran ? plan->describe() : ran.error().what();
  INFO(text);
  if (ran)
    CHECK(memory.fault() == "");
  else
    CHECK((!must_work && ran.error().code() == ErrorCode::out_of_memory));
  return text;
}

}  // namespace

TEST_CASE("alone: plans on a full card" * doctest::skip()) {
  Context context = test::make_context();
  const test::Case gemm(stress::gemm()), conv(stress::conv());
  test::OnDevice for_gemm(context, gemm), for_conv(context, conv);
  std::vector<Buffer> taken = fill_card(context, std::stoull(stress::own_setting()) << 20);
  std::string product, filter;
  // A plan that is recalled lists no candidates, so the list is that of the plan which measured them.
  const auto keep = [](std::string& measured, const std::string& text) {
    std::printf("%s\n", text.c_str());
    if (!detail::contains(text, "as measured for an earlier plan")) measured = text;
  };
  for (const bool full : {true, false}) {
    if (!full) taken.clear();
    keep(product, attempt<GemmPlan>(context, stress::gemm(), for_gemm.gemm_args(), for_gemm, !full));
    keep(filter, attempt<ConvPlan>(context, stress::conv(), for_conv.conv_args(), for_conv, !full));
  }
  INFO("with room again, the vendor's libraries serve, and nothing is remembered of the shortage");
  CHECK(detail::contains(product, "cublaslt#0, "));
  CHECK(detail::contains(filter, "cudnn#0, "));
}

TEST_CASE("gpu: on a nearly full card a plan is right or out of memory, and later ones are unharmed") {
  NEEDS_GPU();
  for (const char* mebibytes : {"0", "4", "24", "100", "400"})
    stress::run_alone("alone: plans on a full card", mebibytes);
}

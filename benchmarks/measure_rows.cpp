// Says who takes part in the race of each row and variant.
#include "measure.hpp"
#include "plans.hpp"
#include "race.hpp"
#include "statistics.hpp"

namespace bench {
namespace {

/// A race that the vendor has entered, if it takes part. `problem` gives the tolerance.
template <class R, class Problem>
Race start_race(Gpu& gpu, const R& row, const Problem& problem, const Tensors& tensors, const Contest& contest,
                RowResult& result) {
  result.weight_copies = tensors.copies();
  Race race(gpu, tensors, Checker(gpu, tensors, row, problem), result);
  if (!contest.vendor) return race;
  try {
    result.entries["vendor"].prepare_seconds = seconds_of(
        [&] { race.enter_vendor(baseline::candidates(gpu, row, tensors.on_device(0), *contest.vendor)); });
  } catch (const std::exception& error) {
    result.fail(std::string("vendor: ") + error.what());
    gpu.cudart().cudaGetLastError();
  }
  return race;
}

/// What `work` fills in for a row, with anything that it throws as the error.
template <class R, class Work>
RowResult result_of(Gpu& gpu, const R& row, const char* variant, const Work& work) {
  RowResult result = result_for(row);
  result.variant = variant;
  result.flops = extents(row).flops();
  result.bytes = extents(row).moved() * static_cast<double>(size_of(row.dtype));
  result.seconds = seconds_of([&] {
    try {
      work(result);
    } catch (const std::exception& error) {
      result.fail(error.what());
      gpu.cudart().cudaGetLastError();
    }
  });
  return result;
}

template <class R>
RowResult headline_of(Gpu& gpu, const R& row, Contest& contest) {
  return result_of(gpu, row, "", [&](RowResult& result) {
    const Tensors tensors(gpu, row.dtype, extents(row), std::is_same_v<R, GemmRow>);
    const auto problem = problem_of(row);
    Race race = start_race(gpu, row, problem, tensors, contest, result);
    race.enter("cuload", [&] { return planned(*contest.measured, problem, contest.options); });
    if (contest.by_rule)
      race.enter("cuload_by_rule", [&] { return planned(*contest.by_rule, problem, unmeasured()); });
    // A winner that makes no use of cuDNN is also the winner without it.
    const bool needs_cudnn = cuload::detail::contains(result.entry("cuload").plan(), "cudnn");
    if (contest.without_cudnn && needs_cudnn)
      race.enter("cuload_without_cudnn", [&] { return planned(*contest.without_cudnn, problem, contest.options); });
    race.run(contest.rounds);
    if (contest.without_cudnn && !needs_cudnn)
      result.entries["cuload_without_cudnn"] = {result.entry("cuload").us, {}, result.entry("cuload").plan()};
  });
}

/// Whether the strategy that a plan chose may copy the weights in every run.
bool may_repack(const std::string& description) {
  constexpr const char* starts[] = {"pad", "repack", "channels-last", "space-to-depth", "im2col"};
  return std::any_of(std::begin(starts), std::end(starts),
                     [&](const char* start) { return description.rfind(start, 0) == 0; });
}

template <class R>
std::vector<RowResult> variants_of(Gpu& gpu, const R& row, const RowResult& headline, const std::string& store,
                                   const Contest& contest) {
  std::vector<RowResult> results;
  if (!headline.error.empty()) return results;
  const auto problem = problem_of(row);
  std::optional<cuload::Context> reader;
  Runner stored;
  results.push_back(result_of(gpu, row, "stored", [&](RowResult& result) {
    cuload::Context& context = reader.emplace(gpu.fresh_context(store));
    Entry& entry = result.entries["cuload"];
    entry.prepare_seconds = seconds_of([&] { stored = planned(context, problem); });
    entry.description = stored.description;
    if (stored.description.find("from the store") == std::string::npos) result.fail("the plan was measured again");
  }));
  if (!stored.call) return results;

  // The headline's plan comes from the store, so it is not tuned again.
  const auto compete = [&](const Tensors& tensors, const auto& changed, const cuload::PlanOptions& options,
                           RowResult& result) {
    cuload::Context context = gpu.fresh_context();
    Race race = start_race(gpu, row, changed, tensors, contest, result);
    race.enter("default", [&] { return stored; });
    race.enter("cuload", [&] { return planned(context, changed, options); });
    race.run(contest.rounds);
  };
  if (may_repack(headline.entry("cuload").description))
    results.push_back(result_of(gpu, row, "constant_weights", [&](RowResult& result) {
      // The plan is bound to one copy of the weights, so no contender's rotate.
      const Tensors tensors(gpu, row.dtype, extents(row), false);
      cuload::PlanOptions options = contest.options;
      options.weights = tensors.on_device(0).weights;
      compete(tensors, problem, options, result);
    }));
  if (std::is_same_v<R, GemmRow> && row.dtype == Dtype::f32)
    results.push_back(result_of(gpu, row, "split_f32", [&](RowResult& result) {
      auto split = problem;
      split.compute = cuload::Compute::split_f32;
      compete(Tensors(gpu, row.dtype, extents(row), true), split, contest.options, result);
    }));
  return results;
}

}  // namespace

RowResult measure(Gpu& gpu, const GemmRow& row, Contest& contest) { return headline_of(gpu, row, contest); }
RowResult measure(Gpu& gpu, const ConvRow& row, Contest& contest) { return headline_of(gpu, row, contest); }

std::vector<RowResult> measure_variants(Gpu& gpu, const GemmRow& row, const RowResult& headline,
                                        const std::string& store, const Contest& contest) {
  return variants_of(gpu, row, headline, store, contest);
}
std::vector<RowResult> measure_variants(Gpu& gpu, const ConvRow& row, const RowResult& headline,
                                        const std::string& store, const Contest& contest) {
  return variants_of(gpu, row, headline, store, contest);
}

}  // namespace bench

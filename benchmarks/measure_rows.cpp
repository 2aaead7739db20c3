// Prepares, checks and times the contenders of one row.
#include "accuracy.hpp"
#include "agreement.hpp"
#include "baseline/baseline.hpp"
#include "measure.hpp"
#include "statistics.hpp"
#include "tensors.hpp"

namespace bench {
namespace {

constexpr std::size_t reference_samples = 512;

template <class R>
struct Contender {
  std::string name;
  /// Gives the tolerance.
  decltype(problem_of(R{})) problem;
  std::function<Runner()> prepare;
};

/// Checks and times the baseline and the contenders. Each is reported in JSON as `<name>_us`.
template <class R>
void compete(Gpu& gpu, const R& row, const Tensors& tensors, std::vector<Contender<R>> contenders, int rounds,
             RowResult& result) {
  if (baseline::available())
    contenders.insert(contenders.begin(), Contender<R>{"vendor", problem_of(row), [&] {
                                                         return baseline::prepare(row, gpu.context.stream(),
                                                                                  tensors.on_device(0));
                                                       }});
  const Operands host = tensors.on_host();
  result.weight_copies = tensors.copies();

  std::vector<Runner> runners;  // outlive their graphs
  std::vector<Replay> replays;
  std::vector<std::string> timed;
  Bytes vendor_output;
  for (const Contender<R>& contender : contenders) {
    try {
      Entry& entry = result.entries[contender.name];
      entry.prepare_seconds = seconds_of([&] { runners.push_back(contender.prepare()); });
      entry.description = runners.back().description;
      const Replay replay = tensors.capture(runners.back());
      // What is checked is what is timed: the graph.
      Bytes output = tensors.output_of(replay);
      replays.push_back(replay);
      timed.push_back(contender.name);
      if (contender.name == "vendor") {
        replays.push_back(tensors.capture(runners.back()));
        timed.emplace_back("vendor_again");
      }
      if constexpr (std::is_same_v<R, GemmRow>) {
        if (result.variant == "split_f32")
          entry.relative_error = relative_error(row, host, output.data(), reference_samples);
      }
      cuload::reference::check(contender.problem, {host.input, host.weights, nullptr, host.bias}, output.data(),
                               reference_samples)
          .value();
      if (contender.name == "vendor")
        vendor_output = std::move(output);
      else
        require_agreement(row, extents(row), output.data(),
                          (vendor_output.empty() ? output : vendor_output).data());
    } catch (const std::exception& error) {
      result.fail(contender.name + ": " + error.what());
      gpu.cudart().cudaGetLastError();  // or the next contender is blamed
    }
  }
  const std::vector<double> times = gpu.time(replays, rounds);
  for (std::size_t i = 0; i < timed.size(); ++i) result.entries[timed[i]].us = times[i];
}

/// What `work` fills in for a row, with anything that it throws as the error.
template <class R, class Work>
RowResult result_of(Gpu& gpu, const R& row, const char* variant, const Work& work) {
  RowResult result{std::is_same_v<R, GemmRow> ? "gemm" : "conv", row.name};
  result.variant = variant;
  result.flops = extents(row).flops();
  result.bytes = extents(row).moved() * static_cast<double>(size_of(row.dtype));
  try {
    work(result);
  } catch (const std::exception& error) {
    result.fail(error.what());
    gpu.cudart().cudaGetLastError();
  }
  return result;
}

template <class R>
RowResult headline_of(Gpu& gpu, const R& row, int rounds) {
  return result_of(gpu, row, "", [&](RowResult& result) {
    const Tensors tensors(gpu, row.dtype, extents(row), std::is_same_v<R, GemmRow>);
    const auto problem = problem_of(row);
    compete<R>(gpu, row, tensors, {{"cuload", problem, [&] { return planned(gpu.context, problem); }}}, rounds,
               result);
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
                                   int rounds) {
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
  const auto race = [&](const Tensors& tensors, const auto& changed, const cuload::PlanOptions& options,
                        RowResult& result) {
    cuload::Context context = gpu.fresh_context();
    compete<R>(gpu, row, tensors,
               {{"default", problem, [&] { return stored; }},
                {"cuload", changed, [&] { return planned(context, changed, options); }}},
               rounds, result);
  };
  if (may_repack(headline.entry("cuload").description))
    results.push_back(result_of(gpu, row, "constant_weights", [&](RowResult& result) {
      // The plan is bound to one copy of the weights, so no contender's rotate.
      const Tensors tensors(gpu, row.dtype, extents(row), false);
      cuload::PlanOptions options;
      options.weights = tensors.on_device(0).weights;
      race(tensors, problem, options, result);
    }));
  if (std::is_same_v<R, GemmRow> && row.dtype == Dtype::f32)
    results.push_back(result_of(gpu, row, "split_f32", [&](RowResult& result) {
      auto split = problem;
      split.compute = cuload::Compute::split_f32;
      race(Tensors(gpu, row.dtype, extents(row), true), split, {}, result);
    }));
  return results;
}

}  // namespace

RowResult measure(Gpu& gpu, const GemmRow& row, int rounds) { return headline_of(gpu, row, rounds); }
RowResult measure(Gpu& gpu, const ConvRow& row, int rounds) { return headline_of(gpu, row, rounds); }

std::vector<RowResult> measure_variants(Gpu& gpu, const GemmRow& row, const RowResult& headline,
                                        const std::string& store, int rounds) {
  return variants_of(gpu, row, headline, store, rounds);
}
std::vector<RowResult> measure_variants(Gpu& gpu, const ConvRow& row, const RowResult& headline,
                                        const std::string& store, int rounds) {
  return variants_of(gpu, row, headline, store, rounds);
}

}  // namespace bench

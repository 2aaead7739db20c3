// Prepares, checks and times the contenders of one row.
#include "agreement.hpp"
#include "baseline/baseline.hpp"
#include "measure.hpp"
#include "statistics.hpp"
#include "tensors.hpp"

namespace bench {
namespace {

constexpr std::size_t reference_samples = 512;

struct Contender {
  std::string name;
  std::function<Runner()> prepare;
};

/// A contender that is added here is checked, timed, and reported in JSON as `<name>_us`.
template <class R>
std::vector<Contender> contenders_of(Gpu& gpu, const R& row, const Tensors& tensors) {
  std::vector<Contender> contenders;
  if (baseline::available())
    contenders.push_back(
        {"vendor", [&] { return baseline::prepare(row, gpu.context.stream(), tensors.on_device(0)); }});
  contenders.push_back({"cuload", [&] { return planned(gpu.context, problem_of(row)); }});
  return contenders;
}

template <class R>
void compete(Gpu& gpu, const R& row, int rounds, RowResult& result) {
  const Tensors tensors(gpu, row.dtype, extents(row), std::is_same_v<R, GemmRow>);
  const Operands host = tensors.on_host();
  result.weight_copies = tensors.copies();

  std::vector<Runner> runners;  // outlive their graphs
  std::vector<Replay> replays;
  std::vector<std::string> timed;
  Bytes vendor_output;
  for (const Contender& contender : contenders_of(gpu, row, tensors)) {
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
      cuload::reference::check(problem_of(row), {host.input, host.weights, nullptr, host.bias}, output.data(),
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

template <class R>
RowResult measure_row(Gpu& gpu, const char* op, const R& row, int rounds) {
  RowResult result{op, row.name};
  result.flops = extents(row).flops();
  result.bytes = extents(row).moved() * static_cast<double>(size_of(row.dtype));
  try {
    compete(gpu, row, rounds, result);
  } catch (const std::exception& error) {
    result.fail(error.what());
    gpu.cudart().cudaGetLastError();
  }
  return result;
}

}  // namespace

RowResult measure(Gpu& gpu, const GemmRow& row, int rounds) { return measure_row(gpu, "gemm", row, rounds); }
RowResult measure(Gpu& gpu, const ConvRow& row, int rounds) { return measure_row(gpu, "conv", row, rounds); }

}  // namespace bench

// cuload-bench: times cuload's plans against the vendor's default choices.
#include <cstdio>

#include "baseline/baseline.hpp"
#include "input/selection.hpp"
#include "measure.hpp"
#include "private_store.hpp"
#include "report.hpp"

namespace bench { namespace {

void measure_workload(Gpu& gpu, const Workload& workload, bool verbose, Report& report) {
  const auto add = [&](const auto& row) {
    RowResult& result = report.rows.emplace_back(measure(gpu, row, report.rounds));
    try {
      result.floor_us = floor_us(gpu, report.ceilings, row.dtype, result);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "no ceiling for %s: %s\n", name_of(row.dtype).c_str(), error.what());
    }
    std::fprintf(stderr, "[%2zu/%zu] %s\n", report.rows.size(), workload.gemm.size() + workload.conv.size(),
                 table_line(result).c_str());
    for (const auto& [name, entry] : result.entries)
      if (verbose && !entry.description.empty())
        std::fprintf(stderr, "%s: %s\n", name.c_str(), entry.description.c_str());
  };
  std::for_each(workload.gemm.begin(), workload.gemm.end(), add);
  std::for_each(workload.conv.begin(), workload.conv.end(), add);
}

/// After the whole headline, which so cannot be disturbed.
void add_variants(Gpu& gpu, const Workload& workload, const std::string& store, Report& report) {
  std::size_t at = 0;
  const auto add = [&](const auto& row) {
    for (RowResult& result : measure_variants(gpu, row, report.rows[at++], store, report.rounds)) {
      std::fprintf(stderr, "%s\n", table_line(result).c_str());
      report.variants.push_back(std::move(result));
    }
  };
  for (const GemmRow& row : workload.gemm) add(row);
  for (const ConvRow& row : workload.conv) add(row);
}

bool all_correct(const std::vector<RowResult>& rows) {
  return std::all_of(rows.begin(), rows.end(), [](const RowResult& row) { return row.error.empty(); });
}

int run(const Arguments& arguments, const Workload& workload) {
  ignore_users_store();
  std::optional<PrivateStore> store;
  if (arguments.variants) store.emplace();
  Gpu gpu(store ? store->path() : "");
  if (!baseline::available())
    std::fputs("Built without the CUDA Toolkit and cuDNN, so there is no baseline.\n", stderr);
  Report report{gpu.context.device().name};
  report.rounds = arguments.rounds.value_or(arguments.host ? 600 : 24);
  using cuload::Library;
  for (const auto& [name, library] : {std::pair{"driver", Library::driver},
                                      {"cudart", Library::cudart},
                                      {"cublaslt", Library::cublaslt},
                                      {"cudnn", Library::cudnn},
                                      {"nvrtc", Library::nvrtc}})
    if (const auto info = gpu.libraries.info(library)) report.libraries.emplace_back(name, info->version.text());

  if (arguments.host)
    report.rows = measure_host(gpu, report.rounds);
  else
    measure_workload(gpu, workload, arguments.verbose, report);
  if (store) add_variants(gpu, workload, store->path(), report);
  (arguments.json ? print_json : print_table)(report);
  std::fflush(stdout);
  return all_correct(report.rows) && all_correct(report.variants) ? 0 : 1;
}

}}  // namespace bench

int main(int argc, char** argv) {
  int status_on_error = 2;
  try {
    const bench::Arguments arguments = bench::parse_arguments({argv + 1, argv + argc});
    if (arguments.help) return std::fputs(bench::usage, stdout) < 0;
    const bench::Workload workload = bench::workload_of(arguments);
    if (arguments.list) {
      for (const auto& row : workload.gemm) std::printf("gemm %s\n", bench::line_of(row).c_str());
      for (const auto& row : workload.conv) std::printf("conv %s\n", bench::line_of(row).c_str());
      return 0;
    }
    status_on_error = 1;
    return bench::run(arguments, workload);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuload-bench: %s\n", cuload::detail::printable(error.what(), true).c_str());
    return status_on_error;
  }
}

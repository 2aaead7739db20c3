// cuload-bench: times cuload's plans against the vendor's default choices.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "listing.hpp"
#include "measure.hpp"
#include "precompile.hpp"
#include "private_store.hpp"
#include "report.hpp"
#include "statistics.hpp"

namespace bench { namespace {

/// Replaces the file in one step, so that a run that is killed leaves whole JSON.
void save(const Report& report, const std::optional<std::string>& path) {
  if (!path) return;
  std::error_code error;
  // A pipe, a device or a link is written through, never replaced.
  const auto status = std::filesystem::symlink_status(*path, error);
  const bool replaces = !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
  const std::string written = replaces ? *path + ".part" : *path;
  std::ofstream file(written, std::ios::binary);
  file << report_json(report);
  file.close();
  error.clear();
  if (file && replaces) std::filesystem::rename(written, *path, error);
  if (!file || error) throw std::runtime_error("--output is '" + *path + "', which cannot be written");
}

Contest contest_of(Gpu& gpu, const Arguments& arguments) {
  Contest contest{arguments.rounds.value_or(arguments.host ? 600 : 24)};
  if (baseline::available() && !arguments.alone)
    contest.vendor = {static_cast<std::size_t>(arguments.candidates.value_or(8)), arguments.compiled};
  if (arguments.by_rule) contest.by_rule = gpu.fresh_context();
  if (arguments.without_cudnn) contest.without_cudnn = gpu.context_without_cudnn();
  return contest;
}

void measure_workload(Gpu& gpu, const Workload& workload, const Arguments& arguments, Contest& contest,
                      Report& report) {
  for (const GemmRow& row : workload.gemm) report.not_reached.push_back({"gemm", row.name});
  for (const ConvRow& row : workload.conv) report.not_reached.push_back({"conv", row.name});
  for (RowResult& row : report.not_reached) row.fail("not reached");
  if (arguments.jobs) {
    report.precompile_seconds = seconds_of([&] { precompile(gpu, workload, *arguments.jobs, arguments.by_rule); });
    std::fprintf(stderr, "precompiled in %.1f s\n", *report.precompile_seconds);
  }
  const auto add = [&](const auto& row) {
    save(report, arguments.output);
    RowResult& result = report.rows.emplace_back(measure(gpu, row, contest));
    report.not_reached.erase(report.not_reached.begin());
    try {
      result.floor_us = floor_us(gpu, report.ceilings, row.dtype, result);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "no ceiling for %s: %s\n", name_of(row.dtype).c_str(), error.what());
    }
    std::fprintf(stderr, "[%2zu/%zu] %s\n", report.rows.size(), workload.gemm.size() + workload.conv.size(),
                 table_line(result).c_str());
    for (const auto& [name, entry] : result.entries)
      if (arguments.verbose && !entry.description.empty())
        std::fprintf(stderr, "%s: %s\n", name.c_str(), entry.description.c_str());
  };
  std::for_each(workload.gemm.begin(), workload.gemm.end(), add);
  std::for_each(workload.conv.begin(), workload.conv.end(), add);
}

/// After the whole headline, which so cannot be disturbed.
void add_variants(Gpu& gpu, const Workload& workload, const std::string& store, const Contest& contest,
                  Report& report) {
  std::size_t at = 0;
  const auto add = [&](const auto& row) {
    for (RowResult& result : measure_variants(gpu, row, report.rows[at++], store, contest)) {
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
  Contest contest = contest_of(gpu, arguments);
  report.rounds = contest.rounds;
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
    measure_workload(gpu, workload, arguments, contest, report);
  save(report, arguments.output);
  if (store) {
    add_variants(gpu, workload, store->path(), contest, report);
    save(report, arguments.output);
  }
  if (arguments.json)
    std::fputs(report_json(report).c_str(), stdout);
  else
    print_table(report);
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
      bench::print_listing(workload, arguments.json);
      return 0;
    }
    status_on_error = 1;
    return bench::run(arguments, workload);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuload-bench: %s\n", cuload::detail::printable(error.what(), true).c_str());
    return status_on_error;
  }
}

// cuload-bench: times cuload's plans against the vendor's default choices.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "batches.hpp"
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

int rounds_of(const Arguments& arguments) { return arguments.rounds.value_or(arguments.host ? 600 : 24); }

Contest contest_of(const Gpu& gpu, const Arguments& arguments, const std::string& store) {
  Contest contest{rounds_of(arguments)};
  if (baseline::available() && !arguments.alone)
    contest.vendor = {static_cast<std::size_t>(arguments.candidates.value_or(8)), arguments.compiled};
  if (arguments.budget) contest.options.budget_seconds = *arguments.budget;
  contest.measured = gpu.fresh_context(store);
  if (arguments.by_rule) contest.by_rule = gpu.fresh_context();
  if (arguments.without_cudnn) contest.without_cudnn = gpu.context_without_cudnn();
  return contest;
}

void measure_batch(Gpu& gpu, const Workload& batch, const Arguments& arguments, Contest contest, Report& report) {
  if (arguments.jobs) {
    const double seconds = seconds_of([&] { precompile(gpu, batch, *arguments.jobs, contest); });
    report.precompile_seconds = report.precompile_seconds.value_or(0) + seconds;
    std::fprintf(stderr, "precompiled %zu rows in %.1f s\n", batch.size(), seconds);
  }
  const auto add = [&](const auto& row) {
    RowResult& result = report.rows.emplace_back(measure(gpu, row, contest));
    report.not_reached.erase(report.not_reached.begin());
    try {
      result.floor_us = floor_us(gpu, report.ceilings, row.dtype, result);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "no ceiling for %s: %s\n", name_of(row.dtype).c_str(), error.what());
    }
    save(report, arguments.output);
    std::fprintf(stderr, "[%2zu/%zu] %s\n", report.rows.size(), report.rows.size() + report.not_reached.size(),
                 table_line(result).c_str());
    for (const auto& [name, entry] : result.entries)
      if (arguments.verbose && !entry.description.empty())
        std::fprintf(stderr, "%s: %s\n", name.c_str(), entry.description.c_str());
  };
  std::fprintf(stderr, "timed %zu rows in %.1f s\n", batch.size(), seconds_of([&] { batch.for_each(add); }));
}

void measure_batches(Gpu& gpu, const std::vector<Workload>& batches, const Arguments& arguments,
                     const std::string& store, Report& report) {
  for (const Workload& batch : batches)
    batch.for_each([&](const auto& row) { report.not_reached.emplace_back(result_for(row)).fail("not reached"); });
  save(report, arguments.output);
  // Each has new Contexts, since an old one would wait for the kernels of earlier batches to be compiled again.
  for (const Workload& batch : batches)
    measure_batch(gpu, batch, arguments, contest_of(gpu, arguments, store), report);
}

/// After the whole headline, which so cannot be disturbed.
void add_variants(Gpu& gpu, const std::vector<Workload>& batches, const std::string& store, const Contest& contest,
                  Report& report) {
  std::size_t at = 0;
  const auto add = [&](const auto& row) {
    for (RowResult& result : measure_variants(gpu, row, report.rows[at++], store, contest)) {
      std::fprintf(stderr, "%s\n", table_line(result).c_str());
      report.variants.push_back(std::move(result));
    }
  };
  for (const Workload& batch : batches) batch.for_each(add);
}

bool all_correct(const std::vector<RowResult>& rows) {
  return std::all_of(rows.begin(), rows.end(), [](const RowResult& row) { return row.error.empty(); });
}

int run(const Arguments& arguments, const Workload& workload) {
  ignore_users_store();
  ignore_variable("NVIDIA_TF32_OVERRIDE", "each row's dtype decides on TF32");
  std::optional<PrivateStore> store;
  if (arguments.variants) store.emplace();
  Gpu gpu;
  if (!baseline::available())
    std::fputs("Built without the CUDA Toolkit and cuDNN, so there is no baseline.\n", stderr);
  Report report{gpu.context.device().name};
  report.rounds = rounds_of(arguments);
  using cuload::Library;
  for (const auto& [name, library] : {std::pair{"driver", Library::driver},
                                      {"cudart", Library::cudart},
                                      {"cublaslt", Library::cublaslt},
                                      {"cudnn", Library::cudnn},
                                      {"nvrtc", Library::nvrtc}})
    if (const auto info = gpu.libraries.info(library)) report.libraries.emplace_back(name, info->version.text());

  const std::vector<Workload> batches = batches_of(workload);
  if (arguments.host)
    report.rows = measure_host(gpu, report.rounds);
  else
    measure_batches(gpu, batches, arguments, store ? store->path() : "", report);
  save(report, arguments.output);
  if (store) {
    add_variants(gpu, batches, store->path(), contest_of(gpu, arguments, ""), report);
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

// The rows that a command line asks for.
#pragma once

#include "arguments.hpp"
#include "default_workloads.hpp"
#include "file.hpp"
#include "workload.hpp"

namespace bench {

struct Workload {
  std::vector<GemmRow> gemm;
  std::vector<ConvRow> conv;
};

template <class R>
std::vector<R> selected_rows(const Arguments& arguments, const std::optional<std::string>& path,
                             const char* built_in, std::vector<R> (*read)(std::string_view)) {
  if (!path && (arguments.gemm || arguments.conv)) return {};
  try {
    std::vector<R> rows = read(path ? contents(*path) : built_in);
    rows.erase(std::remove_if(rows.begin(), rows.end(), [&](const R& row) { return !arguments.selects(row.name); }),
               rows.end());
    return rows;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(cuload::detail::printable(path.value_or("the built-in workload")) + ": " +
                             error.what());
  }
}

inline Workload workload_of(const Arguments& arguments) {
  Workload workload{selected_rows(arguments, arguments.gemm,
                                  arguments.models ? models_gemm_rows : default_gemm_rows, read_gemm_rows),
                    selected_rows(arguments, arguments.conv,
                                  arguments.models ? models_conv_rows : default_conv_rows, read_conv_rows)};
  if (workload.gemm.empty() && workload.conv.empty())
    throw std::runtime_error(arguments.only.empty() ? "there are no rows below the header"
                                                    : "no row's name matches --only: see --list");
  return workload;
}

}  // namespace bench

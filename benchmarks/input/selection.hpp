// The rows that a command line asks for.
#pragma once

#include "arguments.hpp"
#include "default_workloads.hpp"
#include "file.hpp"
#include "workload.hpp"

namespace bench {

template <class R>
std::vector<R> rows_of(const Arguments& arguments, const std::optional<std::string>& path, const char* built_in,
                       std::vector<R> (*read)(std::string_view)) {
  if (!path && (arguments.gemm || arguments.conv)) return {};
  try {
    return read(path ? contents(*path) : built_in);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(cuload::detail::printable(path.value_or("the built-in workload")) + ": " +
                             error.what());
  }
}

inline Workload workload_of(const Arguments& arguments) {
  const Workload listed{
      rows_of(arguments, arguments.gemm, arguments.models ? models_gemm_rows : default_gemm_rows, read_gemm_rows),
      rows_of(arguments, arguments.conv, arguments.models ? models_conv_rows : default_conv_rows, read_conv_rows)};
  Workload workload = arguments.groups.empty() ? listed : Workload();
  for (const Group& group : arguments.groups) add_group(group, listed, workload);
  const auto select = [&](auto& rows) {
    rows.erase(
        std::remove_if(rows.begin(), rows.end(), [&](const Row& row) { return !arguments.selects(row.name); }),
        rows.end());
  };
  select(workload.gemm);
  select(workload.conv);
  if (workload.size() == 0)
    throw std::runtime_error(arguments.only.empty() ? "there are no rows below the header"
                                                    : "no row's name matches --only: see --list");
  return workload;
}

}  // namespace bench

// Prints results as a table or as JSON.
#pragma once

#include "results.hpp"

namespace bench {

struct Report {
  std::string device;
  /// Names and versions.
  std::vector<std::pair<std::string, std::string>> libraries = {};
  int rounds = 0;
  Ceilings ceilings = {};
  std::vector<RowResult> rows = {};
  /// No part of any summary.
  std::vector<RowResult> variants = {};
  /// The rows that are still to be measured, with only their names.
  std::vector<RowResult> not_reached = {};
  /// If set, the seconds of the rows' plans leave most compilation out.
  std::optional<double> precompile_seconds = {};
  /// The JSON of the first `rows`. A report is saved after each row, and a row that was saved does not change.
  mutable std::vector<std::string> saved_rows = {};
};

std::string table_line(const RowResult& row);
void print_table(const Report& report);
std::string report_json(const Report& report);

}  // namespace bench

// The table, the JSON, and the summary that both end with.
#include "report.hpp"

#include "json.hpp"
#include "models.hpp"
#include "statistics.hpp"

namespace bench {
namespace {

constexpr std::size_t name_width = 36;

/// The ratios of the correct rows, by group and operation.
std::map<std::string, std::vector<double>> ratios_of(const Report& report) {
  std::map<std::string, std::vector<double>> ratios;
  for (const RowResult& row : report.rows)
    if (const auto ratio = row.ratio(); ratio && row.error.empty())
      ratios[row.group.empty() ? row.op : row.group + "/" + row.op].push_back(*ratio);
  return ratios;
}

double minimum(const std::vector<double>& values) { return *std::min_element(values.begin(), values.end()); }

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string cell(std::optional<double> value, int width, int decimals, const char* unit = "") {
  char text[64];
  if (value)
    std::snprintf(text, sizeof text, "%*.*f%s", width - (*unit ? 1 : 0), decimals, *value, unit);
  else
    std::snprintf(text, sizeof text, "%*s", width, "-");
  return text;
}

std::string time_cell(std::optional<double> us) { return cell(us, 11, us && *us < 1 ? 4 : 2); }

std::string row_json(const RowResult& row) {
  json::Members members = {{"op", json::string(row.op)},
                           {"name", json::string(row.name)},
                           {"vendor_us", json::number(row.entry("vendor").us)},
                           {"cuload_us", json::number(row.entry("cuload").us)},
                           {"correct", json::boolean(row.error.empty())},
                           {"error", json::string_or_null(row.error)},
                           {"ratio", json::number(row.ratio())},
                           {"vendor_spread", json::number(row.spread())},
                           {"plan", json::string_or_null(row.entry("cuload").plan())},
                           {"vendor_plan", json::string_or_null(row.entry("vendor").description)}};
  if (row.flops > 0)
    members.insert(members.end(),
                   {{"plan_seconds", json::number(row.entry("cuload").prepare_seconds)},
                    {"flops", json::number(row.flops)},
                    {"bytes", json::number(row.bytes)},
                    {"floor_us", json::number(row.floor_us)},
                    {"weight_copies", std::to_string(row.weight_copies)},
                    {"vendor_best_us", json::number(row.entry("vendor_best").us)},
                    {"vendor_error", json::string_or_null(row.vendor_error)},
                    {"vendor_seconds", json::number(row.entry("vendor").prepare_seconds)},
                    {"seconds", json::number(row.seconds)},
                    {"relative_error", json::number(row.entry("cuload").relative_error)},
                    {"vendor_relative_error", json::number(row.entry("vendor").relative_error)},
                    {"vendor_best_relative_error", json::number(row.entry("vendor_best").relative_error)},
                    {"plan_description", json::string_or_null(row.entry("cuload").description)}});
  if (!row.dtype.empty()) members.emplace_back("dtype", json::string(row.dtype));
  if (!row.group.empty()) members.emplace_back("group", json::string(row.group));
  if (row.m) members.emplace_back("m", std::to_string(row.m));
  if (const auto layer = layer_of(row.name))
    members.insert(members.end(), {{"model", json::string(layer->model)}, {"count", std::to_string(layer->count)}});
  if (!row.variant.empty()) members.emplace_back("variant", json::string(row.variant));
  for (const auto& [name, entry] : row.entries) {
    if (name == "vendor" || name == "cuload") continue;
    if (name != "vendor_best") members.emplace_back(name + "_us", json::number(entry.us));
    if (!entry.description.empty()) members.emplace_back(name + "_plan", json::string(entry.plan()));
  }
  return json::object(members);
}

std::string rows_json(const std::vector<RowResult>& rows) {
  std::vector<std::string> objects(rows.size());
  std::transform(rows.begin(), rows.end(), objects.begin(), row_json);
  return json::array(objects);
}

void print_group_means(const std::vector<RowResult>& models) {
  std::map<std::string, std::vector<double>> gains;
  for (const RowResult& model : models) {
    const auto best = model.entry("vendor_best").us, own = model.entry("cuload").us;
    if (best && own && model.error.empty() && !model.group.empty()) gains[model.group].push_back(*best / *own);
  }
  for (const auto& [group, values] : gains)
    std::printf("%s, %zu models: geometric mean %.3fx over the vendor's best\n", group.c_str(), values.size(),
                geometric_mean(values));
}

}  // namespace

std::string table_line(const RowResult& row) {
  const auto spread = row.spread();
  std::string line = padded(row.op, 6) + padded(row.name, name_width) + time_cell(row.entry("vendor").us) +
                     time_cell(row.entry("vendor_best").us) + time_cell(row.entry("cuload").us) +
                     cell(row.ratio(), 9, 3, "x") +
                     cell(spread ? std::optional(100 * *spread) : std::nullopt, 8, 1, "%") +
                     time_cell(row.floor_us) + cell(row.entry("cuload").prepare_seconds, 8, 2) + "  " +
                     (row.variant.empty() ? "" : "[" + row.variant + "] ") + row.entry("cuload").plan();
  for (const auto& [name, entry] : row.entries)
    if (name != "vendor" && name != "vendor_again" && name != "vendor_best" && name != "cuload")
      line += "\n" + padded("        " + name, name_width + 28) + time_cell(entry.us) +
              cell(row.ratio(name), 9, 3, "x") +
              (entry.description.empty() ? "" : std::string(29, ' ') + entry.plan());
  for (const auto& [name, entry] : row.entries)
    if (entry.relative_error && row.variant == "split_f32") {
      char text[32];
      std::snprintf(text, sizeof text, "%.2e", *entry.relative_error);
      line += "\n        relative error of " + name + ": " + text;
    }
  if (const std::string vendor = row.entry("vendor").description; vendor.find("separate") != std::string::npos)
    line += "\n      baseline: " + vendor;
  if (!row.vendor_error.empty()) line += "\n      the baseline is outside the tolerance: " + row.vendor_error;
  return row.error.empty() ? line : line + "\n      FAILED: " + row.error;
}

void print_table(const Report& report) {
  std::printf("%s", report.device.c_str());
  for (const auto& [name, version] : report.libraries) std::printf(", %s %s", name.c_str(), version.c_str());
  std::printf("; medians of %d rounds\n", report.rounds);
  if (report.ceilings.bytes_per_second) {
    std::printf("Ceilings: copy %.2f TB/s", *report.ceilings.bytes_per_second * 1e-12);
    for (const auto& [name, rate] : report.ceilings.flops_per_second)
      std::printf(", %s%s %.1f TFLOP/s", name.c_str(), name == "tf32" ? "" : "-bit", rate * 1e-12);
    std::printf("\n");
  }
  std::printf("\n%-6s%-*s%11s%11s%11s%9s%8s%11s%8s  %s\n", "op", int{name_width}, "name", "vendor us", "its best",
              "cuload us", "ratio", "spread", "floor us", "plan s", "plan");
  std::size_t correct = 0;
  for (const RowResult& row : report.rows) {
    std::printf("%s\n", table_line(row).c_str());
    if (row.error.empty()) ++correct;
  }
  std::printf("\n%zu of %zu rows correct\n", correct, report.rows.size());
  for (const auto& [op, ratios] : ratios_of(report))
    std::printf("%s, %zu rows: geometric mean %.3fx, median %.3fx, minimum %.3fx\n", op.c_str(), ratios.size(),
                geometric_mean(ratios), median(ratios), minimum(ratios));
  const std::vector<RowResult> models = model_totals(report.rows);
  if (!models.empty()) std::printf("\nModels, as the sums over their rows above\n");
  for (const RowResult& model : models) std::printf("%s\n", table_line(model).c_str());
  print_group_means(models);
  if (!report.variants.empty()) std::printf("\nVariants, which count towards no mean\n");
  for (const RowResult& row : report.variants) std::printf("%s\n", table_line(row).c_str());
}

std::string report_json(const Report& report) {
  for (std::size_t i = report.saved_rows.size(); i < report.rows.size(); ++i)
    report.saved_rows.push_back(row_json(report.rows[i]));
  json::Members libraries, summary,
      ceilings = {{"bytes_per_second", json::number(report.ceilings.bytes_per_second)}};
  for (const auto& [name, version] : report.libraries) libraries.emplace_back(name, json::string(version));
  for (const auto& [name, rate] : report.ceilings.flops_per_second)
    ceilings.emplace_back("flops_per_second_" + name, json::number(rate));
  for (const auto& [op, ratios] : ratios_of(report))
    summary.emplace_back(op, json::object({{"rows", std::to_string(ratios.size())},
                                           {"geometric_mean", json::number(geometric_mean(ratios))},
                                           {"median", json::number(median(ratios))},
                                           {"minimum", json::number(minimum(ratios))}}));
  return json::object({{"device", json::string(report.device)},
                       {"libraries", json::object(libraries)},
                       {"rounds", std::to_string(report.rounds)},
                       {"ceilings", json::object(ceilings)},
                       {"rows", json::array(report.saved_rows)},
                       {"variants", rows_json(report.variants)},
                       {"summary", json::object(summary)},
                       {"precompile_seconds", json::number(report.precompile_seconds)},
                       {"not_reached", rows_json(report.not_reached)}}) +
         "\n";
}

}  // namespace bench

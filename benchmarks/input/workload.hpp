// Turns a workload file into checked rows. Every error names the line and the cause.
#pragma once

#include <utility>

#include "../rows.hpp"
#include "csv.hpp"

namespace bench {

/// The fields of one record, by column.
class Fields {
 public:
  Fields(const std::vector<std::string>& columns, const csv::Record& record) : columns_(columns), record_(record) {}

  [[nodiscard]] const std::string& text(std::string_view column) const {
    const auto position = std::find(columns_.begin(), columns_.end(), column) - columns_.begin();
    return record_.fields.at(static_cast<std::size_t>(position));
  }

  [[noreturn]] void refuse(std::string_view column, const std::string& expected) const {
    const std::string value = cuload::detail::printable(text(column));
    csv::fail(record_.line, std::string(column) + (value.empty() ? " is empty" : " is '" + value + "'") +
                                ", but must be " + expected);
  }

  /// Also takes 4096.0, 4,096, 4 096 and 4.096E+03. 4.000 could be either of two numbers, and is refused.
  [[nodiscard]] std::int64_t integer(std::string_view column, std::int64_t least) const {
    constexpr std::int64_t most = 2147483647;
    std::string digits = without_exponent(column);
    const std::size_t mark = digits.find_last_of(".,");
    if (mark != std::string::npos && digits.find_first_not_of('0', mark + 1) == std::string::npos) {
      if (digits.size() - mark != 4)
        digits.erase(mark);
      else if (digits.find(digits[mark]) == mark)
        refuse(column, "written without the separator, which could mark thousands or decimals");
    }
    std::int64_t value = digits.empty() ? -1 : 0;
    for (std::size_t i = 0; i < digits.size() && value >= 0 && value <= most; ++i) {
      const bool separates_thousands = i > 0 && digits[0] != '0' && (digits.size() - i) % 4 == 0 &&
                                       std::string_view(",. '_").find(digits[i]) != std::string_view::npos;
      if (digits[i] >= '0' && digits[i] <= '9')
        value = value * 10 + (digits[i] - '0');
      else if (!separates_thousands && !(i == 0 && digits[i] == '+' && digits.size() > 1))
        value = -1;
    }
    if (value < least || value > most)
      refuse(column, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    return value;
  }

  template <class T>
  [[nodiscard]] T choice(std::string_view column, std::initializer_list<std::pair<const char*, T>> choices) const {
    std::string names;
    for (const auto& [name, value] : choices) {
      if (csv::keyword(text(column)) == name) return value;
      if (*name) names += (names.empty() ? "one of " : ", ") + std::string(name);
    }
    refuse(column, names);
  }

  [[nodiscard]] bool flag(std::string_view column) const {
    if (text(column).find_first_of("0123456789") == std::string::npos)
      return choice<bool>(
          column, {{"0", false}, {"1", true}, {"false", false}, {"true", true}, {"no", false}, {"yes", true}});
    const std::int64_t value = integer(column, 0);
    if (value > 1) refuse(column, "0 or 1");
    return value == 1;
  }

  void read_name_and_type(Row& row) const {
    row.name = cuload::detail::printable(text("name"));
    if (row.name.empty()) refuse("name", "given");
    row.dtype = choice<Dtype>("dtype", {{"f16", Dtype::f16},
                                        {"bf16", Dtype::bf16},
                                        {"tf32", Dtype::tf32},
                                        {"f32", Dtype::f32},
                                        {"f64", Dtype::f64}});
  }

  /// `none`, or any of `bias`, `residual` and an activation, joined by `_` in that order.
  void read_epilogue(Row& row) const {
    std::string rest = csv::keyword(text("epilogue")) + "_", names;
    if (rest == "none_") return;
    const auto take = [&](const std::string& word) {
      const bool found = cuload::detail::starts_with(rest, word + "_");
      if (found) rest.erase(0, rest.find_first_not_of('_', word.size()));
      return found;
    };
    row.bias = take("bias");
    row.residual = take("residual");
    if (rest.empty()) return;
    for (const auto& known : cuload::detail::activation_rows) {
      if (known.activation == Activation::none) continue;
      row.activation = known.activation;
      if (rest == name_of(known.activation) + "_") return;
      names += (names.empty() ? "" : ", ") + name_of(known.activation);
    }
    refuse("epilogue",
           "none, or any of bias, residual and an activation, joined by _ in that order. The activations are " +
               names);
  }

  void require_addressable(const Extents& sizes) const {
    if (std::max({sizes.input, sizes.weights, sizes.output}) > 0x1p40)
      csv::fail(record_.line, "a tensor has more than 2^40 elements");
  }

 private:
  /// The digits of a whole number such as 4.096E+03. Any other text comes back as it is.
  [[nodiscard]] std::string without_exponent(std::string_view column) const {
    const std::string& value = text(column);
    const std::size_t e = value.find_first_of("eE");
    if (e == std::string::npos) return value;
    std::string digits = value.substr(0, e), power = value.substr(e + 1);
    if (digits.find_first_of(".,") == 1)
      digits.erase(1, 1);
    else if (digits.size() != 1)
      return value;
    for (const char lead : {'+', '0'})
      if (power.size() > 1 && power[0] == lead) power.erase(0, 1);
    if (power.size() != 1 || (digits + power).find_first_not_of("0123456789") != std::string::npos) return value;
    const std::size_t length = static_cast<std::size_t>(power[0] - '0') + 1;
    if (length > digits.size()) refuse(column, "written in full, as a spreadsheet rounds this form");
    return digits.find_first_not_of('0', length) == std::string::npos ? digits.substr(0, length) : value;
  }

  const std::vector<std::string>& columns_;
  const csv::Record& record_;
};

inline std::vector<GemmRow> read_gemm_rows(std::string_view bytes) {
  const std::vector<std::string> columns = {"name", "dtype", "m", "n", "k", "trans_b", "epilogue"};
  std::vector<GemmRow> rows;
  for (const csv::Record& record : csv::read(bytes, columns)) {
    const Fields fields(columns, record);
    GemmRow& row = rows.emplace_back();
    fields.read_name_and_type(row);
    row.m = fields.integer("m", 1);
    row.n = fields.integer("n", 1);
    row.k = fields.integer("k", 1);
    row.trans_b = fields.flag("trans_b");
    fields.read_epilogue(row);
    fields.require_addressable(extents(row));
  }
  return rows;
}

inline std::vector<ConvRow> read_conv_rows(std::string_view bytes) {
  const std::vector<std::string> columns = {"name", "dtype", "layout", "n",   "c",      "h",       "w",
                                            "k",    "r",     "stride", "pad", "groups", "epilogue"};
  std::vector<ConvRow> rows;
  for (const csv::Record& record : csv::read(bytes, columns)) {
    const Fields fields(columns, record);
    ConvRow& row = rows.emplace_back();
    fields.read_name_and_type(row);
    row.nhwc = fields.choice<bool>("layout", {{"nchw", false}, {"nhwc", true}});
    row.n = fields.integer("n", 1);
    row.c = fields.integer("c", 1);
    row.h = fields.integer("h", 1);
    row.w = fields.integer("w", 1);
    row.k = fields.integer("k", 1);
    row.r = fields.integer("r", 1);
    row.stride = fields.integer("stride", 1);
    row.pad = fields.integer("pad", 0);
    row.groups = fields.integer("groups", 1);
    if (row.dtype == Dtype::f64) fields.refuse("dtype", "f16, bf16, tf32 or f32 in a convolution");
    if (row.c % row.groups || row.k % row.groups) fields.refuse("groups", "a divisor of both c and k");
    if (row.r > std::min(row.h, row.w) + 2 * row.pad) fields.refuse("r", "no larger than the padded image");
    fields.read_epilogue(row);
    fields.require_addressable(extents(row));
  }
  return rows;
}

inline std::string epilogue_of(const Row& row) {
  std::string text = std::string(row.bias ? "_bias" : "") + (row.residual ? "_residual" : "");
  if (row.activation != Activation::none) text += "_" + name_of(row.activation);
  return text.empty() ? "none" : text.substr(1);
}

/// A row in the clean form of its file.
inline std::string line_of(const GemmRow& row) {
  std::string line = row.name + "," + name_of(row.dtype);
  for (const std::int64_t value : {row.m, row.n, row.k, std::int64_t{row.trans_b}})
    line += "," + std::to_string(value);
  return line + "," + epilogue_of(row);
}

inline std::string line_of(const ConvRow& row) {
  std::string line = row.name + "," + name_of(row.dtype) + (row.nhwc ? ",nhwc" : ",nchw");
  for (const std::int64_t value : {row.n, row.c, row.h, row.w, row.k, row.r, row.stride, row.pad, row.groups})
    line += "," + std::to_string(value);
  return line + "," + epilogue_of(row);
}

}  // namespace bench

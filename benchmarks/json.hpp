// Writes the little JSON that the benchmarks print.
#pragma once

#include <cmath>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bench::json {

inline std::string string(const std::string& text) {
  std::string out = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      out += std::string("\\u00") + "01"[c >> 4] + "0123456789abcdef"[c & 15];
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  return out + '"';
}

inline std::string string_or_null(const std::string& text) { return text.empty() ? "null" : string(text); }

inline std::string boolean(bool value) { return value ? "true" : "false"; }

inline std::string number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return "null";
  char text[32];
  std::snprintf(text, sizeof text, *value == std::floor(*value) ? "%.15g" : "%.6g", *value);
  return text;
}

/// Names, with values that are JSON already.
using Members = std::vector<std::pair<std::string, std::string>>;

inline std::string object(const Members& members) {
  std::string out;
  for (const auto& [name, value] : members) out += (out.empty() ? "" : ", ") + string(name) + ": " + value;
  return "{" + out + "}";
}

inline std::string array(const std::vector<std::string>& values) {
  std::string out;
  for (const std::string& value : values) out += (out.empty() ? "\n  " : ",\n  ") + value;
  return "[" + out + "\n]";
}

}  // namespace bench::json

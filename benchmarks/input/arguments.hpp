// The command line of cuload-bench.
#pragma once

#include <optional>

#include "csv.hpp"

namespace bench {

inline constexpr const char* usage = R"(usage: cuload-bench [options]
Times cuload's plans against the vendor's default choice, with checked results.

  --gemm FILE       GEMM rows: name,dtype,m,n,k,trans_b,epilogue
  --conv FILE       convolution rows: name,dtype,layout,n,c,h,w,k,r,stride,pad,groups,epilogue
                    With neither, both built-in workloads run.
  --only A[,B...]   only rows whose name contains one of these
  --rounds N        timed samples of each contender (default 24, or 600 with --host)
  --variants        then also time plans from the tuning store, constant weights and split f32
  --host            time calls on the host instead: planned runs and table calls against linked ones
  --list            print the rows as they were read; needs no GPU
  --verbose         print what each plan measured, on standard error
  --json            print JSON instead of a table

Exits 0 if every row was correct, 1 if one was not or there is no usable GPU, and 2 on bad usage or input.
)";

struct Arguments {
  std::optional<std::string> gemm, conv;
  std::vector<std::string> only;
  std::optional<int> rounds;
  bool host = false, variants = false, list = false, verbose = false, json = false, help = false;

  [[nodiscard]] bool selects(const std::string& name) const {
    return only.empty() || std::any_of(only.begin(), only.end(), [&](const std::string& part) {
             return csv::keyword(name).find(part) != std::string::npos;
           });
  }
};

inline int parse_rounds(const std::string& text) {
  const bool digits =
      !text.empty() && text.size() <= 4 && text.find_first_not_of("0123456789") == std::string::npos;
  const int rounds = digits ? std::stoi(text) : 0;
  if (rounds < 1) throw std::runtime_error("--rounds is '" + text + "', but must be from 1 to 9999");
  return rounds;
}

inline Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string option = word.substr(0, word.find('='));
    const auto value = [&] {
      if (option != word) return word.substr(option.size() + 1);
      if (++i == words.size()) throw std::runtime_error(option + " needs a value");
      return words[i];
    };
    if (option == "--gemm") {
      arguments.gemm = value();
    } else if (option == "--conv") {
      arguments.conv = value();
    } else if (option == "--rounds") {
      arguments.rounds = parse_rounds(csv::trimmed(value()));
    } else if (option == "--only") {
      for (const csv::Record& record : csv::split(value(), ','))
        for (const std::string& part : csv::keywords(record))
          if (!part.empty()) arguments.only.push_back(part);
      if (arguments.only.empty()) throw std::runtime_error("--only needs a part of a row's name");
    } else if (word == "--host") {
      arguments.host = true;
    } else if (word == "--variants") {
      arguments.variants = true;
    } else if (word == "--list") {
      arguments.list = true;
    } else if (word == "--verbose") {
      arguments.verbose = true;
    } else if (word == "--json") {
      arguments.json = true;
    } else if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else {
      throw std::runtime_error("unknown option '" + word + "': see --help");
    }
  }
  if (arguments.host && (arguments.gemm || arguments.conv || arguments.list || !arguments.only.empty()))
    throw std::runtime_error("--host times its own small problems, so takes no --gemm, --conv, --only or --list");
  if (arguments.host && arguments.variants) throw std::runtime_error("--host has no --variants");
  return arguments;
}

}  // namespace bench

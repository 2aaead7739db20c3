// The command line of cuload-bench.
#pragma once

#include <cstdlib>
#include <optional>

#include "csv.hpp"
#include "groups.hpp"

namespace bench {

inline constexpr const char* usage = R"(usage: cuload-bench [options]
Times cuload's plans against the vendor's default choice, with checked results.

  --gemm FILE       GEMM rows: name,dtype,m,n,k,trans_b,epilogue
  --conv FILE       convolution rows: name,dtype,layout,n,c,h,w,k,r,stride,pad,groups,epilogue
                    dtype is f16, bf16, tf32, f32 or, in a GEMM, f64. With neither file, both built-in
                    workloads run.
  --models          run the built-in layers of whole models instead
  --groups A[,B...] run those models in these forms, or in all:
                      default     as with --models: convolutions in f16 NHWC, transformers in f16 or bf16
                      nchw_f16, nchw_tf32, nchw_f32     the convolutional models in NCHW
                      gemm_f32    the transformers in f32
  --only A[,B...]   only rows whose name contains one of these
  --rounds N        timed samples of each contender (default 24, or 600 with --host)
  --candidates N    how many of the vendor's fused and of its bare candidates vie for vendor_best (default 8)
  --compiled        admit the cuDNN engines that compile for each shape, which takes seconds
  --jobs N          compile the plans' kernels in N threads first, which shortens a long run
  --budget SECONDS  the budget_seconds of the measured plans (default: cuload's own)
  --alone           time cuload without the vendor's baseline
  --by-rule         also time plans that measure nothing
  --without-cudnn   also time plans that are made with no cuDNN
  --variants        then also time plans from the tuning store, constant weights and split f32
  --host            time calls on the host instead: planned runs and table calls against linked ones
  --list            print the rows as they were read; needs no GPU
  --verbose         print what each plan measured, on standard error
  --json            print JSON instead of a table
  --output FILE     keep the JSON so far in this file, so that a run that is cut off still reports

Exits 0 if every row was correct, 1 if one was not or there is no usable GPU, and 2 on bad usage or input.
)";

struct Arguments {
  std::optional<std::string> gemm, conv, output;
  std::vector<std::string> only;
  std::vector<Group> groups;
  std::optional<int> rounds, candidates, jobs;
  std::optional<double> budget;
  bool models = false, compiled = false, alone = false, by_rule = false, without_cudnn = false;
  bool host = false, variants = false, list = false, verbose = false, json = false, help = false;

  [[nodiscard]] bool chooses_contenders() const {
    return candidates || compiled || alone || by_rule || without_cudnn || budget;
  }
  [[nodiscard]] bool selects(const std::string& name) const {
    return only.empty() || std::any_of(only.begin(), only.end(), [&](const std::string& part) {
             return csv::keyword(name).find(part) != std::string::npos;
           });
  }
};

inline int parse_count(const std::string& option, const std::string& text) {
  const bool digits =
      !text.empty() && text.size() <= 4 && text.find_first_not_of("0123456789") == std::string::npos;
  const int count = digits ? std::stoi(text) : 0;
  if (count < 1) throw std::runtime_error(option + " is '" + text + "', but must be from 1 to 9999");
  return count;
}

inline double parse_seconds(const std::string& option, const std::string& text) {
  std::string number = text;
  std::replace(number.begin(), number.end(), ',', '.');
  char* end = nullptr;
  const double seconds = std::strtod(number.c_str(), &end);
  if (number.empty() || number.find_first_not_of("0123456789.") != std::string::npos || *end || seconds > 3600)
    throw std::runtime_error(option + " is '" + text + "', but must be from 0 to 3600 seconds");
  return seconds;
}

/// The keywords of a list with commas, without the empty ones.
inline std::vector<std::string> parse_list(const std::string& text) {
  std::vector<std::string> parts;
  for (const csv::Record& record : csv::split(text, ','))
    for (const std::string& part : csv::keywords(record))
      if (!part.empty()) parts.push_back(part);
  return parts;
}

/// Null for a word that is no switch.
inline bool* switch_named(Arguments& arguments, const std::string& word) {
  const std::pair<const char*, bool*> switches[] = {{"--models", &arguments.models},
                                                    {"--compiled", &arguments.compiled},
                                                    {"--alone", &arguments.alone},
                                                    {"--by-rule", &arguments.by_rule},
                                                    {"--without-cudnn", &arguments.without_cudnn},
                                                    {"--host", &arguments.host},
                                                    {"--variants", &arguments.variants},
                                                    {"--list", &arguments.list},
                                                    {"--verbose", &arguments.verbose},
                                                    {"--json", &arguments.json},
                                                    {"--help", &arguments.help},
                                                    {"-h", &arguments.help}};
  for (const auto& [name, value] : switches)
    if (word == name) return value;
  return nullptr;
}

inline void refuse_conflicts(const Arguments& arguments) {
  if (arguments.host && (arguments.gemm || arguments.conv || arguments.list || !arguments.only.empty()))
    throw std::runtime_error("--host times its own small problems, so takes no --gemm, --conv, --only or --list");
  if (arguments.host && arguments.variants) throw std::runtime_error("--host has no --variants");
  if (arguments.host && (arguments.models || arguments.jobs || arguments.chooses_contenders()))
    throw std::runtime_error(
        "--host has no --models, --groups, --jobs, --budget, --candidates, --compiled, --alone, --by-rule or "
        "--without-cudnn");
  if (arguments.models && (arguments.gemm || arguments.conv))
    throw std::runtime_error(std::string(arguments.groups.empty() ? "--models" : "--groups") +
                             " has its own rows, so takes no --gemm or --conv");
  if (arguments.alone && (arguments.candidates || arguments.compiled))
    throw std::runtime_error("--alone has no baseline, so takes no --candidates or --compiled");
}

inline Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  std::vector<std::string> groups;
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
      arguments.rounds = parse_count(option, csv::trimmed(value()));
    } else if (option == "--candidates") {
      arguments.candidates = parse_count(option, csv::trimmed(value()));
    } else if (option == "--jobs") {
      arguments.jobs = parse_count(option, csv::trimmed(value()));
    } else if (option == "--output") {
      arguments.output = value();
    } else if (option == "--budget") {
      arguments.budget = parse_seconds(option, csv::trimmed(value()));
    } else if (option == "--groups") {
      for (const std::string& name : parse_list(value())) groups.push_back(name);
      if (groups.empty()) throw std::runtime_error("--groups needs a group's name, or all");
      arguments.groups = groups_named(groups);
      arguments.models = true;
    } else if (option == "--only") {
      for (const std::string& part : parse_list(value())) arguments.only.push_back(part);
      if (arguments.only.empty()) throw std::runtime_error("--only needs a part of a row's name");
    } else if (bool* const on = switch_named(arguments, word)) {
      *on = true;
    } else {
      throw std::runtime_error("unknown option '" + word + "': see --help");
    }
  }
  refuse_conflicts(arguments);
  return arguments;
}

}  // namespace bench

// The benchmark's reader of workloads and arguments.
#include "../../benchmarks/input/workload.hpp"

#include <doctest/doctest.h>

#include "../../benchmarks/input/arguments.hpp"
#include "../../benchmarks/input/file.hpp"
#include "../../benchmarks/json.hpp"
#include "../../benchmarks/models.hpp"
#include "../../benchmarks/statistics.hpp"
#include "support/files.hpp"
#include "support/skip.hpp"

namespace {

using namespace cuload::detail;

template <class Read>
std::string outcome(Read read, const std::string& bytes) {
  try {
    Strings lines;
    for (const auto& row : read(bytes)) lines.push_back(bench::line_of(row));
    return join(lines, " ");
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string unescaped(const std::string& text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i)
    if (text[i] != '\\') {
      bytes += text[i];
    } else if (text[++i] != 'x') {
      bytes += text[i] == 'n' ? '\n' : text[i] == 'r' ? '\r' : '\t';
    } else {
      bytes += static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16));
      i += 2;
    }
  return bytes;
}

Strings encodings_of(const std::string& bytes) {
  Strings forms = {bytes, "\xFF\xFE", "\xFE\xFF"};
  for (const char c : bytes) {
    if (static_cast<unsigned char>(c) > 127) return {bytes};
    forms[1] += {c, '\0'};
    forms[2] += {'\0', c};
  }
  return forms;
}

}  // namespace

TEST_CASE("a workload reads the same however it was saved, and a bad one names the line and the cause") {
  NEEDS_SOURCES();
  const std::string file = test::read_file(test::in_sources("tests/benchmarks/workload_cases.txt"));
  std::string expected;
  int cases = 0;
  for (const std::string& line : split(file, "\r\n")) {
    if (starts_with(line, "= ")) expected = line.substr(2);
    const bool gemm = starts_with(line, "gemm");
    if (!gemm && !starts_with(line, "conv")) continue;
    INFO(line);
    const char* header =
        gemm ? "name,dtype,m,n,k,trans_b,epilogue\n" : "name,dtype,layout,n,c,h,w,k,r,stride,pad,groups,epilogue\n";
    for (const std::string& bytes :
         encodings_of(unescaped(replace_all(std::string(trim(line.substr(4))), "{header}", header))))
      CHECK((gemm ? outcome(bench::read_gemm_rows, bytes) : outcome(bench::read_conv_rows, bytes)) == expected);
    ++cases;
  }
  CHECK(cases > 30);
}

TEST_CASE("a workload file may have 16 MiB and no more") {
  const test::TempDir dir;
  const std::string most(16 << 20, 'x');
  CHECK(bench::contents(test::write_file(dir / "most", most)).size() == most.size());
  CHECK_THROWS_WITH(bench::contents(test::write_file(dir / "over", most + "x")),
                    "larger than a workload may be, which is 16 MiB");
}

TEST_CASE("the benchmark's arguments select rows and refuse mistakes") {
  const bench::Arguments arguments = bench::parse_arguments({"--only", "BERT, tiny", "--rounds=3"});
  CHECK(arguments.selects("bert_qkv"));
  CHECK(!arguments.selects("odd_all"));
  CHECK(arguments.rounds.value_or(0) == 3);
  CHECK(!arguments.variants);
  CHECK(bench::parse_arguments({"--variants"}).variants);
  CHECK_THROWS_WITH(bench::parse_arguments({"--host", "--variants", "--json"}), "--host has no --variants");
  CHECK_THROWS_WITH(bench::parse_arguments({"--models", "--conv", "a"}),
                    "--models has its own rows, so takes no --gemm or --conv");
  CHECK_THROWS_WITH(bench::parse_arguments({"--candidates=0"}), "--candidates is '0', but must be from 1 to 9999");
  CHECK_THROWS_WITH(bench::parse_arguments({"--gemm"}), "--gemm needs a value");
  CHECK_THROWS_WITH(bench::parse_arguments({"--rounds", "0"}), "--rounds is '0', but must be from 1 to 9999");
}

TEST_CASE("a strided convolution counts only the pixels that it reads") {
  const bench::Extents sizes = bench::extents(bench::ConvRow{{}, true, 1, 4, 8, 8, 2, 1, 2, 0, 1});
  CHECK(sizes.moved() == 64 + 8 + 32);
  CHECK(sizes.flops() == 256);
}

TEST_CASE("every activation in cuload's table can be read, and both baselines have a formula for it") {
  NEEDS_SOURCES();
  const std::string pass = test::read_file(test::in_sources("benchmarks/kernels/epilogue.cuh"));
  const std::string script = test::read_file(test::in_sources("benchmarks/torch_baseline.py"));
  for (const auto& known : activation_rows) {
    INFO(known.name);
    CHECK(contains(pass, cat(" F ", known.name, "(F x)")));
    CHECK(contains(script, cat("\"", known.name, "\": lambda")));
    if (known.activation == cuload::Activation::none) continue;
    for (const char* addends : {"", "bias_", "residual_", "bias_residual_"}) {
      const std::string line = cat("a,f16,1,1,1,0,", addends, known.name);
      const bench::GemmRow row = bench::read_gemm_rows("name,dtype,m,n,k,trans_b,epilogue\n" + line).at(0);
      CHECK((row.activation == known.activation));
      CHECK(bench::line_of(row) == line);
    }
  }
}

TEST_CASE("an epilogue that is unknown, empty or out of order is refused") {
  for (const char* epilogue : {"elu", "", "_", "bias_none", "relu_bias", "residual_bias", "bias_bias", "relu_relu"})
    CHECK(
        contains(outcome(bench::read_gemm_rows, cat("name,dtype,m,n,k,trans_b,epilogue\na,f16,1,1,1,0,", epilogue)),
                 "but must be none, or any of bias, residual and an activation"));
}

TEST_CASE("a model's time is the sum over its layers, each as often as its name says") {
  const auto row = [](const char* name, double us) { return bench::RowResult{"conv", name, {{"cuload", {us}}}}; };
  std::vector<bench::RowResult> rows = {row("v1.5.0.x3", 2), row("b.0.x1", 7), row("v1.5.1.x10", 1), row("b.x2", 1),
                                        row("b.1.xl", 1)};
  rows[0].entries["vendor"].us = 1;
  const std::vector<bench::RowResult> models = bench::model_totals(rows);
  REQUIRE(models.size() == 2);
  CHECK(models[0].name == "v1.5");
  CHECK(models[0].entry("cuload").us.value_or(0) == 16);
  CHECK(!models[0].entry("vendor").us);
  CHECK(models[1].entry("cuload").us.value_or(0) == 7);
}

TEST_CASE("three contenders run in all six orders") {
  CHECK(bench::interleaved(3, 6) == std::vector<std::size_t>{0, 1, 2, 2, 1, 0, 1, 2, 0, 0, 2, 1, 2, 0, 1, 1, 0, 2});
  CHECK(bench::median({9, 1, 4, 2}) == 3);
}

TEST_CASE("the benchmarks' JSON is valid for any path") {
  CHECK(bench::json::string("a\"\\\n\x1B\xC2\x9B\xFF\xC3\xA9") == "\"a\\\"\\\\\\n\\u001b\\u009b\\ufffd\xC3\xA9\"");
}

// The benchmark's reader of workloads and arguments.
#include "../../benchmarks/input/workload.hpp"

#include <doctest/doctest.h>

#include "../../benchmarks/accuracy.hpp"
#include "../../benchmarks/input/arguments.hpp"
#include "../../benchmarks/statistics.hpp"

namespace {

const std::string header = "name,dtype,m,n,k,trans_b,epilogue\n";

template <class Read>
std::string outcome(Read read, const std::string& text) {
  try {
    std::string lines;
    for (const auto& row : read(text)) lines += bench::line_of(row) + "\n";
    return lines;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}
std::string gemm(const std::string& text) { return outcome(bench::read_gemm_rows, text); }
std::string conv(const std::string& row) {
  return outcome(bench::read_conv_rows, "name,dtype,layout,n,c,h,w,k,r,stride,pad,groups,epilogue\n" + row);
}

}  // namespace

TEST_CASE("a workload reads the same however it was saved") {
  const std::string clean = "Up,bf16,2,4096,8,1,bias_gelu\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : header + clean) utf16 += {c, '\0'};
  for (const std::string& text : std::vector<std::string>{
           header + clean, utf16,
           "\xEF\xBB\xBFname,dtype,m,n,k,trans_b,epilogue\r\nUp,bf16,2,4096,8,1,bias_gelu\r\n",
           "Shapes, by layer\n\nName;DType;M;N;K;Trans B;Epilogue;\n;;;\nUp; BF16 ;2,0;4.096;8;TRUE;Bias+GELU;",
           "epilogue\tk\tnote\tn\tm\ttrans_b\tdtype\tname\rbias_gelu\t8\t\"a\tb\"\t4096\t2\t1\tbf16\tUp",
           header + "# a comment\n\"Up\", \"bf16\",2.0,\"4,096\",8,1,bias_gelu\n" + header})
    CHECK(gemm(text) == clean);
  CHECK(gemm(header + "Up" + '\0' + clean.substr(2)) == clean);
  CHECK(conv("c,f16,NHWC,1,4,5,6,8,3,2,1,2,bias") == "c,f16,nhwc,1,4,5,6,8,3,2,1,2,bias\n");
}

TEST_CASE("a bad workload names the line and the cause") {
  CHECK(gemm("") == "no header row: expected the columns name,dtype,m,n,k,trans_b,epilogue");
  CHECK(gemm("name,m,n\n") == "line 1: the header lacks the column 'dtype' of name,dtype,m,n,k,trans_b,epilogue");
  CHECK(gemm(header + "\na,f8,1,1,1,0,none") == "line 3: dtype is 'f8', but must be one of f16, bf16, f32, f64");
  CHECK(gemm(header + "a,f16,1.5,1,1,0,none") ==
        "line 2: m is '1.5', but must be a whole number from 1 to 2147483647");
  CHECK(gemm(header + "a,f16,1,1") == "line 2: k is empty, but must be a whole number from 1 to 2147483647");
  CHECK(gemm(header + "a,f16,1,4,096,1,0,none") == "line 2: 8 fields, but the header has 7");
  CHECK(gemm(header + "a,f16,1.000,1,1,0,none").find("thousands or decimals") != std::string::npos);
  CHECK(gemm(header + "a,f16,2000000,2000000,1,0,none") == "line 2: a tensor has more than 2^40 elements");
  CHECK(conv("c,f16,nhwc,1,4,5,5,8,3,1,1,3,none") ==
        "line 2: groups is '3', but must be a divisor of both c and k");
  CHECK(conv("c,f16,nhwc,1,4,5,5,8,9,1,1,1,none") ==
        "line 2: r is '9', but must be no larger than the padded image");
}

TEST_CASE("the benchmark's arguments select rows and refuse mistakes") {
  const bench::Arguments arguments = bench::parse_arguments({"--only", "BERT, tiny", "--rounds=3"});
  CHECK(arguments.selects("bert_qkv"));
  CHECK(!arguments.selects("odd_all"));
  CHECK(arguments.rounds.value_or(0) == 3);
  CHECK(!arguments.variants);
  CHECK(bench::parse_arguments({"--variants"}).variants);
  CHECK_THROWS_WITH(bench::parse_arguments({"--host", "--variants", "--json"}), "--host has no --variants");
  CHECK_THROWS_WITH(bench::parse_arguments({"--gemm"}), "--gemm needs a value");
  CHECK_THROWS_WITH(bench::parse_arguments({"--rounds", "0"}), "--rounds is '0', but must be from 1 to 9999");
}

TEST_CASE("a strided convolution counts only the pixels that it reads") {
  const bench::Extents sizes = bench::extents(bench::ConvRow{{}, true, 1, 4, 8, 8, 2, 1, 2, 0, 1});
  CHECK(sizes.moved() == 64 + 8 + 32);
  CHECK(sizes.flops() == 256);
}

TEST_CASE("the relative error follows the layout of b and the epilogue") {
  const float a[] = {1, 2}, b[] = {1, 0, 1, 2}, bias[] = {2, -9};
  const bench::Operands host = {a, b, nullptr, bias};
  const float plain[] = {3, 4}, off[] = {3, 5}, transposed[] = {1, 5}, fused[] = {5, 0};
  CHECK(bench::relative_error({{}, 1, 2, 2, false}, host, plain, 512) == 0);
  CHECK(bench::relative_error({{}, 1, 2, 2, false}, host, off, 512) == doctest::Approx(0.2));
  CHECK(bench::relative_error({{}, 1, 2, 2, true}, host, transposed, 512) == 0);
  const bench::Row epilogue = {"", bench::Dtype::f32, true, bench::Activation::relu};
  CHECK(bench::relative_error({epilogue, 1, 2, 2, false}, host, fused, 512) == 0);
}

TEST_CASE("three contenders run in all six orders") {
  CHECK(bench::interleaved(3, 6) == std::vector<std::size_t>{0, 1, 2, 2, 1, 0, 1, 2, 0, 0, 2, 1, 2, 0, 1, 1, 0, 2});
  CHECK(bench::median({9, 1, 4, 2}) == 3);
}

// Launches the baseline's separate epilogue.
#include "epilogue.hpp"

#include <cuload/base/text.hpp>

#include "kernel_sources.hpp"

namespace bench::baseline {
namespace {

std::int64_t vector_size(const Row& row) { return static_cast<std::int64_t>(16 / size_of(row.dtype)); }

std::string pass_name(const Row& row, const OutputShape& output) {
  const auto flag = [](bool value) { return value ? ", true" : ", false"; };
  return cuload::detail::cat("bench::epilogue<", cuda_type(row.dtype), ", ", cuda_math_type(row.dtype),
                             output.elements < std::int64_t{1} << 31 ? ", unsigned" : ", long long", flag(row.bias),
                             flag(row.residual), flag(output.plane == 1 && output.channels % vector_size(row) == 0),
                             ">");
}

std::vector<std::string> pass_flags(const Row& row) {
  std::vector<std::string> flags = {"-DACTIVATION=" + name_of(row.activation),
                                    cuload::detail::cat("-DSLOPE=", leaky_slope)};
  if (size_of(row.dtype) == 2) flags.emplace_back("--use_fast_math");
  return flags;
}

void compile_pass(cuload::Context& context, const Row& row, const OutputShape& output) {
  if (row.has_epilogue())
    static_cast<void>(cuload::Kernel::compile(context, epilogue_source, pass_name(row, output), {pass_flags(row)}));
}

}  // namespace

void precompile(cuload::Context& context, const GemmRow& row) { compile_pass(context, row, output_of(row)); }
void precompile(cuload::Context& context, const ConvRow& row) { compile_pass(context, row, output_of(row)); }

std::vector<Runner> with_epilogue(Gpu& gpu, std::vector<Runner> products, const Row& row,
                                  const OutputShape& output) {
  constexpr std::int64_t threads = 256;
  const std::int64_t count = output.elements, vector = vector_size(row);
  const cuload::Kernel kernel = gpu.kernel(epilogue_source, pass_name(row, output), pass_flags(row));
  for (Runner& runner : products) {
    runner.description += ", then a separate epilogue";
    runner.call = [=, product = runner.call](const Operands& on) {
      product({on.input, on.weights, on.output});
      kernel
          .launch({{(count - 1) / (vector * threads) + 1}, {threads}}, on.output, on.bias, on.residual, count,
                  static_cast<int>(output.channels), static_cast<int>(output.plane))
          .value();
    };
  }
  return products;
}

}  // namespace bench::baseline

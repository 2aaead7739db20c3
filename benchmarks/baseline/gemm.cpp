// The GEMM baseline: the choices of cuBLASLt's heuristics.
#include <optional>

#include "epilogue.hpp"
#include "vendor.hpp"

namespace bench::baseline {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;

cublasLtHandle_t lt() {
  static cublasLtHandle_t handle = nullptr;
  if (!handle) check(cublasLtCreate(&handle), "cublasLtCreate");
  return handle;
}

Owned<cublasLtMatrixLayout_t> matrix(Dtype dtype, std::int64_t rows, std::int64_t columns) {
  constexpr cudaDataType_t types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUDA_R_64F};
  cublasLtMatrixLayout_t layout = nullptr;
  check(cublasLtMatrixLayoutCreate(&layout, types[static_cast<std::size_t>(dtype)],
                                   static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(columns), rows),
        "cublasLtMatrixLayoutCreate");
  return {layout, cublasLtMatrixLayoutDestroy};
}

cublasComputeType_t compute_type(Dtype dtype) {
  return dtype == Dtype::f64    ? CUBLAS_COMPUTE_64F
         : dtype == Dtype::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                : CUBLAS_COMPUTE_32F;
}

/// Unset where cuBLASLt lacks the activation. Its GELU is the tanh form.
std::optional<cublasLtEpilogue_t> epilogue(const Row& row) {
  if (row.activation == Activation::relu) return row.bias ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_RELU;
  if (row.activation == Activation::gelu) return row.bias ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_GELU;
  if (row.activation == Activation::none) return row.bias ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT;
  return std::nullopt;
}

/// cuBLASLt is column-major, so this computes the transpose: weights times input. A residual is its matrix C.
class Matmul {
 public:
  Matmul(const GemmRow& row, cublasLtEpilogue_t fused, cudaStream_t stream, const void* bias)
      : stream_(stream),
        double_(row.dtype == Dtype::f64),
        narrow_output_(size_of(row.dtype) < sizeof(float)),
        weights_(row.trans_b ? matrix(row.dtype, row.k, row.n) : matrix(row.dtype, row.n, row.k)),
        input_(matrix(row.dtype, row.k, row.m)),
        output_(matrix(row.dtype, row.n, row.m)) {
    cublasLtMatmulDesc_t operation = nullptr;
    check(cublasLtMatmulDescCreate(&operation, compute_type(row.dtype), double_ ? CUDA_R_64F : CUDA_R_32F),
          "cublasLtMatmulDescCreate");
    operation_.reset(operation, cublasLtMatmulDescDestroy);
    set(CUBLASLT_MATMUL_DESC_TRANSA, row.trans_b ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, fused);
    use_bias(bias);
  }

  void run(const cublasLtMatmulAlgo_t& algorithm, const Operands& operands) {
    static constexpr float floats[] = {1, 0};
    static constexpr double doubles[] = {1, 0};
    const auto scalar = [&](int i) { return double_ ? static_cast<const void*>(doubles + i) : floats + i; };
    use_bias(operands.bias);
    check(cublasLtMatmul(handle_, operation_.get(), scalar(0), operands.weights, weights_.get(), operands.input,
                         input_.get(), scalar(operands.residual ? 0 : 1),
                         operands.residual ? operands.residual : operands.output, output_.get(), operands.output,
                         output_.get(), &algorithm, workspace_.get(), workspace_bytes, stream_),
          "cublasLtMatmul");
  }

  [[nodiscard]] std::vector<cublasLtMatmulHeuristicResult_t> choices(std::size_t most) const {
    cublasLtMatmulPreference_t preference = nullptr;
    check(cublasLtMatmulPreferenceCreate(&preference), "cublasLtMatmulPreferenceCreate");
    const Owned<cublasLtMatmulPreference_t> owner(preference, cublasLtMatmulPreferenceDestroy);
    const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
      check(cublasLtMatmulPreferenceSetAttribute(preference, attribute, &value, sizeof value),
            "cublasLtMatmulPreferenceSetAttribute");
    };
    prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{workspace_bytes});
    // The other schemes add partial sums in the output's type.
    if (narrow_output_)
      prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    std::vector<cublasLtMatmulHeuristicResult_t> results(most);
    int found = 0;
    const cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(handle_, operation_.get(), weights_.get(), input_.get(), output_.get(),
                                       output_.get(), preference, static_cast<int>(most), results.data(), &found);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return {};
    check(status, "cublasLtMatmulAlgoGetHeuristic");
    results.resize(static_cast<std::size_t>(found));
    return results;
  }

 private:
  template <class T>
  void set(cublasLtMatmulDescAttributes_t attribute, const T& value) {
    check(cublasLtMatmulDescSetAttribute(operation_.get(), attribute, &value, sizeof value),
          "cublasLtMatmulDescSetAttribute");
  }

  void use_bias(const void* bias) {
    if (bias != bias_) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    bias_ = bias;
  }

  cublasLtHandle_t handle_ = lt();
  cudaStream_t stream_;
  bool double_, narrow_output_;
  Owned<cublasLtMatrixLayout_t> weights_, input_, output_;
  Owned<cublasLtMatmulDesc_t> operation_;
  Owned<void*> workspace_ = workspace(workspace_bytes);
  const void* bias_ = nullptr;
};

}  // namespace

std::vector<Runner> candidates(Gpu& gpu, const GemmRow& row, const Operands& trial, const Search& search) {
  std::string last_failure = "it offers no algorithm";
  const auto algorithms = [&](const GemmRow& part) {
    std::vector<Runner> runners;
    const auto fused = epilogue(part);
    if (!fused) return runners;
    const Operands operands = part.has_epilogue() ? trial : Operands{trial.input, trial.weights, trial.output};
    const auto matmul = std::make_shared<Matmul>(part, *fused, gpu.context.stream(), operands.bias);
    for (const cublasLtMatmulHeuristicResult_t& choice : matmul->choices(search.candidates)) {
      try {
        matmul->run(choice.algo, operands);
        gpu.context.synchronize().value();
        runners.push_back({[matmul, choice](const Operands& on) { matmul->run(choice.algo, on); },
                           "cuBLASLt's choice " + std::to_string(runners.size())});
      } catch (const std::runtime_error& error) {
        last_failure = error.what();
        cudaGetLastError();
      }
    }
    return runners;
  };
  std::vector<Runner> runners = fused_then_separate(gpu, row, search, algorithms);
  if (runners.empty()) throw std::runtime_error("cuBLASLt does not run this product: " + last_failure);
  return runners;
}

}  // namespace bench::baseline

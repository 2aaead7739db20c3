// The GEMM baseline: cuBLASLt's first heuristic choice, with the epilogue fused.
#include "baseline.hpp"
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
  constexpr cudaDataType_t types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F};
  cublasLtMatrixLayout_t layout = nullptr;
  check(cublasLtMatrixLayoutCreate(&layout, types[static_cast<std::size_t>(dtype)],
                                   static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(columns), rows),
        "cublasLtMatrixLayoutCreate");
  return {layout, cublasLtMatrixLayoutDestroy};
}

cublasLtEpilogue_t epilogue(const Row& row) {
  if (row.activation == Activation::relu) return row.bias ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_RELU;
  if (row.activation == Activation::gelu) return row.bias ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_GELU;
  return row.bias ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT;
}

/// cuBLASLt is column-major, so this computes the transpose: weights times input.
class Matmul {
 public:
  Matmul(const GemmRow& row, cudaStream_t stream, const void* bias)
      : stream_(stream),
        double_(row.dtype == Dtype::f64),
        weights_(row.trans_b ? matrix(row.dtype, row.k, row.n) : matrix(row.dtype, row.n, row.k)),
        input_(matrix(row.dtype, row.k, row.m)),
        output_(matrix(row.dtype, row.n, row.m)) {
    cublasLtMatmulDesc_t operation = nullptr;
    check(cublasLtMatmulDescCreate(&operation, double_ ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                                   double_ ? CUDA_R_64F : CUDA_R_32F),
          "cublasLtMatmulDescCreate");
    operation_.reset(operation, cublasLtMatmulDescDestroy);
    set(CUBLASLT_MATMUL_DESC_TRANSA, row.trans_b ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue(row));
    use_bias(bias);
    choose(size_of(row.dtype) < sizeof(float));
  }

  void operator()(const Operands& operands) {
    static constexpr float floats[] = {1, 0};
    static constexpr double doubles[] = {1, 0};
    const auto scalar = [&](int i) { return double_ ? static_cast<const void*>(doubles + i) : floats + i; };
    use_bias(operands.bias);
    check(cublasLtMatmul(handle_, operation_.get(), scalar(0), operands.weights, weights_.get(), operands.input,
                         input_.get(), scalar(1), operands.output, output_.get(), operands.output, output_.get(),
                         &choice_.algo, workspace_.get(), workspace_bytes, stream_),
          "cublasLtMatmul");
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

  void choose(bool narrow_output) {
    cublasLtMatmulPreference_t preference = nullptr;
    check(cublasLtMatmulPreferenceCreate(&preference), "cublasLtMatmulPreferenceCreate");
    const Owned<cublasLtMatmulPreference_t> owner(preference, cublasLtMatmulPreferenceDestroy);
    const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
      check(cublasLtMatmulPreferenceSetAttribute(preference, attribute, &value, sizeof value),
            "cublasLtMatmulPreferenceSetAttribute");
    };
    prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{workspace_bytes});
    // The other schemes add partial sums in the output's type.
    if (narrow_output)
      prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    int found = 0;
    check(cublasLtMatmulAlgoGetHeuristic(handle_, operation_.get(), weights_.get(), input_.get(), output_.get(),
                                         output_.get(), preference, 1, &choice_, &found),
          "cublasLtMatmulAlgoGetHeuristic");
    if (found == 0) throw std::runtime_error("cuBLASLt offers no algorithm");
  }

  cublasLtHandle_t handle_ = lt();
  cudaStream_t stream_;
  bool double_;
  Owned<cublasLtMatrixLayout_t> weights_, input_, output_;
  Owned<cublasLtMatmulDesc_t> operation_;
  Owned<void*> workspace_ = allocate(workspace_bytes);
  cublasLtMatmulHeuristicResult_t choice_ = {};
  const void* bias_ = nullptr;
};

}  // namespace

Runner prepare(const GemmRow& row, CUstream_st* stream, const Operands& trial) {
  Runner runner{Matmul(row, stream, trial.bias), "cuBLASLt's first choice"};
  runner.call(trial);
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  return runner;
}

}  // namespace bench::baseline

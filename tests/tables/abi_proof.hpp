// Proves, by compiling, that the portable tables agree with the vendor's headers. It holds from CUDA 11.8 and
// cuDNN 8.9 on, and can be compiled alone, as C++ or CUDA: c++ -std=c++17 -fsyntax-only -x c++ -Iinclude -isystem
// ... abi_proof.hpp
#ifndef CULOAD_TESTS_ABI_PROOF_HPP  // `#pragma once` warns in a main file
#define CULOAD_TESTS_ABI_PROOF_HPP

// clang-format off
#ifdef ABI_PROOF_CULOAD_FIRST
#include "internal_tables.hpp"
#endif
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cudnn.h>
#include <nvrtc.h>
#include "internal_tables.hpp"
// clang-format on

#include "abi_check.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace abi_check {

namespace rt = cuload::cudart;
namespace blas = cuload::cublas;
namespace lt = cuload::cublaslt;
namespace dnn = cuload::cudnn;
namespace driver = cuload::detail::driver;
namespace rtc = cuload::detail::nvrtc;

// These macros take types and member names, and compare whatever sizes those have.
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression,misc-redundant-expression)
#define ABI_TWIN(ours, theirs)                                                      \
  template <>                                                                       \
  struct Twin<ours> {                                                               \
    using Type = theirs;                                                            \
  };                                                                                \
  static_assert(sizeof(ours) == sizeof(theirs) && alignof(ours) == alignof(theirs), \
                #ours " is not laid out as " #theirs)
#define ABI_FIELD(ours, field, theirs)                                                  \
  static_assert(offsetof(ours, field) == offsetof(Theirs<ours>, theirs) &&              \
                    sizeof(ours::field) == sizeof(std::declval<Theirs<ours>>().theirs), \
                #ours "::" #field)

ABI_TWIN(rt::Status, cudaError_t);
ABI_TWIN(rt::DataType, cudaDataType_t);
ABI_TWIN(rt::Property, libraryPropertyType);
ABI_TWIN(rt::MemcpyKind, cudaMemcpyKind);
ABI_TWIN(rt::DeviceAttr, cudaDeviceAttr);
ABI_TWIN(rt::CaptureMode, cudaStreamCaptureMode);
ABI_TWIN(rt::CaptureStatus, cudaStreamCaptureStatus);
ABI_TWIN(rt::MemPoolAttr, cudaMemPoolAttr);
ABI_TWIN(rt::MemPoolProps, cudaMemPoolProps);
ABI_FIELD(rt::MemPoolProps, allocation_type, allocType);
ABI_FIELD(rt::MemPoolProps, handle_types, handleTypes);
ABI_FIELD(rt::MemPoolProps, location_type, location.type);
ABI_FIELD(rt::MemPoolProps, location_id, location.id);
ABI_FIELD(rt::MemPoolProps, win32_security_attributes, win32SecurityAttributes);
static_assert(rt::MemPoolProps().allocation_type == cudaMemAllocationTypePinned);
static_assert(rt::MemPoolProps().location_type == cudaMemLocationTypeDevice);

ABI_TWIN(cuload::Half, __half);
ABI_TWIN(blas::Status, cublasStatus_t);
ABI_TWIN(blas::Operation, cublasOperation_t);
ABI_TWIN(blas::PointerMode, cublasPointerMode_t);
ABI_TWIN(blas::Math, cublasMath_t);
ABI_TWIN(blas::ComputeType, cublasComputeType_t);
ABI_TWIN(blas::GemmAlgo, cublasGemmAlgo_t);
ABI_TWIN(blas::Complex, cuComplex);
ABI_FIELD(blas::Complex, imaginary, y);
ABI_TWIN(blas::DoubleComplex, cuDoubleComplex);
ABI_FIELD(blas::DoubleComplex, imaginary, y);

ABI_TWIN(lt::MatrixLayout, cublasLtMatrixLayout_t);
ABI_TWIN(lt::MatmulDesc, cublasLtMatmulDesc_t);
ABI_TWIN(lt::Preference, cublasLtMatmulPreference_t);
ABI_TWIN(lt::LayoutAttr, cublasLtMatrixLayoutAttribute_t);
ABI_TWIN(lt::Order, cublasLtOrder_t);
ABI_TWIN(lt::DescAttr, cublasLtMatmulDescAttributes_t);
ABI_TWIN(lt::Epilogue, cublasLtEpilogue_t);
ABI_TWIN(lt::PreferenceAttr, cublasLtMatmulPreferenceAttributes_t);
ABI_TWIN(lt::ReductionScheme, cublasLtReductionScheme_t);
ABI_TWIN(lt::AlgoConfigAttr, cublasLtMatmulAlgoConfigAttributes_t);
ABI_TWIN(lt::Algo, cublasLtMatmulAlgo_t);
ABI_TWIN(lt::HeuristicResult, cublasLtMatmulHeuristicResult_t);
ABI_FIELD(lt::HeuristicResult, algo, algo);
ABI_FIELD(lt::HeuristicResult, workspace_size, workspaceSize);
ABI_FIELD(lt::HeuristicResult, state, state);
ABI_FIELD(lt::HeuristicResult, waves_count, wavesCount);

ABI_TWIN(dnn::Status, cudnnStatus_t);
ABI_TWIN(dnn::DataType, cudnnDataType_t);
ABI_TWIN(dnn::TensorFormat, cudnnTensorFormat_t);
ABI_TWIN(dnn::ConvolutionMode, cudnnConvolutionMode_t);
ABI_TWIN(dnn::MathType, cudnnMathType_t);
ABI_TWIN(dnn::ForwardAlgo, cudnnConvolutionFwdAlgo_t);
ABI_TWIN(dnn::BackwardDataAlgo, cudnnConvolutionBwdDataAlgo_t);
ABI_TWIN(dnn::BackwardFilterAlgo, cudnnConvolutionBwdFilterAlgo_t);
ABI_TWIN(dnn::ActivationMode, cudnnActivationMode_t);
ABI_TWIN(dnn::NanPropagation, cudnnNanPropagation_t);
ABI_TWIN(dnn::PoolingMode, cudnnPoolingMode_t);
ABI_TWIN(dnn::SoftmaxAlgorithm, cudnnSoftmaxAlgorithm_t);
ABI_TWIN(dnn::SoftmaxMode, cudnnSoftmaxMode_t);
ABI_TWIN(dnn::BackendType, cudnnBackendDescriptorType_t);
ABI_TWIN(dnn::AttributeType, cudnnBackendAttributeType_t);
ABI_TWIN(dnn::Attribute, cudnnBackendAttributeName_t);
ABI_TWIN(dnn::PointwiseMode, cudnnPointwiseMode_t);
ABI_TWIN(dnn::HeurMode, cudnnBackendHeurMode_t);
ABI_TWIN(dnn::NumericalNote, cudnnBackendNumericalNote_t);
ABI_TWIN(dnn::BehaviorNote, cudnnBackendBehaviorNote_t);

ABI_TWIN(driver::Status, CUresult);
ABI_TWIN(driver::FunctionAttr, CUfunction_attribute);
ABI_TWIN(driver::LaunchAttribute, CUlaunchAttribute);
ABI_FIELD(driver::LaunchAttribute, value, value);
ABI_TWIN(driver::LaunchConfig, CUlaunchConfig);
static_assert(offsetof(driver::LaunchConfig, block) == offsetof(CUlaunchConfig, blockDimX));
ABI_FIELD(driver::LaunchConfig, shared_bytes, sharedMemBytes);
ABI_FIELD(driver::LaunchConfig, stream, hStream);
ABI_FIELD(driver::LaunchConfig, attributes, attrs);
ABI_FIELD(driver::LaunchConfig, attribute_count, numAttrs);
#if CUDA_VERSION >= 12000
ABI_TWIN(driver::TensorMapType, CUtensorMapDataType);
ABI_TWIN(driver::TensorMapInterleave, CUtensorMapInterleave);
ABI_TWIN(driver::TensorMapSwizzle, CUtensorMapSwizzle);
ABI_TWIN(driver::TensorMapPromotion, CUtensorMapL2promotion);
ABI_TWIN(driver::TensorMapFill, CUtensorMapFloatOOBfill);
// CUDA 12 aligns it to 64 bytes and CUDA 13 to 128. Ours must satisfy both.
template <>
struct Twin<driver::TensorMap> {
  using Type = CUtensorMap;
};
static_assert(sizeof(driver::TensorMap) == sizeof(CUtensorMap) &&
              alignof(driver::TensorMap) % alignof(CUtensorMap) == 0);
#endif
ABI_TWIN(rtc::Status, nvrtcResult);

// One struct of ours serves three of cuDNN's, so its twin depends on the function.
template <class Perf>
constexpr bool is_algo_perf() {
  using Ours = dnn::AlgoPerf;
  return sizeof(Perf) == sizeof(Ours) && alignof(Perf) == alignof(Ours) &&
         offsetof(Perf, algo) == offsetof(Ours, algo) && offsetof(Perf, status) == offsetof(Ours, status) &&
         offsetof(Perf, time) == offsetof(Ours, time) && offsetof(Perf, memory) == offsetof(Ours, memory) &&
         offsetof(Perf, determinism) == offsetof(Ours, determinism) &&
         offsetof(Perf, mathType) == offsetof(Ours, math_type);
}
static_assert(is_algo_perf<cudnnConvolutionFwdAlgoPerf_t>() && is_algo_perf<cudnnConvolutionBwdDataAlgoPerf_t>() &&
              is_algo_perf<cudnnConvolutionBwdFilterAlgoPerf_t>());

#define CULOAD_CONSTANT(type, name, value, vendor_name)                                                      \
  static_assert(name == vendor_name, #name " is not " #vendor_name);                                         \
  static_assert(std::is_integral_v<type> || std::is_same_v<const Theirs<type>, const decltype(vendor_name)>, \
                #name " is of another enum");

#define CULOAD_SYMBOL(since, result, name, parameters)                                   \
  static_assert(decltype(Signature<result parameters, Dialect>::accepts(name))::value && \
                    Signature<result parameters, Dialect>::castless,                     \
                #name);

// The headers declare a _ptds or _ptsz twin only under per-thread default streams, by renaming the plain function
// to it. That mode proves the twins; here they are given the plain function's declaration.
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMallocAsync_ptsz cudaMallocAsync
#define cudaMallocFromPoolAsync_ptsz cudaMallocFromPoolAsync
#define cudaFreeAsync_ptsz cudaFreeAsync
#define cudaMemcpy_ptds cudaMemcpy
#define cudaMemcpyAsync_ptsz cudaMemcpyAsync
#define cudaMemcpy2D_ptds cudaMemcpy2D
#define cudaMemcpy2DAsync_ptsz cudaMemcpy2DAsync
#define cudaMemset_ptds cudaMemset
#define cudaMemsetAsync_ptsz cudaMemsetAsync
#define cudaMemset2DAsync_ptsz cudaMemset2DAsync
#define cudaStreamQuery_ptsz cudaStreamQuery
#define cudaStreamSynchronize_ptsz cudaStreamSynchronize
#define cudaStreamWaitEvent_ptsz cudaStreamWaitEvent
#define cudaLaunchHostFunc_ptsz cudaLaunchHostFunc
#define cudaEventRecord_ptsz cudaEventRecord
#define cudaStreamBeginCapture_ptsz cudaStreamBeginCapture
#define cudaStreamEndCapture_ptsz cudaStreamEndCapture
#define cudaStreamIsCapturing_ptsz cudaStreamIsCapturing
#define cudaGraphUpload_ptsz cudaGraphUpload
#define cudaGraphLaunch_ptsz cudaGraphLaunch
#endif

using cuload::Half;
using cuload::Stream;
using cuload::detail::Ptr;
namespace cudart = cuload::cudart;
namespace cublas = cuload::cublas;
using Dialect = Twins<>;

namespace cudart_proof {
using namespace rt;
#include <cuload/load/tables/cudart_constants.inc>
#include <cuload/load/tables/cudart_symbols.inc>
}  // namespace cudart_proof

namespace cublas_proof {
using namespace blas;
#include <cuload/load/tables/cublas_constants.inc>
#include <cuload/load/tables/cublas_symbols.inc>
}  // namespace cublas_proof

namespace cublaslt_proof {
using namespace lt;
#include <cuload/load/tables/cublaslt_constants.inc>
#include <cuload/load/tables/cublaslt_symbols.inc>
}  // namespace cublaslt_proof

namespace cudnn_proof {
using namespace dnn;
using Dialect =
    Twins<Pair<AlgoPerf, cudnnConvolutionFwdAlgoPerf_t>, Pair<AlgoPerf, cudnnConvolutionBwdDataAlgoPerf_t>,
          Pair<AlgoPerf, cudnnConvolutionBwdFilterAlgoPerf_t>>;
#if CUDNN_MAJOR < 9
void cudnnGetLastErrorString(char*, size_t);  // new in 9
#endif
#include <cuload/load/tables/cudnn_constants.inc>
#include <cuload/load/tables/cudnn_symbols.inc>
}  // namespace cudnn_proof

namespace driver_proof {
using namespace driver;
// The driver has enums of its own, numbered as cudart's.
using Dialect = Twins<Pair<DeviceAttr, CUdevice_attribute>, Pair<rt::CaptureMode, CUstreamCaptureMode>,
                      Pair<rt::CaptureStatus, CUstreamCaptureStatus>>;
static_assert(rt::dev_attr_multi_processor_count == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(rt::dev_attr_l2_cache_size == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
static_assert(rt::dev_attr_compute_capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(rt::dev_attr_compute_capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(rt::dev_attr_max_shared_memory_per_block_optin ==
              CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
static_assert(rt::stream_capture_mode_thread_local == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
static_assert(rt::stream_capture_mode_relaxed == CU_STREAM_CAPTURE_MODE_RELAXED);
static_assert(rt::stream_capture_status_none == CU_STREAM_CAPTURE_STATUS_NONE);
#if CUDART_VERSION < 12000
CUresult cuCtxGetId(CUcontext, unsigned long long*);  // new in 12.0
#endif
#if CUDA_VERSION < 11080
CUresult cuOccupancyMaxPotentialClusterSize(int*, CUfunction, const LaunchConfig*);  // new in 11.8
#endif
#if CUDA_VERSION < 12040
CUresult cuFuncGetParamInfo(CUfunction, size_t, size_t*, size_t*);  // new in 12.4
#endif
// Tensor maps are new in 12.0. Older headers have nothing to hold them against, so here they stand for
// themselves.
#if CUDA_VERSION < 12000
CUresult cuTensorMapEncodeTiled(TensorMap*, TensorMapType, cuuint32_t, void*, const cuuint64_t*, const cuuint64_t*,
                                const cuuint32_t*, const cuuint32_t*, TensorMapInterleave, TensorMapSwizzle,
                                TensorMapPromotion, TensorMapFill);
constexpr auto CU_TENSOR_MAP_DATA_TYPE_UINT16 = tensor_map_uint16;
constexpr auto CU_TENSOR_MAP_DATA_TYPE_TFLOAT32 = tensor_map_tf32;
constexpr auto CU_TENSOR_MAP_INTERLEAVE_NONE = tensor_map_interleave_none;
constexpr auto CU_TENSOR_MAP_SWIZZLE_NONE = tensor_map_swizzle_none;
constexpr auto CU_TENSOR_MAP_SWIZZLE_32B = tensor_map_swizzle_32;
constexpr auto CU_TENSOR_MAP_SWIZZLE_64B = tensor_map_swizzle_64;
constexpr auto CU_TENSOR_MAP_SWIZZLE_128B = tensor_map_swizzle_128;
constexpr auto CU_TENSOR_MAP_L2_PROMOTION_L2_128B = tensor_map_l2_promotion_128;
constexpr auto CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE = tensor_map_fill_zeros;
#endif
// The table holds the plain exports, which this mode's header does not declare.
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuload/load/tables/driver_constants.inc>
#include <cuload/load/tables/driver_symbols.inc>
#endif
}  // namespace driver_proof

namespace nvrtc_proof {
using namespace rtc;
#if CUDART_VERSION < 12080
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram, int (*)(void*, void*), void*);  // new in 12.8
#endif
#include <cuload/load/tables/nvrtc_symbols.inc>
}  // namespace nvrtc_proof

// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression,misc-redundant-expression)
#undef CULOAD_SYMBOL
#undef CULOAD_CONSTANT
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#undef cudaMallocAsync_ptsz
#undef cudaMallocFromPoolAsync_ptsz
#undef cudaFreeAsync_ptsz
#undef cudaMemcpy_ptds
#undef cudaMemcpyAsync_ptsz
#undef cudaMemcpy2D_ptds
#undef cudaMemcpy2DAsync_ptsz
#undef cudaMemset_ptds
#undef cudaMemsetAsync_ptsz
#undef cudaMemset2DAsync_ptsz
#undef cudaStreamQuery_ptsz
#undef cudaStreamSynchronize_ptsz
#undef cudaStreamWaitEvent_ptsz
#undef cudaLaunchHostFunc_ptsz
#undef cudaEventRecord_ptsz
#undef cudaStreamBeginCapture_ptsz
#undef cudaStreamEndCapture_ptsz
#undef cudaStreamIsCapturing_ptsz
#undef cudaGraphUpload_ptsz
#undef cudaGraphLaunch_ptsz
#endif

// The proof can fail: a wrong result, parameter, count, enum, constness or handle is rejected.
template <class Ours>
constexpr bool is_memset = decltype(Signature<Ours, Dialect>::accepts(cudaMemsetAsync))::value;
static_assert(is_memset<rt::Status(void*, int, size_t, Stream)>);
static_assert(!is_memset<blas::Status(void*, int, size_t, Stream)>);
static_assert(!is_memset<rt::Status(void*, int, int, Stream)>);
static_assert(!is_memset<rt::Status(void*, int, size_t)>);
static_assert(!is_memset<rt::Status(void*, rt::MemcpyKind, size_t, Stream)>);
static_assert(!is_memset<rt::Status(const void*, int, size_t, Stream)>);
static_assert(!is_memset<rt::Status(void*, int, size_t, rt::Event)>);

// Vendor code moves to a table unchanged, macros included.
inline bool vendor_spelling(const rt::Table& runtime, const blas::Table& table, const lt::Table& light,
                            cublasHandle_t handle) {
  __half* halves = nullptr;
  cuComplex* complexes = nullptr;
  cublasLtMatmulDesc_t operation = nullptr;
  const cudaError_t status = runtime.cudaMalloc(&halves, 8);
  return status == cudaSuccess && runtime.cudaMemcpy(halves, halves, 8, cudaMemcpyDefault) == cudaSuccess &&
         table.cublasCcopy(handle, 1, complexes, 1, complexes, 1) == CUBLAS_STATUS_SUCCESS &&
         light.cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F) == CUBLAS_STATUS_SUCCESS;
}

}  // namespace abi_check

#pragma GCC diagnostic pop
#endif

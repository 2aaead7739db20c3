# Looks for NVIDIA's headers and libraries, which only the ABI tests and the benchmark's baseline use.
#
#   CULOAD_VENDOR_INCLUDE_DIRS   the CUDA Toolkit's and cuDNN's headers; empty unless both were found
#   CULOAD_VENDOR_LIBRARIES      cudart, cuBLAS, cuBLASLt and cuDNN; empty unless all and the headers were found
#   CULOAD_VENDOR_<NAME>_LIBRARY each of the four, as in CULOAD_VENDOR_CUBLASLT_LIBRARY
option(CULOAD_USE_VENDOR "Use NVIDIA's headers and libraries, where installed, in tests and benchmarks" ON)
set(CULOAD_VENDOR_INCLUDE_DIRS "")
set(CULOAD_VENDOR_LIBRARIES "")
if(NOT CULOAD_USE_VENDOR OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(roots ${CUDNN_ROOT} ${CUDAToolkit_ROOT}
  ENV CUDNN_PATH ENV CUDNN_ROOT ENV CUDNN_HOME ENV CUDA_HOME ENV CUDA_PATH ENV CUDAToolkit_ROOT)

set(directories "")
foreach(header cuda_runtime_api.h crt/host_defines.h cublasLt.h cudnn.h)
  string(MAKE_C_IDENTIFIER "${header}" name)
  string(TOUPPER "CULOAD_VENDOR_${name}_DIR" name)
  find_path(${name} ${header} HINTS ${roots} PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include)
  mark_as_advanced(${name})
  if(NOT ${name})
    message(STATUS "cuload: no ${header}, so the ABI tests are skipped and the benchmark has no baseline")
    return()
  endif()
  list(APPEND directories "${${name}}")
endforeach()
list(REMOVE_DUPLICATES directories)
set(CULOAD_VENDOR_INCLUDE_DIRS "${directories}")
message(STATUS "cuload: NVIDIA's headers are in ${CULOAD_VENDOR_INCLUDE_DIRS}")

# The libraries must be the headers' own, so the headers' roots come first.
list(TRANSFORM directories APPEND "/..")
set(libraries "")
foreach(library cudart cublas cublasLt cudnn)
  string(TOUPPER "CULOAD_VENDOR_${library}_LIBRARY" name)
  find_library(${name} ${library} HINTS ${directories} ${roots} PATH_SUFFIXES lib64 lib lib/x64)
  mark_as_advanced(${name})
  if(NOT ${name})
    message(STATUS "cuload: no ${library} to link, so the benchmark has no baseline")
    return()
  endif()
  list(APPEND libraries "${${name}}")
endforeach()
set(CULOAD_VENDOR_LIBRARIES "${libraries}")

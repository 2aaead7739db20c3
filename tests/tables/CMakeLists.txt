# Compiles the ABI proof in each way that a user may include the vendor's headers. A disagreement fails the build.
if(NOT CULOAD_VENDOR_INCLUDE_DIRS)
  return()
endif()

function(cuload_abi_proof name)
  add_library(cuload-abi-${name} OBJECT abi_proof.cpp)
  target_link_libraries(cuload-abi-${name} PRIVATE cuload::cuload)
  target_include_directories(cuload-abi-${name} SYSTEM PRIVATE ${CULOAD_VENDOR_INCLUDE_DIRS})
  target_compile_definitions(cuload-abi-${name} PRIVATE CULOAD_SEPARATE ${ARGN})
  add_dependencies(cuload-tests cuload-abi-${name})
endfunction()
cuload_abi_proof(cuload-first ABI_PROOF_CULOAD_FIRST)
cuload_abi_proof(per-thread CUDA_API_PER_THREAD_DEFAULT_STREAM)
cuload_abi_proof(per-thread-cuload-first CUDA_API_PER_THREAD_DEFAULT_STREAM ABI_PROOF_CULOAD_FIRST)

list(TRANSFORM CULOAD_VENDOR_INCLUDE_DIRS APPEND "/../bin" OUTPUT_VARIABLE hints)
find_program(CULOAD_NVCC nvcc HINTS ${hints} NO_DEFAULT_PATH)
mark_as_advanced(CULOAD_NVCC)
if(CULOAD_NVCC)
  list(TRANSFORM CULOAD_VENDOR_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE includes)
  add_test(NAME cuload-abi-nvcc COMMAND "${CULOAD_NVCC}" -std=c++17 -x cu -c "-I${PROJECT_SOURCE_DIR}/include"
    ${includes} "${CMAKE_CURRENT_SOURCE_DIR}/abi_proof.cpp" -o abi_proof_nvcc.o)
endif()

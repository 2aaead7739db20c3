# cuload-bench, with a linked baseline where the vendor's headers and libraries are found, and cuload-bench-load.
foreach(op gemm conv models_gemm models_conv)
  file(READ workloads/${op}.csv ${op}_rows)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS workloads/${op}.csv)
endforeach()
configure_file(input/default_workloads.hpp.in default_workloads.hpp @ONLY)
foreach(kernel check epilogue)
  file(READ kernels/${kernel}.cuh ${kernel}_source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${kernel}.cuh)
endforeach()
configure_file(kernels/kernel_sources.hpp.in kernel_sources.hpp @ONLY)

cuload_add_program(cuload-bench main.cpp)
target_sources(cuload-bench PRIVATE
  check.cpp gpu.cpp measure_ceilings.cpp measure_host.cpp measure_rows.cpp race.cpp report.cpp tensors.cpp)
target_link_libraries(cuload-bench PRIVATE cuload-separate)
set_target_properties(cuload-bench PROPERTIES UNITY_BUILD ${CULOAD_JOIN_TESTS} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(cuload-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(CULOAD_VENDOR_LIBRARIES)
  target_sources(cuload-bench PRIVATE baseline/calls.cpp baseline/conv.cpp baseline/epilogue.cpp baseline/gemm.cpp)
  target_include_directories(cuload-bench SYSTEM PRIVATE ${CULOAD_VENDOR_INCLUDE_DIRS})
  target_link_libraries(cuload-bench PRIVATE ${CULOAD_VENDOR_LIBRARIES})
else()
  target_sources(cuload-bench PRIVATE baseline/absent.cpp)
endif()

cuload_add_program(cuload-bench-plan plan_time.cpp)
target_link_libraries(cuload-bench-plan PRIVATE cuload-separate)
target_include_directories(cuload-bench-plan PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  cuload_add_program(cuload-bench-load load_time.cpp)
  cuload_add_program(cuload-bench-store EXCLUDE_FROM_ALL store_time.cpp)
endif()

# It reads the heap's size from glibc.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(mallinfo2 malloc.h CULOAD_HAS_MALLINFO2)
if(CULOAD_HAS_MALLINFO2)
  add_executable(cuload-bench-soak soak.cpp)
  target_link_libraries(cuload-bench-soak PRIVATE cuload-separate)
endif()

# Built only when asked for. The program's forwarders are hidden, so the library's calls go straight to cudart.
if(CULOAD_VENDOR_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(cuload-bench-linked SHARED EXCLUDE_FROM_ALL forward_time_linked.cpp)
  target_include_directories(cuload-bench-linked SYSTEM PUBLIC ${CULOAD_VENDOR_INCLUDE_DIRS})
  target_link_libraries(cuload-bench-linked PRIVATE "${CULOAD_VENDOR_CUDART_LIBRARY}")
  add_executable(cuload-bench-forward EXCLUDE_FROM_ALL forward_time.cpp forward_time_forwarders.cpp)
  target_link_libraries(cuload-bench-forward PRIVATE cuload-separate cuload-bench-linked)
endif()

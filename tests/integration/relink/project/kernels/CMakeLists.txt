# A nested project whose kernel is in a .cpp file, and which asks for the shared runtime.
project(kernels LANGUAGES CUDA)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS "")

configure_file("${here}/kernel.cu" kernel.cpp COPYONLY)
set_source_files_properties("${PROJECT_BINARY_DIR}/kernel.cpp" PROPERTIES LANGUAGE CUDA)
add_library(kernels STATIC "${PROJECT_BINARY_DIR}/kernel.cpp")
set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
add_library(shared_kernels SHARED "${here}/kernel.cu")
target_link_options(shared_kernels PRIVATE LINKER:--no-undefined)

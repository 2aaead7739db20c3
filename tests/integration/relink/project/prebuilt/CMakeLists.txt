# Imported targets that only this directory can see, as a find module or a package makes them.
add_library(Vendor::blas SHARED IMPORTED)
set_target_properties(Vendor::blas PROPERTIES IMPORTED_LOCATION "${CUDA_cublas_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${CUDAToolkit_INCLUDE_DIRS}")
add_library(Vendor::alias ALIAS Vendor::blas)
add_library(Vendor::all INTERFACE IMPORTED)
target_link_libraries(Vendor::all INTERFACE Vendor::alias)

add_executable(by_imported "${here}/main.c" "${here}/blas.c")
target_link_libraries(by_imported PRIVATE Vendor::all)
set_target_properties(by_imported PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")

string(APPEND CMAKE_EXE_LINKER_FLAGS " -lcublas")
add_way(variable)

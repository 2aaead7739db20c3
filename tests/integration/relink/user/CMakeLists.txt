# A user of the package that the relinked project exports. It knows nothing of cuload either.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES C)
find_package(CUDAToolkit REQUIRED)
include("${PACKAGE}/cmake/outer.cmake")
foreach(kind static shared)
  add_executable(${kind} ../main.c)
  target_link_libraries(${kind} PRIVATE blas_${kind})
endforeach()

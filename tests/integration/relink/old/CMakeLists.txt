# A project in C, with old policies and FindCUDA.
cmake_minimum_required(VERSION 3.5)
project(old C)
find_package(CUDA REQUIRED)
include_directories(${CUDA_INCLUDE_DIRS})
link_libraries(m)

add_library(blas STATIC ../blas.c)
target_link_libraries(blas ${CUDA_CUBLAS_LIBRARIES} ${CUDA_CUDART_LIBRARY})
add_executable(app ../main.c)
target_link_libraries(app blas)

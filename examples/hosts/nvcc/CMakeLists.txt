# An nvcc program that links no CUDA library but the static runtime. This is a project of its own.
cmake_minimum_required(VERSION 3.18...3.31)
project(nvcc-host LANGUAGES CXX CUDA)

add_subdirectory(../../.. cuload)

add_executable(nvcc-host main.cu)
set_target_properties(nvcc-host PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_STANDARD 17)
target_link_libraries(nvcc-host PRIVATE cuload::forward_cublas cuload::forward_cudnn)

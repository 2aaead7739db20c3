# Has CMake write the commands that AS_COMPILER and nvcc would get on AS_SYSTEM. It cannot be built.
cmake_minimum_required(VERSION 3.18)
project(flags LANGUAGES CXX)
find_package(cuload REQUIRED)

set(CMAKE_SYSTEM_NAME ${AS_SYSTEM})
set(CMAKE_CXX_COMPILER_ID ${AS_COMPILER})
set(CMAKE_CUDA_COMPILER_ID NVIDIA)
set(CMAKE_CUDA_COMPILE_OBJECT "nvcc <FLAGS> <SOURCE>")
set(CMAKE_CUDA_ARCHITECTURES OFF)
set_source_files_properties(../kernel.cu PROPERTIES LANGUAGE CUDA)

add_library(app OBJECT ../../consumer/main.cpp ../kernel.cu)
target_link_libraries(app PRIVATE cuload::cuload)

# Has CMake write the commands that AS_COMPILER and nvcc would get on AS_SYSTEM. It cannot be built.
cmake_minimum_required(VERSION 3.18)
project(flags LANGUAGES CXX)
find_package(cuload REQUIRED)

# Told what nvcc is, CMake does not run it.
find_program(CMAKE_CUDA_COMPILER nvcc REQUIRED)
set(CMAKE_CUDA_COMPILER_ID_RUN ON)
set(CMAKE_CUDA_COMPILER_FORCED ON)
set(CMAKE_CUDA_ARCHITECTURES OFF)
enable_language(CUDA)

set(CMAKE_SYSTEM_NAME ${AS_SYSTEM})
set(CMAKE_CXX_COMPILER_ID ${AS_COMPILER})
set(CMAKE_CUDA_COMPILER_ID NVIDIA)
set(_CMAKE_CUDA_WHOLE_FLAG -c)

add_library(app OBJECT ../../consumer/main.cpp ../kernel.cu)
target_link_libraries(app PRIVATE cuload::cuload)

# The installed package: cuload::cuload and the forwarding targets.
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(cuload_FOUND FALSE)
  set(cuload_NOT_FOUND_MESSAGE "cuload needs CMake 3.18 or later.")
  return()
endif()
cmake_policy(VERSION 3.18...3.31)

# A project of .cu files alone would silently leave the forwarders' sources out.
if(NOT CMAKE_CXX_COMPILER_LOADED AND CMAKE_CUDA_COMPILER_LOADED)
  enable_language(CXX)
endif()

if(NOT TARGET cuload::forward)
  include("${CMAKE_CURRENT_LIST_DIR}/cuload-targets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/forward/targets.cmake")
  _cuload_add_forward_targets()
endif()

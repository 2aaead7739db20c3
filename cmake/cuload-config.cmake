# The installed package: cuload::cuload, cuload::static, the forwarding targets and cuload_install_bundle().
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(cuload_FOUND FALSE)
  set(cuload_NOT_FOUND_MESSAGE "cuload needs CMake 3.18 or later.")
  return()
endif()
cmake_policy(VERSION 3.18...3.31)

# A project of .c or .cu files alone could not compile the forwarders.
if(NOT CMAKE_CXX_COMPILER_LOADED AND (CMAKE_C_COMPILER_LOADED OR CMAKE_CUDA_COMPILER_LOADED))
  enable_language(CXX)
endif()

if(NOT TARGET cuload::forward)
  include("${CMAKE_CURRENT_LIST_DIR}/cuload-targets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/forward/targets.cmake")
  _cuload_add_forward_targets()
  include("${CMAKE_CURRENT_LIST_DIR}/bundle/function.cmake")
endif()

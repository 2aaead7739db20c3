# Builds and runs examples/quickstart.cpp: cmake -P cmake/example.cmake
cmake_minimum_required(VERSION 3.18)
include("${CMAKE_CURRENT_LIST_DIR}/steps.cmake")
cuload_build_and_run(cuload-quickstart build-example
  -DBUILD_TESTING=OFF -DCULOAD_BUILD_TOOLS=ON -DCULOAD_USE_VENDOR=OFF)

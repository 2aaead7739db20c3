# The quick start as a new user builds it: header-only, and with no flags of its own.
cmake_minimum_required(VERSION 3.18)
project(debug LANGUAGES CXX)
find_package(cuload REQUIRED)
add_executable(app ../../../../examples/quickstart.cpp)
target_link_libraries(app PRIVATE cuload::cuload)

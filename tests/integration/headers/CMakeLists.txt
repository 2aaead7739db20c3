# Prints the include directories that cuload::forward_cudnn has found.
cmake_minimum_required(VERSION 3.18)
project(headers LANGUAGES NONE)
find_package(cuload REQUIRED)
get_target_property(directories cuload::forward_cudnn INTERFACE_INCLUDE_DIRECTORIES)
message(STATUS "found [${directories}]")

# cuload: the header-only library, and with it the tools, examples, benchmarks and tests.
cmake_minimum_required(VERSION 3.18...3.31)
project(cuload VERSION 0.1.0 DESCRIPTION "Finds CUDA at run time and calls it at full speed" LANGUAGES CXX)

set(top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  option(BUILD_TESTING "Build the test suite" ON)
endif()
option(CULOAD_BUILD_TOOLS "Build cuload-doctor, cuload-bench and the examples" ${top_level})
option(CULOAD_WARNINGS_AS_ERRORS "Fail on warnings in cuload's own programs" OFF)

add_library(cuload INTERFACE)
add_library(cuload::cuload ALIAS cuload)
target_include_directories(cuload INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(cuload INTERFACE cxx_std_17)
target_link_libraries(cuload INTERFACE ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:-pthread>)

if(NOT CULOAD_BUILD_TOOLS AND NOT (top_level AND BUILD_TESTING))
  return()
endif()

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(cmake/programs.cmake)
include(cmake/vendor.cmake)

# The tests run the doctor, so either switch builds it.
cuload_add_program(cuload-doctor tools/doctor.cpp)
target_link_libraries(cuload-doctor PRIVATE cuload-separate)

if(CULOAD_BUILD_TOOLS)
  file(GLOB examples CONFIGURE_DEPENDS examples/*.cpp)
  foreach(source IN LISTS examples)
    get_filename_component(name "${source}" NAME_WE)
    cuload_add_program(cuload-${name} "${source}")
    # Built alone, an example is header-only, as a new user's program would be.
    target_link_libraries(cuload-${name} PRIVATE $<$<BOOL:${BUILD_TESTING}>:cuload-separate>)
  endforeach()
  add_subdirectory(examples/resnet18)
  add_subdirectory(benchmarks)
endif()

if(top_level AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

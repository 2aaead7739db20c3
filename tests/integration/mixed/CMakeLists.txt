# Programs that forward cudart and also call cuload, each with its bodies from somewhere else.
cmake_minimum_required(VERSION 3.18)
project(mixed LANGUAGES CXX)
set(CMAKE_UNITY_BUILD ON)
find_package(cuload REQUIRED)

add_executable(header_only main.cpp)
target_link_libraries(header_only PRIVATE cuload::forward_cudart)

add_library(objects OBJECT main.cpp)
target_link_libraries(objects PUBLIC cuload::forward_cudart)
target_compile_definitions(objects PRIVATE CULOAD_SEPARATE)
add_executable(through_objects)
target_link_libraries(through_objects PRIVATE objects)

add_library(archive STATIC main.cpp)
target_link_libraries(archive PRIVATE cuload::forward_cudart cuload::static)
target_compile_definitions(archive PRIVATE WITH_CONTEXT)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(with_static "${PROJECT_BINARY_DIR}/empty.cpp")
target_link_libraries(with_static PRIVATE archive)
install(TARGETS archive EXPORT mixed)
install(EXPORT mixed DESTINATION cmake)

# As PyTorch's extensions were long built.
add_executable(other_abi main.cpp)
target_compile_definitions(other_abi PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
target_link_libraries(other_abi PRIVATE cuload::forward_cudart)
set_target_properties(other_abi PROPERTIES UNITY_BUILD OFF)

# A project that links whatever ITEM names.
cmake_minimum_required(VERSION 3.18)
project(refused LANGUAGES CXX)
add_library(Vendor::blas UNKNOWN IMPORTED)
set_target_properties(Vendor::blas PROPERTIES IMPORTED_LOCATION /opt/vendor/libcublas.so)
add_executable(app ../everything.cpp)
target_link_libraries(app PRIVATE ${ITEM})

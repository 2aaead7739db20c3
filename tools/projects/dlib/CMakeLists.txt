# Programs that use an installed dlib, as any of its users would. tools/real_projects.py builds them.
cmake_minimum_required(VERSION 3.21)
project(dlib-user LANGUAGES CXX)
find_package(dlib REQUIRED)

add_executable(dlib-check check.cpp)
target_link_libraries(dlib-check PRIVATE dlib::dlib)

# dlib's source package leaves its test suite out.
if(DLIB_TESTS)
  set(sources main.cpp tester.cpp cublas.cpp)
  list(TRANSFORM sources PREPEND "${DLIB_TESTS}/")
  add_executable(dtest ${sources})
  target_link_libraries(dtest PRIVATE dlib::dlib)
  # Some include the headers as "../dnn.h", which must be the installed ones too.
  target_include_directories(dtest PRIVATE "${dlib_DIR}/../../../include/dlib/cuda")
endif()

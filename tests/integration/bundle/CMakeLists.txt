# A project that installs a bundle. It asks for old policies, and has settings that the doctor must not inherit.
cmake_minimum_required(VERSION 3.10)
project(shipper LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE "${CMAKE_BINARY_DIR}/elsewhere")

if(FROM_FOLDER)
  add_subdirectory("${FROM_FOLDER}" cuload EXCLUDE_FROM_ALL)
else()
  find_package(cuload REQUIRED)
endif()
link_libraries(no_such_library)

install(FILES CMakeLists.txt DESTINATION doc COMPONENT manual)
cuload_install_bundle(DESTINATION "$ENV{BUNDLE_FOLDER}" REQUIRE driver ${ALSO} PATHS "${RUNTIME}" COMPONENT runtime)
cuload_install_bundle(DESTINATION old CUDA_VERSION 9.0 COMPONENT unavailable EXCLUDE_FROM_ALL)

# The program in which the disk cache meets other processes, kills and a read-only directory.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

cuload_add_program(cuload-test-kernel-cache programs/cache_user.cpp)
target_compile_options(cuload-test-kernel-cache PRIVATE -O0)
add_dependencies(cuload-tests cuload-test-kernel-cache)

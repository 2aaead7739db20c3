# Configures and builds on behalf of example.cmake and test.cmake.
#
# Options go before -P, as in: cmake -DBUILD_DIR=/tmp/cuload -DCMAKE_CXX_COMPILER=clang++ -P cmake/test.cmake
# Each -D but BUILD_DIR is passed on to the configure step.
get_filename_component(source_dir "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

function(cuload_step what)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${what} failed (${status}); the reason is above.")
  endif()
endfunction()

# Builds `target` and runs it. The arguments after `folder` are defaults for the configure step.
function(cuload_build_and_run target folder)
  if(NOT BUILD_DIR)
    set(BUILD_DIR "${source_dir}/${folder}")
  endif()
  get_filename_component(BUILD_DIR "${BUILD_DIR}" ABSOLUTE)

  set(options ${ARGN})
  set(previous "")
  math(EXPR last "${CMAKE_ARGC} - 1")
  foreach(i RANGE ${last})
    string(REPLACE ";" "\\;" word "${CMAKE_ARGV${i}}")
    if(previous STREQUAL "-D")
      set(word "-D${word}")
    endif()
    if(word MATCHES "^-D." AND NOT word MATCHES "^-DBUILD_DIR[:=]")
      list(APPEND options "${word}")
    endif()
    set(previous "${word}")
  endforeach()

  set(jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  if(NOT jobs)
    # Unlike the machine's count of cores, this one heeds a container's limit.
    include(ProcessorCount)
    ProcessorCount(jobs)
    if(jobs EQUAL 0)
      set(jobs 2)
    endif()
  endif()
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()

  cuload_step("Configuring" "${CMAKE_COMMAND}" -S "${source_dir}" -B "${BUILD_DIR}" ${options})
  cuload_step("Building"
    "${CMAKE_COMMAND}" --build "${BUILD_DIR}" --config ${CMAKE_BUILD_TYPE} --target ${target} --parallel ${jobs})
  cuload_step(${target} "${BUILD_DIR}/bin/${target}")
endfunction()

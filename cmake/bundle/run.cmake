# What cuload_install_bundle() does at install time, when the prefix and DESTDIR are known.

function(_cuload_run_bundle doctor destination required cuda_version paths)
  if(NOT EXISTS "${doctor}")
    message(FATAL_ERROR "cuload_install_bundle: ${doctor} does not exist. Build the project before installing it.")
  endif()
  if(NOT IS_ABSOLUTE "${destination}")
    set(destination "${CMAKE_INSTALL_PREFIX}/${destination}")
  endif()
  # As for CMake's own rules, a relative prefix starts from the working directory, and DESTDIR replaces a drive.
  if(NOT IS_ABSOLUTE "${destination}")
    set(destination "${CMAKE_CURRENT_BINARY_DIR}/${destination}")
  endif()
  set(staged "${destination}")
  if(NOT "$ENV{DESTDIR}" STREQUAL "")
    string(REGEX REPLACE "^[A-Za-z]:/" "/" staged "${staged}")
    set(staged "$ENV{DESTDIR}${staged}")
  endif()

  # The other rules of the install must not see these settings.
  set(outer_version "$ENV{CULOAD_CUDA_VERSION}")
  set(outer_paths "$ENV{CULOAD_PATH}")
  if(NOT cuda_version STREQUAL "")
    set(ENV{CULOAD_CUDA_VERSION} "${cuda_version}")
  endif()
  if(NOT paths STREQUAL "")
    set(ENV{CULOAD_PATH} "${paths}")
  endif()
  message(STATUS "Bundling: ${staged}")
  execute_process(COMMAND "${doctor}" --require "${required}" "--bundle=${staged}"
    RESULT_VARIABLE status OUTPUT_VARIABLE report ECHO_OUTPUT_VARIABLE ENCODING UTF-8)
  set(ENV{CULOAD_CUDA_VERSION} "${outer_version}")
  set(ENV{CULOAD_PATH} "${outer_paths}")
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "cuload_install_bundle failed (${status}). The reason is above.")
  endif()

  # Uninstall scripts read the manifest.
  string(REGEX MATCHALL "\n  [^ \n]+ +[0-9]+ bytes" rows "${report}")
  list(POP_BACK rows)  # the total
  foreach(row IN LISTS rows)
    string(REGEX MATCH "[^ \n]+" name "${row}")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${destination}/${name}")
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

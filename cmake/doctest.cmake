# Finds or fetches doctest, and defines doctest::doctest.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(doctest 2.4.9 CONFIG QUIET)
endif()
if(TARGET doctest::doctest)
  return()
endif()

function(cuload_fetch_doctest home)
  set(header "${home}/doctest/doctest.h")
  set(scratch "${home}/download")
  file(REMOVE_RECURSE "${scratch}")
  file(MAKE_DIRECTORY "${scratch}" "${home}/doctest")

  message(STATUS "cuload: fetching doctest")
  file(DOWNLOAD https://raw.githubusercontent.com/doctest/doctest/v2.4.11/doctest/doctest.h "${scratch}/doctest.h"
    STATUS status TIMEOUT 30 TLS_VERIFY ON)
  list(GET status 0 failed)
  if(NOT failed)
    file(RENAME "${scratch}/doctest.h" "${header}")
    return()
  endif()

  # Behind a firewall the distribution's mirror often still answers. Private lists mean that this needs no root
  # and changes nothing on the system.
  find_program(CULOAD_APT_GET apt-get)
  mark_as_advanced(CULOAD_APT_GET)
  if(CULOAD_APT_GET)
    file(MAKE_DIRECTORY "${scratch}/lists/partial" "${scratch}/cache")
    set(apt "${CULOAD_APT_GET}" -qq -o "Dir::State::Lists=${scratch}/lists" -o "Dir::Cache=${scratch}/cache")
    execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_QUIET TIMEOUT 120)
    execute_process(COMMAND ${apt} download doctest-dev WORKING_DIRECTORY "${scratch}" OUTPUT_QUIET ERROR_QUIET
      TIMEOUT 120)
    file(GLOB package "${scratch}/doctest-dev*.deb")
    if(package)
      execute_process(COMMAND dpkg-deb --extract "${package}" "${scratch}/package" OUTPUT_QUIET)
      file(RENAME "${scratch}/package/usr/include/doctest/doctest.h" "${header}")
      file(REMOVE_RECURSE "${scratch}")
      return()
    endif()
  endif()

  list(GET status 1 reason)
  message(FATAL_ERROR "The tests need doctest, which is not installed and could not be fetched (${reason}). "
    "Install it, or save its header as ${header}, or configure with -DBUILD_TESTING=OFF.")
endfunction()

set(doctest_home "${PROJECT_BINARY_DIR}/_deps/doctest")
# A cross compiler must not see the rest of the host's headers, so it gets a copy of this one.
if(EXISTS /usr/include/doctest/doctest.h AND CMAKE_CROSSCOMPILING)
  file(COPY /usr/include/doctest/doctest.h DESTINATION "${doctest_home}/doctest")
endif()
if(NOT EXISTS "${doctest_home}/doctest/doctest.h")
  cuload_fetch_doctest("${doctest_home}")
endif()
add_library(doctest::doctest INTERFACE IMPORTED)
target_include_directories(doctest::doctest INTERFACE "${doctest_home}")

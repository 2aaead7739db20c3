# Reads cuload's version from its one statement, in version.hpp.

function(_cuload_read_version result include_dir)
  file(STRINGS "${include_dir}/cuload/version.hpp" lines REGEX "^#define CULOAD_VERSION_(MAJOR|MINOR|PATCH) ")
  string(REGEX MATCHALL "[0-9]+" parts "${lines}")
  list(JOIN parts "." version)
  set(${result} ${version} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${include_dir}/cuload/version.hpp")
endfunction()

# Reads the catalog of libraries, so that no build file names one.

# Finds cuload's own headers, from a checkout or an install, and keeps the catalog's rows in global properties.
function(_cuload_read_catalog)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(headers ../../include)
  include("${here}/installed.cmake" OPTIONAL)
  get_filename_component(headers "${headers}" ABSOLUTE BASE_DIR "${here}")
  set(catalog "${headers}/cuload/catalog/libraries.inc")
  if(NOT EXISTS "${catalog}")
    message(FATAL_ERROR "cuload: its headers are missing (${catalog}). Use the files of a whole checkout or install.")
  endif()
  set_property(GLOBAL PROPERTY _cuload_include_dir "${headers}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${catalog}")

  file(STRINGS "${catalog}" lines REGEX "^(CULOAD_LIBRARY_ROW|  [a-z_]+ = )")
  set(keys "")
  foreach(line IN LISTS lines)
    if(line MATCHES "^CULOAD_LIBRARY_ROW\\(([a-z0-9_]+),")
      set(key ${CMAKE_MATCH_1})
      list(APPEND keys ${key})
    elseif(line MATCHES "^  ([a-z_]+) = \"?([^\";]*)")
      string(REPLACE " " ";" words "${CMAKE_MATCH_2}")
      set_property(GLOBAL PROPERTY _cuload_catalog_${key}_${CMAKE_MATCH_1} "${words}")
    endif()
  endforeach()
  set_property(GLOBAL PROPERTY _cuload_catalog_keys "${keys}")
endfunction()

# The words of a field in the row of `key`. Empty where the row leaves the field at its default.
function(_cuload_catalog result key field)
  get_property(value GLOBAL PROPERTY _cuload_catalog_${key}_${field})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

function(_cuload_catalog_keys result)
  get_property(keys GLOBAL PROPERTY _cuload_catalog_keys)
  set(${result} "${keys}" PARENT_SCOPE)
endfunction()

# The library whose forwarders also define the functions of `key`, as cuBLAS's do for cuBLASLt.
function(_cuload_family result key)
  _cuload_catalog(family ${key} comes_with)
  if(NOT family)
    set(family ${key})
  endif()
  set(${result} ${family} PARENT_SCOPE)
endfunction()

# The libraries that have forwarders of their own.
function(_cuload_families result)
  _cuload_catalog_keys(keys)
  set(families "")
  foreach(key IN LISTS keys)
    _cuload_family(family ${key})
    list(APPEND families ${family})
  endforeach()
  list(REMOVE_DUPLICATES families)
  set(${result} "${families}" PARENT_SCOPE)
endfunction()

_cuload_read_catalog()

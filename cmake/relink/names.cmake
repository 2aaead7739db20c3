# Tells NVIDIA's libraries by the names that projects link them under.

# The name for -l in a link item: cublas from /x/libcublas.so.12, cublas.lib, -lcublas or -l:libcublas.so.
function(_cuload_stem result item)
  if(item MATCHES "(^|[/\\]|^-l:)lib([^/\\.]+)[.](so[.0-9]*|a|dll[.]a)$")
    set(stem "${CMAKE_MATCH_2}")
  elseif(item MATCHES "(^|[/\\])([^/\\.]+)[.](lib|dll)$")
    string(REGEX REPLACE "_?64_[0-9_]+$" "" stem "${CMAKE_MATCH_2}")
  else()
    string(REGEX REPLACE "^-l(.)" "\\1" stem "${item}")
  endif()
  set(${result} "${stem}" PARENT_SCOPE)
endfunction()

# The key of the library that the linker or FindCUDAToolkit calls `stem`, or nothing.
function(_cuload_key_of result stem)
  _cuload_catalog_keys(keys)
  foreach(key IN LISTS keys)
    set(names "")
    foreach(field stem dll cmake_target)
      _cuload_catalog(name ${key} ${field})
      list(APPEND names ${name})
    endforeach()
    # Other libraries share the prefix of cuDNN's parts, as cudnn_frontend does.
    _cuload_catalog(prefix ${key} part_prefix)
    if(stem IN_LIST names OR (prefix AND stem MATCHES "^${prefix}(graph|ops|cnn|adv|heuristic|engines|builtins)"))
      set(${result} ${key} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# What relinking does with a file or a plain name:
#
#   forward;<key>   replaces it
#   refuse;<stem>   stops, because the program would still need it to start
#   keep;<stem>     leaves it, as CULOAD_KEEP_LINKED asks
#   static;<stem>   leaves it, because it becomes part of the program
#
# or nothing, if it is not NVIDIA's.
function(_cuload_verdict result item)
  set(${result} "" PARENT_SCOPE)
  _cuload_stem(stem "${item}")
  if(NOT stem MATCHES "^(cu|n)[A-Za-z0-9_-]+$")
    return()
  endif()
  string(REGEX REPLACE "_static(_nocallback)?$" "" shared "${stem}")
  _cuload_key_of(key ${shared})
  set(no_forwarders "^(npp(c|s|i[a-z]*)|cufftw|cufftMp|cupti|cufile|cusolverMg|cusolverMp|cusparseLt|cutensor|nvblas\
|nvToolsExt|nvinfer(_[a-z]+)*|nvonnxparser|nvparsers|nvcuvid|nvidia-encode|nvgraph|nvjpeg2k|nvfatbin|nvshmem_host)$")
  if(NOT key AND NOT shared MATCHES "${no_forwarders}")
    return()
  endif()

  if(NOT shared STREQUAL stem)
    set(${result} static ${stem} PARENT_SCOPE)
  elseif(stem IN_LIST CULOAD_KEEP_LINKED OR (key AND key IN_LIST CULOAD_KEEP_LINKED))
    set(${result} keep ${stem} PARENT_SCOPE)
  elseif(key)
    _cuload_family(family ${key})
    set(${result} forward ${family} PARENT_SCOPE)
  else()
    set(${result} refuse ${stem} PARENT_SCOPE)
  endif()
endfunction()

# The file of an imported library, for any configuration, or nothing.
function(_cuload_imported_file result target)
  _cuload_properties(configurations ${target} IMPORTED_CONFIGURATIONS)
  set(properties IMPORTED_IMPLIB IMPORTED_LOCATION)
  foreach(configuration IN LISTS configurations ITEMS RELEASE DEBUG)
    string(TOUPPER ${configuration} configuration)
    list(APPEND properties IMPORTED_IMPLIB_${configuration} IMPORTED_LOCATION_${configuration})
  endforeach()
  _cuload_properties(files ${target} ${properties})
  list(POP_FRONT files file)
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

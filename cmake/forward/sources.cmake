# Writes the source file of a library's forwarders.

function(_cuload_forwarder_source result key)
  _cuload_catalog(headers ${key} headers)
  list(GET headers 0 main_header)
  _cuload_missing_headers_text(missing ${key})
  string(COMPARE EQUAL ${key} cudart is_cudart)
  set(source "${CMAKE_BINARY_DIR}/_cuload/cuload_forward_${key}.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/forwarders.cpp.in" "${source}" @ONLY)
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

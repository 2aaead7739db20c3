# Defines cuload::forward and cuload::forward_<library>, in the source tree and in the installed package alike.
#
# They need NVIDIA's headers and none of its libraries. Finding none is not an error until one of them is compiled.

# The include directories of a toolkit, a conda environment or a Python environment at `root`.
function(_cuload_directories_under root result)
  string(REGEX REPLACE "^[ \t\r\n\"']+|[ \t\r\n\"']+$" "" root "${root}")
  set(found "")
  if(root)
    file(TO_CMAKE_PATH "${root}" root)
    get_filename_component(root "${root}" ABSOLUTE)
    string(REGEX REPLACE "([][*?])" "[\\1]" root "${root}")
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
    set(patterns include targets/${processor}-linux/include Library/include include/${CMAKE_LIBRARY_ARCHITECTURE})
    if(processor STREQUAL "aarch64")
      list(APPEND patterns targets/sbsa-linux/include)
    endif()
    # From CUDA 13 on, the wheels share one folder. It goes before the older ones, which may be there too.
    foreach(wheel "cu[0-9]*" "*")
      list(APPEND patterns "lib/python*/site-packages/nvidia/${wheel}/include"
        "Lib/site-packages/nvidia/${wheel}/include")
    endforeach()
    foreach(pattern IN LISTS patterns)
      file(GLOB matches "${root}/${pattern}")
      list(APPEND found ${matches})
    endforeach()
    file(GLOB itself "${root}")
    list(APPEND found ${itself})
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# The directories that hold all of `needed`, and what there is of `wanted`, under the first root that has them.
function(_cuload_find_headers result roots needed wanted)
  set(${result} "" PARENT_SCOPE)
  foreach(root IN LISTS roots)
    _cuload_directories_under("${root}" directories)
    set(found "")
    set(missing ${needed})
    foreach(header IN LISTS needed wanted)
      foreach(directory IN LISTS directories)
        if(EXISTS "${directory}/${header}")
          list(APPEND found "${directory}")
          list(REMOVE_ITEM missing "${header}")
          break()
        endif()
      endforeach()
    endforeach()
    if(NOT missing)
      list(REMOVE_DUPLICATES found)
      set(${result} "${found}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(_cuload_add_forward_targets)
  find_program(CULOAD_NVCC nvcc)
  set(nvcc_root "")
  if(CULOAD_NVCC)
    get_filename_component(nvcc_root "${CULOAD_NVCC}" REALPATH)
    get_filename_component(nvcc_root "${nvcc_root}/../.." ABSOLUTE)
  endif()
  # A toolkit that the project already compiles with comes first, so that all its sources see the same headers.
  set(roots ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_ROOT}
    $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} ${nvcc_root} $ENV{CONDA_PREFIX} $ENV{VIRTUAL_ENV})
  if(NOT CMAKE_CROSSCOMPILING)
    list(APPEND roots /usr/local/cuda /opt/cuda /usr)
  endif()

  set(cuda "${CULOAD_CUDA_INCLUDE_DIRS}")
  if(NOT cuda)
    _cuload_find_headers(cuda "${roots}" "cuda_runtime_api.h;crt/host_defines.h;cublas_v2.h" nv/target)
    set(CULOAD_CUDA_INCLUDE_DIRS "${cuda}" CACHE STRING "The CUDA headers for cuload's forwarding targets" FORCE)
  endif()
  if(NOT cuda)
    # Enough for cudart and cuDNN. It is not cached, so that cuBLAS is found once it is installed.
    _cuload_find_headers(cuda "${roots}" "cuda_runtime_api.h;crt/host_defines.h" nv/target)
  endif()
  set(cudnn "${CULOAD_CUDNN_INCLUDE_DIR}")
  if(NOT cudnn)
    set(named ${CUDNN_INCLUDE_DIR} ${CUDNN_ROOT} $ENV{CUDNN_INCLUDE_DIR} $ENV{CUDNN_ROOT} $ENV{CUDNN_PATH}
      $ENV{CUDNN_HOME})
    # The wheel beside the chosen CUDA headers is built for their major.
    list(TRANSFORM cuda APPEND /../../cudnn OUTPUT_VARIABLE wheels)
    _cuload_find_headers(cudnn "${named};${cuda};${wheels};${roots}" cudnn.h "")
    set(CULOAD_CUDNN_INCLUDE_DIR "${cudnn}" CACHE PATH "The cuDNN headers for cuload's forwarding targets" FORCE)
  endif()
  mark_as_advanced(CULOAD_NVCC CULOAD_CUDA_INCLUDE_DIRS CULOAD_CUDNN_INCLUDE_DIR)

  # The chosen cuDNN must hide any in the toolkit, and the chosen toolkit any beside cuDNN.
  set(with_cudnn ${cudnn} ${cuda})
  if(EXISTS "${cudnn}/cuda_runtime_api.h")
    set(with_cudnn ${cuda} ${cudnn})
  endif()
  list(REMOVE_DUPLICATES with_cudnn)

  # A source for each library, so that any mix of these targets defines each function in just one of them.
  foreach(library cudart cublas cudnn)
    set(target cuload::forward_${library})
    add_library(${target} INTERFACE IMPORTED ${ARGN})
    set_target_properties(${target} PROPERTIES
      INTERFACE_SOURCES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${library}.cpp"
      INTERFACE_INCLUDE_DIRECTORIES "${cuda}"
      INTERFACE_LINK_LIBRARIES cuload::cuload)
  endforeach()
  set_property(TARGET cuload::forward_cudnn PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${with_cudnn}")
  # Kernels are registered with the cudart that nvcc links, so a target that has any must call that one.
  set_property(TARGET cuload::forward_cudart PROPERTY INTERFACE_COMPILE_DEFINITIONS
    "$<$<BOOL:$<FILTER:$<TARGET_PROPERTY:SOURCES>,INCLUDE,[.]cu$>>:CULOAD_DETAIL_KEEP_CUDART>")
  add_library(cuload::forward INTERFACE IMPORTED ${ARGN})
  set_property(TARGET cuload::forward PROPERTY
    INTERFACE_LINK_LIBRARIES cuload::forward_cudnn cuload::forward_cublas cuload::forward_cudart)
endfunction()

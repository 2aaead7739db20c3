# The doctor that cuload_install_bundle() runs. It is built from source, because an install of cuload need not have one.
cmake_policy(VERSION 3.18...3.31)

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
foreach(setting UNITY_BUILD AUTOMOC AUTOUIC AUTORCC CXX_CLANG_TIDY CXX_CPPCHECK CXX_CPPLINT CXX_INCLUDE_WHAT_YOU_USE
    COMPILE_WARNING_AS_ERROR INTERPROCEDURAL_OPTIMIZATION CXX_SCAN_FOR_MODULES)
  set(CMAKE_${setting} "")
endforeach()
# Its time goes into copying, so optimising it would only slow the build. The project's definitions and libraries
# are for its own code, and a CUDA library among them would be resident in the check.
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER "${configuration}" configuration)
  foreach(setting CXX_FLAGS_${configuration} ${configuration}_POSTFIX)
    set(CMAKE_${setting} "")
  endforeach()
endforeach()
set_directory_properties(PROPERTIES COMPILE_DEFINITIONS "")

# An install has the sources here, and a checkout in tools/.
set(source doctor.cpp)
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/doctor.cpp")
  set(source ../../tools/doctor.cpp)
endif()
get_property(cuload_include_dir GLOBAL PROPERTY _cuload_include_dir)

add_executable(cuload_bundle_doctor EXCLUDE_FROM_ALL ${source})
# The generator expression stops multi-config generators from adding a folder for each configuration.
set_target_properties(cuload_bundle_doctor PROPERTIES OUTPUT_NAME cuload-doctor FOLDER cuload
  RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/bin>" WIN32_EXECUTABLE OFF
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF LINK_LIBRARIES "")
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER "${configuration}" configuration)
  set_property(TARGET cuload_bundle_doctor PROPERTY RUNTIME_OUTPUT_DIRECTORY_${configuration})
endforeach()
target_include_directories(cuload_bundle_doctor BEFORE PRIVATE "${cuload_include_dir}")
target_link_libraries(cuload_bundle_doctor PRIVATE ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:-pthread>)
if(MSVC)
  target_compile_options(cuload_bundle_doctor PRIVATE /w /bigobj /EHsc /utf-8)
else()
  target_compile_options(cuload_bundle_doctor PRIVATE -w -fexceptions $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
endif()

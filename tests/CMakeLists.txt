# The test suite: one program, and beside it the helper programs and fake libraries that it runs.
include("${PROJECT_SOURCE_DIR}/cmake/doctest.cmake")

# The library's bodies, compiled once for every test program.
add_library(cuload-separate STATIC implementation.cpp)
target_link_libraries(cuload-separate PUBLIC cuload::cuload)
target_compile_definitions(cuload-separate PUBLIC CULOAD_SEPARATE)
target_include_directories(cuload-separate PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(cuload-tests main.cpp ${sources})
target_link_libraries(cuload-tests PRIVATE cuload-separate doctest::doctest)
target_compile_definitions(cuload-tests PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS "CULOAD_TEST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
if(CULOAD_VENDOR_INCLUDE_DIRS)
  target_include_directories(cuload-tests SYSTEM PRIVATE ${CULOAD_VENDOR_INCLUDE_DIRS})
  target_compile_definitions(cuload-tests PRIVATE CULOAD_TEST_VENDOR_HEADERS)
endif()

# The names are long because the tests write other libraries' names over them.
add_library(cuload-fake-leaf SHARED support/programs/fake_library.cpp)
add_library(cuload-fake-linked SHARED support/programs/fake_library.cpp)
target_compile_definitions(cuload-fake-linked PRIVATE FAKE_LINKED)
target_link_libraries(cuload-fake-linked PRIVATE cuload-fake-leaf)
foreach(fake cuload-fake-leaf cuload-fake-linked)
  target_link_libraries(${fake} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${fake} PROPERTIES OUTPUT_NAME ${fake}-with-room-for-a-much-longer-name
    CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON)
endforeach()
cuload_add_program(cuload-test-child support/programs/child.cpp)
add_dependencies(cuload-tests cuload-fake-linked cuload-test-child cuload-doctor)

# Full optimisation makes these slow to compile, and their time to run is spent in the library.
foreach(program cuload-tests cuload-test-child)
  target_compile_options(${program} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<CONFIG:Release>>:-Og>)
endforeach()

add_test(NAME cuload-tests COMMAND cuload-tests)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

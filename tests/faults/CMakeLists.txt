# The fake GPU, and the program that makes its calls fail.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_compile_options(-O0)

# The name is long because the tests write other libraries' names over it.
add_library(cuload-fake-stack SHARED stack/driver.cpp stack/libraries.cpp stack/legacy.cpp)
target_link_libraries(cuload-fake-stack PRIVATE cuload::cuload)
set_target_properties(cuload-fake-stack PROPERTIES OUTPUT_NAME cuload-fake-stack-with-room-for-a-much-longer-name
  SKIP_BUILD_RPATH ON)

# Optimised, so that it holds its own copy of the code and shares only the statics.
add_library(cuload-test-faults-plugin MODULE programs/plugin.cpp)
target_link_libraries(cuload-test-faults-plugin PRIVATE cuload::cuload)
target_compile_options(cuload-test-faults-plugin PRIVATE -O2)

add_executable(cuload-test-faults programs/main.cpp programs/host.cpp programs/stories.cpp programs/last_stories.cpp
  programs/cost_stories.cpp programs/many_plans.cpp programs/refusals.cpp programs/trial.cpp stack/world.cpp)
set_target_properties(cuload-test-faults PROPERTIES UNITY_BUILD ${CULOAD_JOIN_TESTS} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(cuload-test-faults PRIVATE cuload-separate)
# The fake libraries find their shared state in it.
set_target_properties(cuload-test-faults PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(cuload-tests cuload-test-faults cuload-fake-stack cuload-test-faults-plugin)

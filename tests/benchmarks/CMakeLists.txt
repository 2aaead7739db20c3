# The benchmarks' Python: the sums of report.py, and the rows that torch_baseline.py gets from cuload-bench.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
add_test(NAME cuload-python-benchmarks COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks"
  "CULOAD_TEST_BENCH=$<$<TARGET_EXISTS:cuload-bench>:$<TARGET_FILE:$<IF:$<TARGET_EXISTS:cuload-bench>,cuload-bench,cuload-tests>>>"
  "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/scripts_test.py")
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  set_tests_properties(cuload-python-benchmarks PROPERTIES DISABLED ON)
endif()

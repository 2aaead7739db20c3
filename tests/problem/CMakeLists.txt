# The program behind against_pytorch.py. It is built only when it is asked for by name.
add_executable(cuload-test-activations EXCLUDE_FROM_ALL programs/activations.cpp)
target_link_libraries(cuload-test-activations PRIVATE cuload-separate)

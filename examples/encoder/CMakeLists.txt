# cuload-encoder, the program that run.py drives.
cuload_add_program(cuload-encoder main.cpp)
target_link_libraries(cuload-encoder PRIVATE cuload-separate)

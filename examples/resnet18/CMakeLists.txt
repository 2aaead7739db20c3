# cuload-resnet18, the program that run.py drives.
cuload_add_program(cuload-resnet18 main.cpp)
target_link_libraries(cuload-resnet18 PRIVATE cuload-separate)

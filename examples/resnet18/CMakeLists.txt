# cuload-resnet18, the program that run.py drives. It shares the compiled bodies of the tests where those are built.
cuload_add_program(cuload-resnet18 main.cpp)
target_link_libraries(cuload-resnet18 PRIVATE $<TARGET_NAME_IF_EXISTS:cuload-separate>)

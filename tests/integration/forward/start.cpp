// A program that knows nothing of CUDA, and calls a shared library that does.
void report();

int main() { report(); }

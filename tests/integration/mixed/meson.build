# A project that forwards cudart through a subproject.
project('mixed', 'cpp', default_options: ['cpp_std=c++17', 'buildtype=plain'])
subproject('cuload')
executable('app', 'main.cpp', cpp_args: '-DCULOAD_SEPARATE', dependencies: dependency('cuload-forward-cudart'))

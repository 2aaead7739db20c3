# A project that gets cuload from a wrap or an installed package.
project('consumer', 'cpp', default_options: ['cpp_std=c++17', 'warning_level=0', 'buildtype=plain'])
executable('app', 'main.cpp', dependencies: dependency('cuload', version: '>=0.1'))

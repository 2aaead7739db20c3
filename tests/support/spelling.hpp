// Tests spell names as Linux does. These give Windows' counterparts there, and change nothing elsewhere.
#pragma once

#include <string>

namespace test {

/// Respells each library's name in `text`: "libcudart.so.11.0" is "cudart64_110.dll".
std::string here(const std::string& text);

/// Respells a path below a machine's root: "usr/lib" is "Windows/System32", and a toolkit's "lib64" is "bin".
std::string place_here(const std::string& relative);

/// Respells a list of paths: the colons between them are semicolons.
std::string list_here(const std::string& list);

}  // namespace test

// Starts a process and waits for it: the one step of running a program that differs between systems.
#pragma once

#include "process.hpp"

namespace test {

/// `environment` holds "NAME=value". The process writes its two streams to the files `out` and `err`.
int spawn_and_wait(Strings command, Strings environment, const std::string& out, const std::string& err);

}  // namespace test

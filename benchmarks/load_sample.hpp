// One timed load, taken in a fresh process and read back by its parent.
#pragma once

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cuload/load.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "statistics.hpp"

namespace bench {

struct Sample {
  double ms = 0;
  double bytes = 0;
  double peak_bytes = 0;
  bool mapped_more = false;
  std::string path;
};

inline bool cublas_or_cudnn_is_mapped() {
  std::ifstream maps("/proc/self/maps");
  if (!maps) throw std::runtime_error("cannot read /proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.find("/libcublas") != std::string::npos || line.find("/libcudnn") != std::string::npos) return true;
  return false;
}

/// By every read call of this process so far. Zero where the kernel keeps no count.
inline long long bytes_read() {
  std::string label;
  long long count = 0;
  std::ifstream("/proc/self/io") >> label >> count;
  return count;
}

/// With no path, calls load(). With "cudart", it wants no other library.
inline void sample_here(std::string path) {
  std::optional<cuload::Libraries> libraries;
  cuload::Options options;
  if (path == "cudart") options.cublas.need = options.cudnn.need = cuload::Need::optional;
  const long long before = bytes_read();
  const double seconds = seconds_of([&] {
    if (path.empty() || path == "cudart")
      libraries = cuload::load(options).value();
    else if (!dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
      throw std::runtime_error(dlerror());
  });
  const long long bytes = bytes_read() - before;
  if (libraries) path = libraries->info(cuload::Library::cudart)->path;
  std::cout << seconds * 1e3 << ' ' << bytes << " 0 " << cublas_or_cudnn_is_mapped() << ' ' << path << '\n';
}

inline std::optional<Sample> sample_in_child(std::vector<std::string> command) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  pid_t child = 0;
  const int refused = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::stringstream printed;
  char block[512];
  for (ssize_t size = 0; (size = read(ends[0], block, sizeof block)) > 0;) printed.write(block, size);
  close(ends[0]);

  int status = 0;
  Sample sample;
  if (refused || waitpid(child, &status, 0) != child || status != 0 ||
      !std::getline(printed >> sample.ms >> sample.bytes >> sample.peak_bytes >> sample.mapped_more >> std::ws,
                    sample.path))
    return std::nullopt;
  return sample;
}

inline Sample sample_of(const std::vector<std::string>& command) {
  const auto sample = sample_in_child(command);
  if (!sample) throw std::runtime_error("a child process failed");
  return *sample;
}

}  // namespace bench

// cuload-bench-load: the first load() of a process, beside a bare dlopen of the same cudart. Links no CUDA library.
#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cuload/load.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "input/arguments.hpp"
#include "json.hpp"
#include "statistics.hpp"

namespace bench { namespace {

constexpr const char* load_usage = R"(usage: cuload-bench-load [--rounds N] [--json]
Times the first cuload::load() of fresh processes, with warm file caches, beside a bare dlopen of the same cudart.
Exits 1 if loading fails, or if it maps cuBLAS or cuDNN. Needs no GPU.
)";

struct Sample {
  double ms = 0;
  bool mapped_more = false;
  std::string path;
};

bool cublas_or_cudnn_is_mapped() {
  std::ifstream maps("/proc/self/maps");
  if (!maps) throw std::runtime_error("cannot read /proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.find("/libcublas") != std::string::npos || line.find("/libcudnn") != std::string::npos) return true;
  return false;
}

/// With no path, calls load().
void sample_here(std::string path) {
  std::optional<cuload::Libraries> libraries;
  const double seconds = seconds_of([&] {
    if (path.empty())
      libraries = cuload::load().value();
    else if (!dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
      throw std::runtime_error(dlerror());
  });
  if (libraries) path = libraries->info(cuload::Library::cudart)->path;
  std::cout << seconds * 1e3 << ' ' << cublas_or_cudnn_is_mapped() << ' ' << path << '\n';
}

Sample sample_in_child(std::string path) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::string self = "/proc/self/exe", option = "--sample";
  char* const words[] = {self.data(), option.data(), path.data(), nullptr};
  pid_t child = 0;
  const int refused = posix_spawn(&child, self.c_str(), &actions, nullptr, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::stringstream printed;
  char block[512];
  for (ssize_t size = 0; (size = read(ends[0], block, sizeof block)) > 0;) printed.write(block, size);
  close(ends[0]);

  int status = 0;
  Sample sample;
  if (refused || waitpid(child, &status, 0) != child || status != 0 ||
      !std::getline(printed >> sample.ms >> sample.mapped_more >> std::ws, sample.path))
    throw std::runtime_error("a child process failed");
  return sample;
}

int run(int rounds, bool as_json) {
  const std::string path = sample_in_child("").path;  // also warms the file caches
  std::vector<double> samples[2];
  bool mapped_more = false;
  for (const std::size_t turn : interleaved(2, rounds)) {
    const Sample sample = sample_in_child(turn == 0 ? "" : path);
    samples[turn].push_back(sample.ms);
    mapped_more = mapped_more || sample.mapped_more;
  }
  const double load_ms = median(samples[0]), dlopen_ms = median(samples[1]);
  if (as_json)
    std::cout << json::object({{"path", json::string(path)},
                               {"rounds", std::to_string(rounds)},
                               {"load_ms", json::number(load_ms)},
                               {"dlopen_ms", json::number(dlopen_ms)},
                               {"cublas_or_cudnn_mapped", json::boolean(mapped_more)}})
              << '\n';
  else
    std::printf("%s, medians of %d fresh processes\nload()  %.3f ms\ndlopen  %.3f ms\ncuBLAS or cuDNN mapped: %s\n",
                path.c_str(), rounds, load_ms, dlopen_ms, mapped_more ? "YES" : "no");
  return mapped_more ? 1 : 0;
}

}}  // namespace bench

int main(int argc, char** argv) {
  int status_on_error = 1;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 2 && words[0] == "--sample") {
      bench::sample_here(words[1]);
      return 0;
    }
    status_on_error = 2;
    const bench::Arguments arguments = bench::parse_arguments(words);
    if (arguments.help) return std::fputs(bench::load_usage, stdout) < 0;
    if (arguments.gemm || arguments.conv || !arguments.only.empty() || arguments.host || arguments.list ||
        arguments.verbose)
      throw std::runtime_error("the only options are --rounds and --json");
    status_on_error = 1;
    return bench::run(arguments.rounds.value_or(40), arguments.json);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuload-bench-load: %s\n", error.what());
    return status_on_error;
  }
}

// cuload-bench-load: the first load() of a process, beside a bare dlopen and cuda-pathfinder. Links no CUDA
// library.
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
Times the first cuload::load() of fresh processes, with warm file caches, beside a bare dlopen of the same cudart
and, where python3 has it, cuda-pathfinder's load_nvidia_dynamic_lib("cudart"). Also counts the bytes that each reads.
Exits 1 if loading fails, or if it maps cuBLAS or cuDNN. Needs no GPU.
)";

/// Prints what `sample_here` prints, or nothing if it cannot load. Starting Python and the import are not timed.
constexpr const char* pathfinder_script = R"(
import time
def bytes_read():
    try:
        with open("/proc/self/io") as io:
            return int(io.readline().split()[1])
    except OSError:
        return 0
try:
    from cuda.pathfinder import load_nvidia_dynamic_lib
    before, start = bytes_read(), time.perf_counter()
    loaded = load_nvidia_dynamic_lib("cudart")
    print((time.perf_counter() - start) * 1e3, bytes_read() - before, 0, loaded.abs_path)
except Exception:
    pass
)";

struct Sample {
  double ms = 0;
  double bytes = 0;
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

/// By every read call of this process so far. Zero where the kernel keeps no count.
long long bytes_read() {
  std::string label;
  long long count = 0;
  std::ifstream("/proc/self/io") >> label >> count;
  return count;
}

/// With no path, calls load().
void sample_here(std::string path) {
  std::optional<cuload::Libraries> libraries;
  const long long before = bytes_read();
  const double seconds = seconds_of([&] {
    if (path.empty())
      libraries = cuload::load().value();
    else if (!dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
      throw std::runtime_error(dlerror());
  });
  const long long bytes = bytes_read() - before;
  if (libraries) path = libraries->info(cuload::Library::cudart)->path;
  std::cout << seconds * 1e3 << ' ' << bytes << ' ' << cublas_or_cudnn_is_mapped() << ' ' << path << '\n';
}

std::optional<Sample> sample_in_child(std::vector<std::string> command) {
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
      !std::getline(printed >> sample.ms >> sample.bytes >> sample.mapped_more >> std::ws, sample.path))
    return std::nullopt;
  return sample;
}

struct Contender {
  std::string key;
  std::vector<std::string> command;
  std::string path = {};
  std::vector<double> ms = {};
  std::vector<double> bytes = {};
};

Sample sample_of(const Contender& contender) {
  const auto sample = sample_in_child(contender.command);
  if (!sample) throw std::runtime_error("a child process failed");
  return *sample;
}

int run(int rounds, bool as_json) {
  std::vector<Contender> contenders = {{"load", {"/proc/self/exe", "--sample", ""}}};
  const std::string path = sample_of(contenders[0]).path;  // also warms the file caches
  contenders.push_back({"dlopen", {"/proc/self/exe", "--sample", path}});
  const Contender pathfinder = {"pathfinder", {"python3", "-c", pathfinder_script}};
  const bool has_pathfinder = sample_in_child(pathfinder.command).has_value();
  if (has_pathfinder) contenders.push_back(pathfinder);

  bool mapped_more = false;
  for (const std::size_t turn : interleaved(contenders.size(), rounds)) {
    Contender& contender = contenders[turn];
    const Sample sample = sample_of(contender);
    contender.path = sample.path;
    contender.ms.push_back(sample.ms);
    contender.bytes.push_back(sample.bytes);
    mapped_more = mapped_more || sample.mapped_more;
  }
  if (as_json) {
    const auto figure = [&](std::size_t index, std::vector<double> Contender::*values) {
      return index < contenders.size() ? json::number(median(contenders[index].*values)) : "null";
    };
    std::cout << json::object({{"path", json::string(path)},
                               {"rounds", std::to_string(rounds)},
                               {"load_ms", figure(0, &Contender::ms)},
                               {"load_bytes_read", figure(0, &Contender::bytes)},
                               {"dlopen_ms", figure(1, &Contender::ms)},
                               {"dlopen_bytes_read", figure(1, &Contender::bytes)},
                               {"pathfinder_ms", figure(2, &Contender::ms)},
                               {"pathfinder_bytes_read", figure(2, &Contender::bytes)},
                               {"cublas_or_cudnn_mapped", json::boolean(mapped_more)}})
              << '\n';
  } else {
    std::printf("medians of %d fresh processes\n", rounds);
    for (const Contender& contender : contenders)
      std::printf("%-10s %8.3f ms %7.0f KiB read  %s\n", contender.key.c_str(), median(contender.ms),
                  median(contender.bytes) / 1024, contender.path.c_str());
    if (!has_pathfinder) std::puts("pathfinder not run: python3 lacks it, or it found no cudart");
    std::printf("cuBLAS or cuDNN mapped: %s\n", mapped_more ? "YES" : "no");
  }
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

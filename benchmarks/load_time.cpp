// cuload-bench-load: the first load() of a process, beside a bare dlopen and cuda-pathfinder. Links no CUDA
// library.
#include "input/arguments.hpp"
#include "json.hpp"
#include "load_scale.hpp"

namespace bench { namespace {

constexpr const char* load_usage = R"(usage: cuload-bench-load [--scale] [--rounds N] [--json]
Times the first cuload::load() of fresh processes, with warm file caches, beside a bare dlopen of the same cudart
and, where python3 has it, cuda-pathfinder's load_nvidia_dynamic_lib("cudart"). Also counts the bytes that each reads.
The row "cudart" is a load() that wants neither cuBLAS nor cuDNN.
Exits 1 if loading fails, or if it maps cuBLAS or cuDNN. Needs no GPU.
With --scale, compares the time and memory of large made-up searches with those of a tenth their size.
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
    print((time.perf_counter() - start) * 1e3, bytes_read() - before, 0, 0, loaded.abs_path)
except Exception:
    pass
)";

struct Contender {
  std::string key;
  std::vector<std::string> command;
  std::string path = {};
  std::vector<double> ms = {};
  std::vector<double> bytes = {};
};

int run(int rounds, bool as_json) {
  std::vector<Contender> contenders = {{"load", {"/proc/self/exe", "--sample", ""}}};
  const std::string path = sample_of(contenders[0].command).path;  // also warms the file caches
  contenders.push_back({"dlopen", {"/proc/self/exe", "--sample", path}});
  contenders.push_back({"cudart", {"/proc/self/exe", "--sample", "cudart"}});
  const Contender pathfinder = {"pathfinder", {"python3", "-c", pathfinder_script}};
  const bool has_pathfinder = sample_in_child(pathfinder.command).has_value();
  if (has_pathfinder) contenders.push_back(pathfinder);

  bool mapped_more = false;
  for (const std::size_t turn : interleaved(contenders.size(), rounds)) {
    Contender& contender = contenders[turn];
    const Sample sample = sample_of(contender.command);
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
                               {"cudart_only_ms", figure(2, &Contender::ms)},
                               {"cudart_only_bytes_read", figure(2, &Contender::bytes)},
                               {"pathfinder_ms", figure(3, &Contender::ms)},
                               {"pathfinder_bytes_read", figure(3, &Contender::bytes)},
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
    std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 2 && words[0] == "--sample") {
      bench::sample_here(words[1]);
      return 0;
    }
    if (words.size() == 1 && words[0] == "--sample-search") {
      bench::sample_search_here();
      return 0;
    }
    status_on_error = 2;
    const auto others_end = std::remove(words.begin(), words.end(), "--scale");
    const bool scale = others_end != words.end();
    words.erase(others_end, words.end());
    const bench::Arguments arguments = bench::parse_arguments(words);
    if (arguments.help) return std::fputs(bench::load_usage, stdout) < 0;
    if (arguments.gemm || arguments.conv || !arguments.only.empty() || arguments.host || arguments.list ||
        arguments.verbose)
      throw std::runtime_error("the only options are --scale, --rounds and --json");
    status_on_error = 1;
    if (scale) return bench::run_scale(arguments.rounds.value_or(5), arguments.json);
    return bench::run(arguments.rounds.value_or(40), arguments.json);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuload-bench-load: %s\n", cuload::detail::printable(error.what(), true).c_str());
    return status_on_error;
  }
}

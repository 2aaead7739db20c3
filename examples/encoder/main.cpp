// Prints the all-MiniLM-L6-v2 embedding of each sentence in a file of token ids.
#include <chrono>
#include <cstdio>
#include <fstream>

#include "encoder.hpp"
#include "graph.hpp"

namespace {

constexpr const char* usage =
    "usage: cuload-encoder KERNELS WEIGHTS TOKENS [--measure] [--time]\n"
    "  KERNELS    examples/encoder/kernels.cu\n"
    "  WEIGHTS    weights.f16, which run.py --export writes\n"
    "  TOKENS     A sentence on each line, as up to 256 token ids. -1 is padding.\n"
    "  --measure  Plans time their candidates, and do not choose by rule.\n"
    "  --time     Also prints the microseconds of one pass as a CUDA graph, and that graph's embeddings.";

struct Arguments {
  std::vector<std::string> files;
  bool measure = false, time = false;
};

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (const std::string& word : words) {
    if (word == "--measure")
      arguments.measure = true;
    else if (word == "--time")
      arguments.time = true;
    else if (word.rfind("--", 0) == 0)
      throw std::runtime_error("unknown option " + word + "\n" + usage);
    else
      arguments.files.push_back(word);
  }
  if (arguments.files.size() != 3) throw std::runtime_error(usage);
  return arguments;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content, block(std::size_t{1} << 20, '\0');
  while (file.read(block.data(), static_cast<std::streamsize>(block.size())) || file.gcount() > 0)
    content.append(block, 0, static_cast<std::size_t>(file.gcount()));
  if (!file.eof()) throw std::runtime_error("cannot read " + path);
  return content;
}

std::string read_weights(const std::string& path) {
  std::string weights = read_file(path);
  if (weights.size() != encoder::weights_bytes)
    throw std::runtime_error(path + " holds " + std::to_string(weights.size()) + " bytes, and the weights that " +
                             "run.py --export writes have " + std::to_string(encoder::weights_bytes));
  return weights;
}

void print(const std::vector<float>& embeddings) {
  for (std::size_t i = 0; i < embeddings.size(); ++i)
    std::printf("%.6f%c", static_cast<double>(embeddings[i]), (i + 1) % encoder::width ? ' ' : '\n');
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the embeddings");
}

/// run.py times PyTorch in the same way.
double median_microseconds(cuload::Context& gpu, const encoder::Graph& graph) {
  constexpr int rounds = 15, passes_per_round = 20;
  std::array<std::chrono::duration<double, std::micro>, rounds> laps = {};
  for (auto& lap : laps) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < passes_per_round; ++i) graph.launch();
    gpu.synchronize().value();
    lap = std::chrono::steady_clock::now() - start;
  }
  std::sort(laps.begin(), laps.end());
  return laps[rounds / 2].count() / passes_per_round;
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments = parse_arguments({argv + 1, argv + argc});
  const std::string kernel_source = read_file(arguments.files[0]);
  const std::string host_weights = read_weights(arguments.files[1]);
  const encoder::Batch batch = encoder::parse_batch(read_file(arguments.files[2]), arguments.files[2]);

  const cuload::Libraries cuda = cuload::load().value();
  cuload::Context gpu = cuload::Context::create(cuda).value();
  cuload::Buffer weights = gpu.allocate(host_weights.size()).value();
  weights.upload(host_weights.data(), host_weights.size()).value();

  encoder::Encoder model(gpu, encoder::locate_weights(static_cast<const encoder::Half*>(weights.data())),
                         kernel_source, batch.sentences, batch.length, arguments.measure);
  model.upload(batch);
  model.enqueue();
  print(model.download());
  if (!arguments.time) return 0;

  for (const cuload::GemmPlan* plan : model.products().all()) {
    const std::string choice = plan->describe();
    std::fprintf(stderr, "%s\n", choice.substr(0, choice.find('\n')).c_str());
  }
  // A pass over other tokens comes first, so that the right embeddings can only come from the graph.
  model.upload({batch.sentences, batch.length, std::vector<int>(batch.tokens.size(), 0)});
  model.enqueue();
  model.upload(batch);
  const encoder::Graph graph(cuda.cudart(), gpu.stream(), [&] { model.enqueue(); });
  std::printf("%.2f\n", median_microseconds(gpu, graph));
  print(model.download());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Takes the baseline's place in a build without a toolkit.
#include <stdexcept>

#include "baseline.hpp"

namespace bench::baseline {
namespace {
[[noreturn]] void absent() { throw std::logic_error("this build has no baseline"); }
}  // namespace

bool available() { return false; }
std::vector<Runner> candidates(Gpu&, const GemmRow&, const Operands&, const Search&) { absent(); }
std::vector<Runner> candidates(Gpu&, const ConvRow&, const Operands&, const Search&) { absent(); }
void precompile(cuload::Context&, const GemmRow&) { absent(); }
void precompile(cuload::Context&, const ConvRow&) { absent(); }
void repeat_get_device(int) { absent(); }
void repeat_sgemm(int, cublasContext*, int, const Operands&) { absent(); }

}  // namespace bench::baseline

// Takes the baseline's place in a build without a toolkit.
#include <stdexcept>

#include "baseline.hpp"

namespace bench::baseline {
namespace {
[[noreturn]] void absent() { throw std::logic_error("this build has no baseline"); }
}  // namespace

bool available() { return false; }
Runner prepare(const GemmRow&, CUstream_st*, const Operands&) { absent(); }
Runner prepare(const ConvRow&, CUstream_st*, const Operands&) { absent(); }
void repeat_get_device(int) { absent(); }
void repeat_sgemm(int, cublasContext*, int, const Operands&) { absent(); }

}  // namespace bench::baseline

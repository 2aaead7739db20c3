// What the sweeps on the host and on a GPU share: the problem that a seed stands for, and the list of strategies.
#pragma once

#include "support/cases.hpp"

namespace test {

struct ListedStrategy {
  /// Its candidates' names, up to any ':' or '#'.
  const char* name;
  /// The vendor's library that it calls, and whether it has a kernel that only NVRTC can make.
  cuload::Library vendor;
  bool needs_nvrtc = false;
  int least_capability = 0;
  bool needs_wgmma = false;

  [[nodiscard]] bool suits(const cuload::detail::Target& machine) const {
    return (machine.has_nvrtc || !needs_nvrtc) && machine.capability >= least_capability &&
           (machine.has_wgmma || !needs_wgmma);
  }
};

/// Every strategy. The sweeps fail if one of these never comes up, or if another one does.
inline constexpr ListedStrategy strategies[] = {
    {"direct", cuload::Library::none},
    {"cublaslt", cuload::Library::cublaslt},
    {"cublaslt+epilogue", cuload::Library::cublaslt},
    {"pad", cuload::Library::cublaslt},
    {"pad+split-n", cuload::Library::cublaslt},
    {"swap", cuload::Library::cublaslt},
    {"split-k", cuload::Library::cublaslt},
    {"widen", cuload::Library::cublaslt},
    {"fold", cuload::Library::cublaslt},
    {"gemm", cuload::Library::cublaslt},
    {"im2col+gemm", cuload::Library::cublaslt},
    {"cudnn", cuload::Library::cudnn},
    {"cudnn+epilogue", cuload::Library::cudnn},
    {"repack+cudnn", cuload::Library::cudnn},
    {"repack+cudnn+epilogue", cuload::Library::cudnn},
    {"pad-channels+cudnn", cuload::Library::cudnn},
    {"channels-last+cudnn", cuload::Library::cudnn},
    {"space-to-depth+cudnn", cuload::Library::cudnn},
    {"widen+cudnn", cuload::Library::cudnn},
    {"split-f32", cuload::Library::cublaslt, true, 70},
    {"tiled", cuload::Library::none, true},
    {"dot", cuload::Library::none, true},
    {"batched", cuload::Library::none, true, 75},
    {"axpy", cuload::Library::none, true},
    {"depthwise", cuload::Library::none, true},
    {"planar", cuload::Library::none, true},
    {"banded", cuload::Library::none, true, 75},
    {"stem", cuload::Library::none, true, 75},
    {"window", cuload::Library::none, true, 75},
    {"short-sum", cuload::Library::none, true},
    {"implicit", cuload::Library::none, true},
    {"wgmma", cuload::Library::none, true, 90, true},
    {"repack+wgmma", cuload::Library::none, true, 90, true},
    {"gather+wgmma", cuload::Library::none, true, 90, true},
};

inline std::string strategy_of(const cuload::detail::Program& program) {
  // A folded batch goes on to any of the other strategies.
  if (cuload::detail::starts_with(program.name, "fold+")) return "fold";
  return program.name.substr(0, program.name.find_first_of("#:"));
}

/// A random problem and its candidates. It has no operands yet, so it is cheap to look through many.
class SweepProblem {
 public:
  /// `machine` becomes `target`, with random promises of the caller and perhaps without a library.
  SweepProblem(unsigned seed, std::int64_t budget, const cuload::detail::Target& machine);

  [[nodiscard]] Case with_operands() const;

  cuload::detail::Target target;
  cuload::detail::Programs programs;
  std::string description;

 private:
  unsigned seed_;
  std::variant<cuload::GemmProblem, cuload::ConvProblem> problem_;
};

}  // namespace test

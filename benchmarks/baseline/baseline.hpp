// The vendor's own choices, called as a program that links the vendor's libraries would call them.
#pragma once

#include "../gpu.hpp"

struct cublasContext;

namespace bench::baseline {

/// False in a build without a toolkit, where the other functions throw.
bool available();

struct Search {
  /// The most fused candidates, and the most bare ones. With 1, only the first choice is given. With more, a
  /// convolution in NCHW or with f32 tensors also gets engines that cuDNN's heuristics rank lower.
  std::size_t candidates = 1;
  /// Admits the cuDNN engines that are compiled for each shape.
  bool compiled_engines = false;
};

/// The vendor's first choice, and then its other candidates. Each has run once on `trial`. These throw if the
/// vendor has no way to compute the row.
std::vector<Runner> candidates(Gpu& gpu, const GemmRow& row, const Operands& trial, const Search& search = {});
std::vector<Runner> candidates(Gpu& gpu, const ConvRow& row, const Operands& trial, const Search& search = {});

/// Compiles the pass that follows a bare product into the process's cache. Any thread may call these. A failure
/// comes again, and is reported, in `candidates`.
void precompile(cuload::Context& context, const GemmRow& row);
void precompile(cuload::Context& context, const ConvRow& row);

/// These loop themselves, so that nothing but the linked call is in the loop.
void repeat_get_device(int count);
void repeat_sgemm(int count, cublasContext* handle, int size, const Operands& operands);

}  // namespace bench::baseline

// A candidate as data: a short list of steps over the caller's operands and offsets into a workspace.
#pragma once

#include <memory>
#include <variant>

#include "../../load/tables/driver.hpp"
#include "loop.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// A further argument that some kernels take last. It holds addresses, so it is written anew for each run.
class LastArgument {
 public:
  struct alignas(64) Bytes {
    unsigned char all[1024];
  };

  LastArgument() = default;
  LastArgument(const LastArgument&) = delete;
  LastArgument& operator=(const LastArgument&) = delete;
  virtual ~LastArgument() = default;

  virtual Result<void> write(const driver::Table& api, const Pointers& pointers, Bytes& bytes) const = 0;
};

/// One launch of a kernel of ours. It takes the three pointers, the epilogue, the run's m and the sizes.
struct KernelCall {
  /// The file in kernels/, and the kernel's name up to its last template argument, which says how it knows `sizes`.
  std::string file, name;
  Ref out, first, second;
  Epilogue epilogue = {};
  /// The fields of a struct of kernels/sizes.cuh, and whether they need 64 bits.
  std::vector<std::int64_t> sizes = {};
  bool wide = false;
  std::array<std::int64_t, 3> grid = {1, 1, 1};
  std::int64_t threads = 256;
  std::int64_t shared_bytes = 0;
  /// If set, this is the kernel, and it takes no sizes.
  std::string ptx = {};
  std::shared_ptr<const LastArgument> last = {};
  /// The blocks of a cluster, along x.
  std::int64_t cluster = 1;
};

/// Writes each f32 row three times along k as f16, scaled by a power of two: as its low half in part `low_part`,
/// and as its high half in the other two. `scales` receives what undoes the scaling, for each row of each batch.
struct Halves {
  Matrix from, to;
  Ref scales;
  std::int64_t rows = 0, k = 0, batch = 1;
  int low_part = 0;
};

/// Writes a GEMM's row-major output from the product of two Halves.
struct Unscale {
  Gemm gemm;
  Matrix product;
  Ref row_scales, column_scales;
};

/// Copies a flat tensor into one with channels last, and zeros in any further channels.
struct Pack {
  Tensor from, to;
  /// That of `from`. With `thirds`, the copy holds three bf16 for each number.
  Type type = Type::f32;
  bool thirds = false;
  /// Whether its one row of pixels ends at each run's own m.
  bool is_ranged = false;
};
using Packs = std::vector<Pack>;

struct Step {
  /// What it computes, which a host can replay whatever carries it out.
  std::variant<Loop, Gemm, Conv, Halves, Unscale, Packs> work;
  /// A kernel of our own that does the work. Without one, a GEMM goes to cuBLASLt and a convolution to cuDNN.
  std::optional<KernelCall> kernel = {};
  /// Whether it only repacks constants, and so runs once, when the plan is made.
  bool once = false;
};

struct Program {
  /// Identifies it among a problem's candidates, in descriptions and in the store.
  std::string name;
  std::vector<Step> steps = {};
  /// Bytes of workspace for the steps' tensors. What a vendor's library asks for comes on top.
  std::int64_t workspace = 0;
  std::int64_t packed = 0;
  /// How many of the vendor's choices for its first vendor step are worth trying, and which of them this is.
  int choices = 1;
  int choice = 0;
  /// Whether its kernels are compiled for its sizes alone. Otherwise they serve every shape of their kind.
  bool fixes_sizes = false;
  /// Whether that makes them enough faster to be worth a compilation for each shape.
  bool gains_by_fixing = false;
  /// Whether the vendor's library takes seconds to build it, which only a generous budget allows.
  bool slow_to_build = false;
  /// Above 0, the cycles that it is expected to take. Not all tiles of its kernel are worth a compilation.
  double estimate = 0;

  // Only the rules set these.
  /// Whether the rules expect it to beat the vendor's default. Such a one is tried early, and taken unmeasured.
  bool preferred = false;
  /// Whether it is only for when nothing else can run.
  bool last_resort = false;

  Ref reserve(std::int64_t elements, Type type, bool constant = false) {
    std::int64_t& used = constant ? packed : workspace;
    const Ref ref = {constant ? Role::packed : Role::workspace, used};
    used += round_up(elements * width_of(type), workspace_alignment);
    return ref;
  }

  void add(const Loop& loop) { steps.push_back({loop.simplified(), {}, loop.out.role == Role::packed}); }
  void add(Gemm gemm) {
    gemm.normalize();
    steps.push_back({gemm});
  }
  void add(const Conv& conv) { steps.push_back({conv}); }
};

using Programs = std::vector<Program>;

}}}  // namespace cuload::v1::detail

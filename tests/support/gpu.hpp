// What tests on a GPU share: the skip, and a Case's operands in device memory between guard bytes.
#pragma once

#include "support/cases.hpp"
#include "support/skip.hpp"

namespace test {

/// The libraries of this machine, if it has a usable GPU.
const cuload::Result<cuload::Libraries>& gpu_libraries();

#define NEEDS_GPU() \
  if (!::test::gpu_libraries()) SKIP("no usable GPU")

cuload::Context make_context(const cuload::ContextOptions& options = {});

/// Device memory with poisoned bytes on either side.
class Guarded {
 public:
  Guarded() = default;
  /// The data begins `shift` bytes past a multiple of 256.
  Guarded(cuload::Context& context, std::size_t bytes, std::size_t shift = 0);

  [[nodiscard]] void* data() const { return size_ ? static_cast<char*>(buffer_.data()) + start_ : nullptr; }
  void write(const Bytes& bytes);
  [[nodiscard]] Bytes read() const;
  [[nodiscard]] bool intact() const;

 private:
  static constexpr std::size_t guard = 1024;
  cuload::Buffer buffer_;
  std::size_t start_ = 0, size_ = 0;
};

class OnDevice {
 public:
  /// With `misaligned`, each operand is aligned to its element size and no more.
  OnDevice(cuload::Context& context, const Case& problem, bool misaligned = false);

  [[nodiscard]] void* operator[](Role role) const {
    return operands_[static_cast<std::size_t>(role == Role::residual && case_.is_in_place ? Role::out : role)]
        .data();
  }
  [[nodiscard]] cuload::GemmArgs gemm_args() const;
  [[nodiscard]] cuload::ConvArgs conv_args(cuload::Direction direction = cuload::Direction::forward) const;

  /// Copies one of the Case's operands to the device again.
  void upload(Role role);
  /// Empty if the output is right and its guards are whole. Puts the output back as it was before the run.
  std::string fault();

  /// Packs and runs a candidate with guarded workspaces, and returns its `fault` or theirs.
  cuload::Result<std::string> run(cuload::Context& context, const cuload::detail::Executable& executable);

 private:
  const Case& case_;
  std::array<Guarded, cuload::detail::caller_roles> operands_;
};

/// Captures what `enqueue` puts on a stream, and launches it.
void run_captured(cuload::Stream stream, const std::function<void()>& enqueue,
                  const std::function<void()>& before_launch = {});

}  // namespace test

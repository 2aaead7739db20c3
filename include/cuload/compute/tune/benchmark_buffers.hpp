// Scratch operands for trial runs, and the check of a candidate's output against the host's.
//
// Each operand repeats a short random pattern. The host so knows every input without holding it, and can work out
// any output element of a problem of any size.
#pragma once

#include "../program/task.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class BenchmarkBuffers {
 public:
  static Result<BenchmarkBuffers> create(const std::shared_ptr<Device>& device, const Task& task,
                                         const Target& target) {
    BenchmarkBuffers buffers(device, task);
    if (const auto ok = buffers.allocate(target); !ok) return ok.error();
    return buffers;
  }

  /// Does the host's part alone. `allocate` must follow.
  BenchmarkBuffers(std::shared_ptr<Device> device, const Task& task) : device_(std::move(device)), task_(&task) {
    pointers_.rows = task.rows;
    HostOperands host = {{}, period};
    for (std::size_t role = 0; role < caller_roles; ++role) {
      if (task.operands[role].bytes) patterns_[role] = pattern_of(task.operands[role].type, role + 1);
      host.pointers.of[role] = patterns_[role].data();
    }
    const std::int64_t samples =
        std::min(std::clamp<std::int64_t>((1 << 19) / (task.oracle.terms + 1), 4, 48), task.oracle.count());
    for (std::int64_t i = 0; i < samples; ++i)
      expected_.push_back(task.oracle.expect(host, task.oracle.sample(i, samples)));
  }

  Result<void> allocate(const Target& target) {
    for (std::size_t role = 0; role < caller_roles; ++role)
      if (auto ok = add_operand(static_cast<Role>(role), trial_shift(task_->operands[role], target)); !ok)
        return ok;
    return {};
  }

  /// Gives the device's memory back, until the next `allocate`.
  void release() {
    buffers_.clear();
    workspaces_.clear();
  }

  /// How many copies of the second operand take turns.
  [[nodiscard]] std::int64_t copies() const { return copies_; }

  /// The arguments for one candidate, with room for its workspace and its packed constants.
  Result<Pointers> pointers_for(const Executable& executable) {
    const auto needed = static_cast<std::size_t>(round_up(executable.workspace_bytes, workspace_alignment) +
                                                 executable.packed_bytes);
    // Earlier ones stay, because earlier candidates are timed again.
    if (workspaces_.empty() || workspaces_.back().size() < needed) {
      auto buffer = allocate_buffer(device_, needed);
      if (!buffer) return buffer.error();
      workspaces_.push_back(std::move(*buffer));
    }
    Pointers pointers = pointers_;
    pointers[Role::workspace] = workspaces_.back().data();
    pointers[Role::packed] =
        pointers.at({Role::workspace, round_up(executable.workspace_bytes, workspace_alignment)});
    return pointers;
  }

  [[nodiscard]] Pointers rotated(Pointers pointers, std::int64_t call) const {
    pointers[Role::second] = pointers.at({Role::second, call % copies_ * copy_stride_});
    return pointers;
  }

  /// Runs a candidate once, over a poisoned output, and compares a sample of the elements.
  Result<void> check(const Executable& executable, const Pointers& pointers) {
    const auto actual = sample(executable, pointers);
    return actual ? check(*actual) : actual.error();
  }

  [[nodiscard]] Result<void> check(const std::vector<double>& actual) const {
    for (std::size_t i = 0; i < actual.size(); ++i)
      if (!expected_[i].accepts(actual[i]))
        return Error(ErrorCode::wrong_result, cat("cuload: it gave ", actual[i], " for ", expected_[i].value,
                                                  ", beyond ", expected_[i].tolerance, "."));
    return {};
  }

  /// The norm of a sample's errors, over the norm of its true values.
  [[nodiscard]] double relative_error(const std::vector<double>& actual) const {
    double errors = 0, values = std::numeric_limits<double>::min();
    for (std::size_t i = 0; i < actual.size(); ++i) {
      errors = std::hypot(errors, actual[i] - expected_[i].value);
      values = std::hypot(values, expected_[i].value);
    }
    return errors / values;
  }

  /// The run that `check` makes, and the elements that it looks at.
  Result<std::vector<double>> sample(const Executable& executable, const Pointers& pointers) {
    const driver::Table& api = device_->api;
    Stream stream = device_->side_stream();
    const Operand& out = task_->operand(Role::out);
    std::vector<double> actual(expected_.size());
    Result<void> ok = task_->reads_output
                          ? fill(Role::out, out.bytes)
                          : device_->check("cuMemsetD8Async", api.cuMemsetD8Async(address_of(pointers[Role::out]),
                                                                                  0xFF, out.bytes, stream));
    if (ok) ok = executable.pack(pointers, stream);
    if (ok) ok = executable.enqueue(pointers, stream);
    for (std::size_t i = 0; ok && i < actual.size(); ++i) {
      const void* element = pointers.at(Ref{Role::out}.plus(expected_[i].offset, out.type));
      ok = device_->check("cuMemcpyDtoHAsync",
                          api.cuMemcpyDtoHAsync_v2(&actual[i], address_of(element), size_of(out.type), stream));
    }
    const Result<void> finished = device_->synchronize(stream);
    if (!ok || !finished) return ok ? finished.error() : ok.error();
    for (double& value : actual) value = read_number(out.type, &value, 0);
    return actual;
  }

 private:
  /// A prime, so that no row length falls into step with it.
  static constexpr std::int64_t period = 4093;
  static constexpr std::int64_t max_copies = 48;

  static std::vector<char> pattern_of(Type type, std::uint64_t state) {
    std::vector<char> pattern(static_cast<std::size_t>(period) * size_of(type));
    for (std::size_t i = 0; i < static_cast<std::size_t>(period); ++i) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      write_number(type, pattern.data(), i,
                   (static_cast<double>(state >> 11) * 0x1p-52 - 1) * (is_integer(type) ? 4 : 1));
    }
    return pattern;
  }

  Result<void> add_operand(Role role, std::int64_t shift) {
    const Operand& operand = task_->operand(role);
    if (operand.bytes == 0) return {};
    std::size_t bytes = operand.bytes;
    if (role == Role::second && task_->cold_second) {
      copy_stride_ = round_up(static_cast<std::int64_t>(bytes), workspace_alignment);
      copies_ = std::clamp<std::int64_t>(ceil_div(2 * device_->gpu.cache_bytes, copy_stride_), 1, max_copies);
      bytes = static_cast<std::size_t>(copies_ * copy_stride_);
    }
    auto buffer = allocate_buffer(device_, bytes + static_cast<std::size_t>(shift));
    if (!buffer) return buffer.error();
    pointers_[role] = static_cast<char*>(buffer->data()) + shift;
    buffers_.push_back(std::move(*buffer));
    return fill(role, bytes);
  }

  Result<void> fill(Role role, std::size_t bytes) {
    const driver::Table& api = device_->api;
    const std::vector<char>& pattern = patterns_[static_cast<std::size_t>(role)];
    const driver::Address start = address_of(pointers_[role]);
    Stream stream = device_->side_stream();
    auto ok =
        device_->check("cuMemcpyHtoDAsync",
                       api.cuMemcpyHtoDAsync_v2(start, pattern.data(), std::min(pattern.size(), bytes), stream));
    for (std::size_t done = pattern.size(); ok && done < bytes; done *= 2)
      ok = device_->check("cuMemcpyDtoDAsync",
                          api.cuMemcpyDtoDAsync_v2(start + done, start, std::min(done, bytes - done), stream));
    if (!ok) return ok;
    return device_->synchronize(stream);
  }

  std::shared_ptr<Device> device_;
  const Task* task_;
  std::array<std::vector<char>, caller_roles> patterns_;
  std::vector<Buffer> buffers_, workspaces_;
  Pointers pointers_;
  std::int64_t copies_ = 1, copy_stride_ = 0;
  std::vector<Expected> expected_;
};

}}}  // namespace cuload::v1::detail

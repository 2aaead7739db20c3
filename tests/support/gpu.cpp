// Guarded device memory for tests.
#include "support/gpu.hpp"

namespace test {

using namespace cuload;

const Result<Libraries>& gpu_libraries() {
  static const Result<Libraries> libraries = []() -> Result<Libraries> {
    auto loaded = load();
    if (!loaded) return loaded;
    const auto devices = probe(*loaded);
    return devices ? loaded : devices.error();
  }();
  return libraries;
}

Context make_context(const ContextOptions& options) { return Context::create(*gpu_libraries(), options).value(); }

Guarded::Guarded(Context& context, std::size_t bytes, std::size_t shift) : start_(guard + shift), size_(bytes) {
  if (bytes == 0) return;
  buffer_ = context.allocate(start_ + bytes + guard).value();
  gpu_libraries()->cudart().cudaMemsetAsync(buffer_.data(), poison, buffer_.size(), context.stream());
}

void Guarded::write(const Bytes& bytes) {
  if (size_) buffer_.upload(bytes.data(), bytes.size(), start_).value();
}

Bytes Guarded::read() const {
  Bytes bytes(size_);
  if (size_) buffer_.download(bytes.data(), size_, start_).value();
  return bytes;
}

bool Guarded::intact() const {
  if (size_ == 0) return true;
  Bytes guards(start_ + guard);
  buffer_.download(guards.data(), start_).value();
  buffer_.download(&guards[start_], guard, start_ + size_).value();
  return guards == Bytes(guards.size(), poison);
}

OnDevice::OnDevice(Context& context, const Case& problem, bool misaligned) : case_(problem) {
  for (std::size_t role = 0; role < operands_.size(); ++role) {
    const detail::Operand& operand = problem.task.operands[role];
    const bool scale = role >= static_cast<std::size_t>(Role::first_scale);
    operands_[role] = Guarded(context, operand.bytes, misaligned || scale ? size_of(operand.type) : 16);
    upload(static_cast<Role>(role));
  }
}

void OnDevice::upload(Role role) { operands_[static_cast<std::size_t>(role)].write(case_.operand(role)); }

GemmArgs OnDevice::gemm_args() const {
  const OnDevice& at = *this;
  return {at[Role::first],
          at[Role::second],
          at[Role::out],
          at[Role::bias],
          at[Role::residual],
          static_cast<const float*>(at[Role::first_scale]),
          static_cast<const float*>(at[Role::second_scale]),
          case_.task.min_rows ? case_.rows : 0};
}

ConvArgs OnDevice::conv_args(Direction direction) const {
  const OnDevice& at = *this;
  if (direction == Direction::backward_data)
    return ConvArgs::backward_data(at[Role::first], at[Role::second], at[Role::out], at[Role::bias],
                                   at[Role::residual]);
  if (direction == Direction::backward_filter)
    return ConvArgs::backward_filter(at[Role::first], at[Role::second], at[Role::out]);
  return {at[Role::first], at[Role::second], at[Role::out], at[Role::bias], at[Role::residual]};
}

std::string OnDevice::fault() {
  const Guarded& out = operands_[static_cast<std::size_t>(Role::out)];
  std::string found = out.intact() ? case_.fault(out.read()) : "a guard of the output was written to";
  upload(Role::out);
  return found;
}

Result<std::string> OnDevice::run(Context& context, const detail::Executable& executable) {
  const Guarded workspace(context, static_cast<std::size_t>(executable.workspace_bytes));
  const Guarded packed(context, static_cast<std::size_t>(executable.packed_bytes));
  detail::Pointers pointers;
  for (std::size_t role = 0; role < operands_.size(); ++role) pointers.of[role] = (*this)[static_cast<Role>(role)];
  pointers[Role::workspace] = workspace.data();
  pointers[Role::packed] = packed.data();
  pointers.rows = case_.rows;
  Result<void> enqueued = executable.pack(pointers, context.stream());
  if (enqueued) enqueued = executable.enqueue(pointers, context.stream());
  if (!enqueued) {
    upload(Role::out);
    return enqueued.error();
  }
  const std::string found = fault();
  return workspace.intact() && packed.intact() ? found : "a guard of a workspace was written to";
}

void run_captured(Stream stream, const std::function<void()>& enqueue, const std::function<void()>& before_launch) {
  const cudart::Table& runtime = gpu_libraries()->cudart();
  cudart::Graph graph = nullptr;
  cudart::GraphExec executable = nullptr;
  REQUIRE(runtime.cudaStreamBeginCapture(stream, cudart::stream_capture_mode_global).value == 0);
  CHECK_NOTHROW(enqueue());
  REQUIRE(runtime.cudaStreamEndCapture(stream, &graph).value == 0);
  if (before_launch) before_launch();
  REQUIRE(runtime.cudaGraphInstantiateWithFlags(&executable, graph, 0).value == 0);
  CHECK(runtime.cudaGraphLaunch(executable, stream).value == 0);
  CHECK(runtime.cudaStreamSynchronize(stream).value == 0);
  runtime.cudaGraphExecDestroy(executable);
  runtime.cudaGraphDestroy(graph);
}

}  // namespace test

// The doctor's --gpu: the usable devices, and a small GEMM and convolution checked against the host reference.
#pragma once

#include <cuload/cuload.hpp>

namespace doctor {

struct Computation {
  const char* key;
  const char* title;
  /// The plan's choice, if the result is right.
  cuload::Result<std::string> outcome;
};

struct GpuFindings {
  cuload::Result<std::vector<cuload::DeviceInfo>> devices;
  /// They run on the first of `devices`.
  std::vector<Computation> computations = {};

  [[nodiscard]] std::optional<cuload::Error> first_error() const {
    if (!devices) return devices.error();
    for (const Computation& computation : computations)
      if (!computation.outcome) return computation.outcome.error();
    return std::nullopt;
  }
};

inline const char* code_name(cuload::ErrorCode code) {
  using cuload::ErrorCode;
  switch (code) {
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::invalid_setting: return "invalid_setting";
    case ErrorCode::not_found: return "not_found";
    case ErrorCode::unusable: return "unusable";
    case ErrorCode::version_mismatch: return "version_mismatch";
    case ErrorCode::conflict: return "conflict";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::no_driver: return "no_driver";
    case ErrorCode::driver_too_old: return "driver_too_old";
    case ErrorCode::no_device: return "no_device";
    case ErrorCode::device_too_old: return "device_too_old";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::vendor_call: return "vendor_call";
    case ErrorCode::store: return "store";
    case ErrorCode::wrong_result: return "wrong_result";
  }
  return "unknown";
}

/// Values in [-1, 1] whose period, a prime, shares no factor with a tensor's extents.
inline std::vector<float> pattern(const cuload::Layout& layout, std::size_t step) {
  std::vector<float> values(layout.bytes() / sizeof(float));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * step % 251) / 125 - 1;
  return values;
}

/// `layouts` are those of the two inputs and the output, all f32, which every GPU computes.
template <class Plan, class Problem>
cuload::Result<std::string> compute(cuload::Context& gpu, const Problem& problem,
                                    const std::array<cuload::Layout, 3>& layouts) {
  std::array<std::vector<float>, 3> host;
  std::array<cuload::Buffer, 3> device;
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    host[i] = pattern(layouts[i], 37 + 22 * i);
    auto buffer = gpu.allocate(layouts[i].bytes());
    if (!buffer) return buffer.error();
    device[i] = std::move(*buffer);
    if (const auto ok = device[i].upload(host[i].data(), device[i].size()); !ok) return ok.error();
  }
  auto plan = Plan::create(gpu, problem);
  if (!plan) return plan.error();
  if (const auto ok = plan->run({device[0].data(), device[1].data(), device[2].data()}); !ok) return ok.error();
  if (const auto ok = device[2].download(host[2].data(), device[2].size()); !ok) return ok.error();
  if (const auto ok = cuload::reference::check(problem, {host[0].data(), host[1].data()}, host[2].data()); !ok)
    return ok.error();
  const std::string choice = plan->describe();
  return choice.substr(0, choice.find('\n'));
}

inline GpuFindings examine_gpu(const cuload::Libraries& cuda) {
  using cuload::Layout;
  constexpr cuload::Type f32 = cuload::Type::f32;
  GpuFindings findings = {cuload::probe(cuda)};
  if (!findings.devices) return findings;

  const cuload::GemmProblem gemm = {Layout::packed(f32, {96, 128}), Layout::packed(f32, {128, 80}),
                                    Layout::packed(f32, {96, 80})};
  cuload::ConvProblem conv = {Layout::packed(f32, {2, 16, 20, 20}), Layout::packed(f32, {32, 16, 3, 3}),
                              Layout::packed(f32, {2, 32, 20, 20})};
  conv.padding = 1;
  auto gpu = cuload::Context::create(cuda, {findings.devices->front().index});
  findings.computations = {
      {"gemm", "GEMM", gpu ? compute<cuload::GemmPlan>(*gpu, gemm, {gemm.a, gemm.b, gemm.c}) : gpu.error()},
      {"conv", "convolution", gpu ? compute<cuload::ConvPlan>(*gpu, conv, {conv.x, conv.w, conv.y}) : gpu.error()}};
  return findings;
}

}  // namespace doctor

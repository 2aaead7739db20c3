// Makes a program's call of cuDNN again, on descriptors of cuload's own.
#pragma once

#include "conv.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

class ConvReplay final : public Launch {
 public:
  /// Needs a SetupScope. It fails where cuDNN would refuse the call, and else gives the workspace that it needs.
  static Result<LaunchPtr> create(Device& device, const cudnn::Table& api, const ConvFacts& facts) {
    if (const auto opened = open_cudnn(device); !opened) return opened.error();
    auto replay = std::make_unique<ConvReplay>(device, api, facts);
    if (const auto status = replay->describe()) return cudnn_error(api, "describing the call", status);
    if (const auto ok = set_cudnn_stream(device, api, device.side_stream()); !ok) return ok.error();
    std::size_t bytes = 0;
    if (const auto status = replay->ask_for_workspace(bytes)) return cudnn_error(api, name_of(facts), status);
    replay->scratch_bytes = static_cast<std::int64_t>(bytes);
    return LaunchPtr(std::move(replay));
  }

  ConvReplay(Device& device, const cudnn::Table& api, const ConvFacts& facts)
      : device_(device), api_(api), facts_(facts) {}

  /// It is for trials, and so uses the side stream.
  Result<void> enqueue(const Pointers& pointers, void* scratch, Stream) override {
    const cudnn::Status status = call(pointers, scratch);
    return status ? cudnn_error(api_, name_of(facts_), status) : Result<void>();
  }

 private:
  cudnn::Status describe(Owned<cudnn::TensorDescriptor>& made, const TensorFacts& tensor) {
    if (const auto status = made.acquire(api_.cudnnCreateTensorDescriptor)) return status;
    return api_.cudnnSetTensorNdDescriptor(made.get(), tensor.type, tensor.rank, tensor.shape, tensor.strides);
  }

  cudnn::Status describe() {
    const ConvFacts& f = facts_;
    cudnn::Status status = describe(x_, f.x);
    if (!status) status = describe(y_, f.y);
    if (!status) status = w_.acquire(api_.cudnnCreateFilterDescriptor);
    if (!status) status = api_.cudnnSetFilterNdDescriptor(w_.get(), f.w.type, f.w.format, f.w.rank, f.w.shape);
    if (!status) status = conv_.acquire(api_.cudnnCreateConvolutionDescriptor);
    if (!status)
      status = api_.cudnnSetConvolutionNdDescriptor(conv_.get(), f.dimensions, f.padding, f.stride, f.dilation,
                                                    f.mode, f.compute);
    if (!status) status = api_.cudnnSetConvolutionGroupCount(conv_.get(), f.groups);
    if (!status) status = api_.cudnnSetConvolutionMathType(conv_.get(), f.math);
    if (status || f.function != ConvFunction::fused) return status;
    status = describe(bias_, f.bias);
    if (!status) status = activation_.acquire(api_.cudnnCreateActivationDescriptor);
    return status ? status : api_.cudnnSetActivationDescriptor(activation_.get(), f.activation, f.nan, 0);
  }

  cudnn::Status ask_for_workspace(std::size_t& bytes) const {
    cudnn::Handle handle = device_.cudnn_handle.get();
    switch (facts_.function) {
      case ConvFunction::backward_data:
        return api_.cudnnGetConvolutionBackwardDataWorkspaceSize(handle, w_.get(), y_.get(), conv_.get(), x_.get(),
                                                                 facts_.algorithm, &bytes);
      case ConvFunction::backward_filter:
        return api_.cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, x_.get(), y_.get(), conv_.get(),
                                                                   w_.get(), facts_.algorithm, &bytes);
      default:
        return api_.cudnnGetConvolutionForwardWorkspaceSize(handle, x_.get(), w_.get(), conv_.get(), y_.get(),
                                                            facts_.algorithm, &bytes);
    }
  }

  cudnn::Status call(const Pointers& pointers, void* scratch) const {
    cudnn::Handle handle = device_.cudnn_handle.get();
    const auto [alpha, beta] = trial_scalars(facts_);
    const auto bytes = static_cast<std::size_t>(scratch_bytes);
    void *first = pointers[Role::first], *second = pointers[Role::second], *out = pointers[Role::out];
    switch (facts_.function) {
      case ConvFunction::forward:
        return api_.cudnnConvolutionForward(handle, &alpha, x_.get(), first, w_.get(), second, conv_.get(),
                                            facts_.algorithm, scratch, bytes, &beta, y_.get(), out);
      case ConvFunction::fused:
        return api_.cudnnConvolutionBiasActivationForward(
            handle, &alpha, x_.get(), first, w_.get(), second, conv_.get(), facts_.algorithm, scratch, bytes, &beta,
            y_.get(), facts_.adds ? pointers[Role::residual] : out, bias_.get(), pointers[Role::bias],
            activation_.get(), y_.get(), out);
      case ConvFunction::backward_data:
        return api_.cudnnConvolutionBackwardData(handle, &alpha, w_.get(), second, y_.get(), first, conv_.get(),
                                                 facts_.algorithm, scratch, bytes, &beta, x_.get(), out);
      default:
        return api_.cudnnConvolutionBackwardFilter(handle, &alpha, x_.get(), first, y_.get(), second, conv_.get(),
                                                   facts_.algorithm, scratch, bytes, &beta, w_.get(), out);
    }
  }

  Device& device_;
  const cudnn::Table& api_;
  ConvFacts facts_;
  Owned<cudnn::TensorDescriptor> x_{api_.cudnnDestroyTensorDescriptor}, y_{api_.cudnnDestroyTensorDescriptor},
      bias_{api_.cudnnDestroyTensorDescriptor};
  Owned<cudnn::FilterDescriptor> w_{api_.cudnnDestroyFilterDescriptor};
  Owned<cudnn::ConvolutionDescriptor> conv_{api_.cudnnDestroyConvolutionDescriptor};
  Owned<cudnn::ActivationDescriptor> activation_{api_.cudnnDestroyActivationDescriptor};
};

inline Result<LaunchPtr> replay_of(const Site& site, Device& device, const ConvFacts& facts) {
  return ConvReplay::create(device, *site.cudnn, facts);
}

inline Result<std::size_t> vendor_workspace_of(const Site& site, Device& device, const ConvFacts& facts) {
  const auto launch = replay_of(site, device, facts);
  if (!launch) return launch.error();
  return static_cast<std::size_t>((*launch)->scratch_bytes);
}

}}}}  // namespace cuload::v1::detail::fast

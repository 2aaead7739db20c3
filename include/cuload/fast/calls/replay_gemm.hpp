// Makes a program's call of cuBLAS again, on a handle of cuload's own.
#pragma once

#include "gemm.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

class GemmReplay final : public Launch {
 public:
  /// Needs a SetupScope.
  static Result<LaunchPtr> create(Device& device, const cublas::Table& api, const GemmFacts& facts) {
    auto replay = std::make_unique<GemmReplay>(api, facts);
    cublas::Status status = HandlePool<cublas::Handle>::lend(
        replay->handle_, device, device.set.handle(Library::cublas), api.cublasCreate_v2, api.cublasDestroy_v2);
    if (!status) status = api.cublasSetStream_v2(replay->handle_.get(), device.side_stream());
    if (!status) status = api.cublasSetMathMode(replay->handle_.get(), facts.math);
    if (status) return error_of("making a handle", status);
    return LaunchPtr(std::move(replay));
  }

  GemmReplay(const cublas::Table& api, const GemmFacts& facts) : api_(api), facts_(facts) {}

  /// It is for trials, and so uses the side stream.
  Result<void> enqueue(const Pointers& pointers, void*, Stream) override {
    const Scalars scalars = trial_scalars(facts_);
    const Type type = facts_.compute == cublas::compute_16f ? Type::f16 : Type::f32;
    float alpha = 0, beta = 0;
    write_number(type, &alpha, 0, scalars.alpha);
    write_number(type, &beta, 0, scalars.beta);
    const cublas::Status status =
        call(&alpha, pointers[Role::second], pointers[Role::first], &beta, pointers[Role::out]);
    return status ? error_of(name_of(facts_), status) : Result<void>();
  }

 private:
  /// cuBLAS and cuBLASLt share their statuses.
  static Error error_of(const char* call, cublas::Status status) {
    return vendor_error(Library::cublaslt, call, status, nullptr, status == cublas::status_alloc_failed);
  }

  template <class T, class Single, class Strided>
  cublas::Status call_typed(const Single& single, const Strided& strided, bool is_strided, const void* alpha,
                            const void* a, const void* b, const void* beta, void* c) const {
    const GemmFacts& f = facts_;
    const auto in = [](const void* pointer) { return static_cast<const T*>(pointer); };
    if (is_strided)
      return strided(handle_.get(), f.trans_a, f.trans_b, f.m, f.n, f.k, in(alpha), in(a), f.lda, f.stride_a, in(b),
                     f.ldb, f.stride_b, in(beta), static_cast<T*>(c), f.ldc, f.stride_c, f.batch);
    return single(handle_.get(), f.trans_a, f.trans_b, f.m, f.n, f.k, in(alpha), in(a), f.lda, in(b), f.ldb,
                  in(beta), static_cast<T*>(c), f.ldc);
  }

  cublas::Status call(const void* alpha, const void* a, const void* b, const void* beta, void* c) const {
    const GemmFacts& f = facts_;
    switch (f.function) {
      case GemmFunction::sgemm:
      case GemmFunction::sgemm_strided:
        return call_typed<float>(api_.cublasSgemm_v2, api_.cublasSgemmStridedBatched,
                                 f.function == GemmFunction::sgemm_strided, alpha, a, b, beta, c);
      case GemmFunction::hgemm:
      case GemmFunction::hgemm_strided:
        return call_typed<Half>(api_.cublasHgemm, api_.cublasHgemmStridedBatched,
                                f.function == GemmFunction::hgemm_strided, alpha, a, b, beta, c);
      case GemmFunction::ex:
        return api_.cublasGemmEx(handle_.get(), f.trans_a, f.trans_b, f.m, f.n, f.k, alpha, a, f.a_type, f.lda, b,
                                 f.b_type, f.ldb, beta, c, f.c_type, f.ldc, f.compute, f.algorithm);
      default:
        return api_.cublasGemmStridedBatchedEx(handle_.get(), f.trans_a, f.trans_b, f.m, f.n, f.k, alpha, a,
                                               f.a_type, f.lda, f.stride_a, b, f.b_type, f.ldb, f.stride_b, beta, c,
                                               f.c_type, f.ldc, f.stride_c, f.batch, f.compute, f.algorithm);
    }
  }

  const cublas::Table& api_;
  GemmFacts facts_;
  Owned<cublas::Handle> handle_;
};

inline Result<LaunchPtr> replay_of(const Site& site, Device& device, const GemmFacts& facts) {
  return GemmReplay::create(device, *site.cublas, facts);
}

/// cuBLAS keeps its own.
inline Result<std::size_t> vendor_workspace_of(const Site&, Device&, const GemmFacts&) { return std::size_t{0}; }

}}}}  // namespace cuload::v1::detail::fast

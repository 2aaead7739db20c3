// The facts of a convolution or of a product, for the code that treats them alike.
#pragma once

#include "replay_conv.hpp"
#include "replay_gemm.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

class Signature {
 public:
  template <class Facts>
  Signature(const Site& to, const Facts& facts) : site(&to), facts_(facts) {}

  [[nodiscard]] std::string_view bytes() const {
    return std::visit([](const auto& facts) { return bytes_of(facts); }, facts_);
  }
  [[nodiscard]] const char* function() const {
    return std::visit([](const auto& facts) { return name_of(facts); }, facts_);
  }
  [[nodiscard]] Fate obstacle() const {
    return std::visit([](const auto& facts) { return fast::obstacle(facts); }, facts_);
  }
  [[nodiscard]] Compute loosest() const {
    return std::visit([](const auto& facts) { return fast::loosest(facts); }, facts_);
  }
  [[nodiscard]] int batch() const {
    return std::visit([](const auto& facts) { return batch_of(facts); }, facts_);
  }
  [[nodiscard]] Signature with_batch(int batch) const {
    return std::visit([&](const auto& facts) { return Signature(*site, fast::with_batch(facts, batch)); }, facts_);
  }

  /// Without `scalars`, it has those of a trial.
  [[nodiscard]] Result<Task> task(Compute compute, const std::optional<Scalars>& scalars = {}) const {
    return std::visit(
        [&](const auto& facts) { return task_of(facts, scalars.value_or(trial_scalars(facts)), compute); }, facts_);
  }

  /// The vendor's own way to do a trial's task. Needs a SetupScope.
  Result<LaunchPtr> replay(Device& device) const {
    return std::visit([&](const auto& facts) { return replay_of(*site, device, facts); }, facts_);
  }

  /// The bytes that a caller must bring for the vendor, or its refusal of the call. Needs a SetupScope.
  Result<std::size_t> vendor_workspace(Device& device) const {
    return std::visit([&](const auto& facts) { return vendor_workspace_of(*site, device, facts); }, facts_);
  }

  /// Stands for all the facts in a store.
  [[nodiscard]] std::uint64_t digest() const { return fnv1a(bytes()); }

  const Site* site;

 private:
  std::variant<ConvFacts, GemmFacts> facts_;
};

}}}}  // namespace cuload::v1::detail::fast

// The fast path's state for one CUDA context, and the tools with which one thread works in it.
#pragma once

#include "../../compute/tune/store_key.hpp"
#include "board.hpp"
#include "memory.hpp"
#include "turns.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// A reset ends it: the context then has another id.
struct Station {
  Station(const driver::Table& api, int index, driver::ContextHandle context, unsigned long long id,
          std::size_t limit)
      : device(index), context_id(id), memory(api, context, id, limit) {}

  int device;
  unsigned long long context_id;
  Memory memory;
  Board board;
  Turns turns;

  void retire() {
    turns.retire();
    board.close();
  }
};

using StationPtr = std::shared_ptr<Station>;

/// For one site, and one thread at a time.
class Tools {
 public:
  static Result<std::unique_ptr<Tools>> open(const Site& site, const Station& station, const Allocator& allocator) {
    const auto device =
        Device::open(site.set, {station.device, std::nullopt, allocator, SIZE_MAX, cudart::stream_non_blocking});
    if (!device) return device.error();
    return std::make_unique<Tools>(*device, site.library == Library::cudnn, station.memory.workspace_limit());
  }

  Tools(const std::shared_ptr<Device>& device, bool uses_cudnn, std::int64_t most_workspace)
      : jit(device, Shared::get().cache->kernels()),
        target(jit.target(uses_cudnn)),
        workspace_limit(most_workspace) {
    // Kernels that take their sizes as arguments serve many problems, and cuDNN then compiles nothing either.
    target.any_size = target.hurried = target.times_tiles = true;
    Task task;
    task.uses_cudnn = uses_cudnn;
    platform_ = platform_of(*device, task);
  }

  [[nodiscard]] Device& device() const { return *jit.device; }

  /// Sums are always kept in f32.
  static Compute compute_for(const Signature& signature, bool keeps_f32) {
    const bool rounds = signature.loosest() == Compute::tf32 && Shared::get().settings.allows_tf32() && !keeps_f32;
    return rounds ? Compute::tf32 : Compute::f32;
  }

  /// A verdict also vouches that the vendor accepts the call and means the same by it, so the key holds all its
  /// facts.
  [[nodiscard]] StoreKey key_of(const Signature& signature, const Task& task, bool is_range) const {
    const Settings& settings = Shared::get().settings;
    StoreKey key = store_key(platform_, task, target, settings.memory_limit.value_or(SIZE_MAX));
    key.options += cat(Cache::tag(signature.function(), signature.digest()), is_range ? ", range" : "",
                       settings.tf32_override.empty() ? "" : ", tf32 override " + settings.tf32_override);
    return key;
  }

  Jit jit;
  Target target;
  const std::int64_t workspace_limit;

 private:
  Platform platform_;
};

}}}}  // namespace cuload::v1::detail::fast

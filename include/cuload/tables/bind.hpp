// Fills a table from an open library. A function that the library lacks gets a stand-in, so no slot is ever null.
#pragma once

#include "../core/version.hpp"
#include "../platform/os.hpp"
#include "cublaslt.hpp"
#include "cudnn.hpp"
#include "driver.hpp"
#include "nvrtc.hpp"

namespace cuload { inline namespace v1 { namespace detail {

template <int NotSupported, class R, class... Args>
R missing_function(Args...) {
  if constexpr (std::is_same_v<R, int>)
    return NotSupported;
  else if constexpr (std::is_same_v<R, const char*>)
    return "not supported: the loaded library lacks this function";
  else
    return R();
}

class Binder {
 public:
  /// A null `library` makes a table of stand-ins.
  Binder(void* library, const Version& version) : library_(library), version_(version) {}

#define CULOAD_SYMBOL(since, result, name, parameters) bind<Now, Before>(table, table.name, #name, since);
  // Each is given its library's "not supported" status, and the one from before that was renumbered.
  template <int Now = 801, int Before = 71>
  cudart::Table cudart() {
    cudart::Table table;
    renumbered_ = compare(version_, {10, 1}) >= 0;
#include "cudart_symbols.inc"
    return table;
  }
  template <int Now = 15, int Before = Now>
  cublas::Table cublas() {
    cublas::Table table;
#include "cublas_symbols.inc"
    return table;
  }
  template <int Now = 15, int Before = Now>
  cublaslt::Table cublaslt() {
    cublaslt::Table table;
#include "cublaslt_symbols.inc"
    return table;
  }
  template <int Now = 3000, int Before = 9>
  cudnn::Table cudnn() {
    cudnn::Table table;
    renumbered_ = compare(version_, {9}) >= 0;
#include "cudnn_symbols.inc"
    return table;
  }
  template <int Now = 801, int Before = Now>
  driver::Table driver() {
    driver::Table table;
#include "driver_symbols.inc"
    return table;
  }
  template <int Now = 11, int Before = Now>  // NVRTC has no such status; this is its internal error
  nvrtc::Table nvrtc() {
    nvrtc::Table table;
#include "nvrtc_symbols.inc"
    return table;
  }
#undef CULOAD_SYMBOL

 private:
  os::Symbol find(Table& table, const char* name, int since) const {
    const os::Symbol symbol =
        library_ && compare(version_, {since}) >= 0 ? os::find_symbol(library_, name) : nullptr;
    if (symbol) table.bound_.push_back(name);
    return symbol;
  }

  template <int Now, int Before, class R, class... Args>
  void bind(Table& table, Slot<R(Args...)>& slot, const char* name, int since) const {
    if (const os::Symbol symbol = find(table, name, since))
      slot.pointer_ = reinterpret_cast<decltype(slot.pointer_)>(symbol);
    else if (renumbered_)
      slot.pointer_ = missing_function<Now, typename Raw<R>::Type, typename Raw<Args>::Type...>;
    else
      slot.pointer_ = missing_function<Before, typename Raw<R>::Type, typename Raw<Args>::Type...>;
  }

  void* library_;
  Version version_;
  bool renumbered_ = true;
};

}}}  // namespace cuload::v1::detail

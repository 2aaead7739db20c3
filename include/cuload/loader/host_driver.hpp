// Settles which copy of one of the driver's libraries a set uses, without ever initialising it.
#pragma once

#include "../discovery/drivers.hpp"
#include "../discovery/explain.hpp"
#include "../tables/driver.hpp"
#include "open.hpp"

namespace cuload { inline namespace v1 { namespace detail {

class HostDriver {
 public:
  HostDriver() = default;
  HostDriver(Library library, Setting<std::string> pin, const Host& host, Directories& directories)
      : library_(library), pin_(std::move(pin)), candidates_(find_drivers(library, pin_, host, directories)) {
    advance();
  }

  /// Opening the driver takes longer than all the rest of a load, so its file name answers where it can.
  void learn_version() {
    while (file() && !file()->version.known() && !open()) advance();
  }

  [[nodiscard]] const Candidate* file() const {
    return chosen_ < candidates_.size() ? &candidates_[chosen_] : nullptr;
  }
  /// For libcuda, the newest CUDA that it runs. Unknown if there is no driver.
  [[nodiscard]] Version version() const { return file() ? file()->version : Version{}; }

  /// Switches to a newer driver that the user put on the loader's path: a forward-compatibility package, which is
  /// meant to differ from the kernel module. Returns false if there is none.
  bool prefer_compatibility_package() {
    if (!file() || handle_ || file()->resident) return false;
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const Candidate& other = candidates_[i];
      if (!other.in_the_running() || other.origin.empty() || !older(version(), other.version)) continue;
      chosen_ = i;
      return true;
    }
    return false;
  }

  /// cudart opens the driver by its bare name. Unless that can only lead to the chosen file, this opens it first.
  void claim_name() {
    if (file() && (candidates_.size() > 1 || file()->origin.empty() || pin_.given())) static_cast<void>(handle());
  }

  /// Null if there is no driver that opens.
  void* handle() {
    while (file() && !open()) advance();
    return handle_;
  }

  [[nodiscard]] Candidates verdicts() const {
    Candidates all = candidates_;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i == chosen_)
        all[i].lose(Verdict::selected, "");
      else if (all[i].in_the_running())
        all[i].lose(Verdict::passed_over, "another copy fits this host better");
    }
    return all;
  }

  [[nodiscard]] Error absence() const {
    const std::string title = library_ == Library::driver ? "NVIDIA driver" : descriptor_of(library_).title;
    const auto closest = std::find_if(candidates_.begin(), candidates_.end(),
                                      [](const Candidate& file) { return file.verdict != Verdict::not_pinned; });
    const std::string fault =
        closest == candidates_.end() ? "" : cat(native_path(closest->path), " is ", closest->detail);
    if (pin_.given())
      return error_with_fix(fault.empty() ? ErrorCode::invalid_setting : code_for(closest->verdict),
                            cat(pin_.origin, " cannot be obeyed: ",
                                fault.empty() ? cat(native_path(pin_.value), " holds no ", title) : fault),
                            "correct or unset " + pin_.origin, library_);
    const std::string cause =
        fault.empty() ? cat("no ", title, " is installed") : cat("no usable ", title, ": ", fault);
    return error_with_fix(ErrorCode::no_driver, cause,
                          cat("install the NVIDIA driver", library_ == Library::driver ? "" : ", which brings it",
                              "; in a container, pass the GPU in (docker run --gpus all)"),
                          library_);
  }

 private:
  void advance() {
    for (chosen_ = 0; file() && !file()->in_the_running();) ++chosen_;
  }

  bool open() {
    if (handle_) return true;
    Candidate& chosen = candidates_[chosen_];
    const auto library = os::open_library(chosen.path);
    if (!library) {
      chosen.lose(Verdict::open_failed, "unusable: " + explain_open_failure(library.error().what()));
      return false;
    }
    const Answer answer = ask_version(library_, *library);
    const std::int64_t status = answer.returned.value_or(0);
    // At exit the real driver says this, and the search must not go on to another.
    const bool exiting = library_ == Library::driver && status == driver::error_deinitialized.value;
    if (!exiting && !answer.version.known()) {
      os::close_library(*library);
      chosen.lose(Verdict::stub, cat("a stub: it reports no version",
                                     status != 0 ? cat(": ", answer.call, " returned ", status) : ""));
      return false;
    }
    if (!exiting) chosen.version = answer.version;
    handle_ = *library;
    return true;
  }

  Library library_ = Library::driver;
  Setting<std::string> pin_;
  Candidates candidates_;
  std::size_t chosen_ = 0;
  void* handle_ = nullptr;
};

}}}  // namespace cuload::v1::detail

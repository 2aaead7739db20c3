// The state behind `Libraries`: runs the pipeline from settings to tables, and opens wanted libraries at first use.
#pragma once

#include <atomic>
#include <mutex>

#include "../discovery/explain.hpp"
#include "../tables/bind.hpp"
#include "host_driver.hpp"
#include "libraries.hpp"
#include "settings.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// What the search found, for the doctor and the log.
struct Report {
  Candidates candidates;
  Strings warnings;
  std::vector<NamedRoot> roots;
};

class LoadedSet {
 public:
  /// On failure the set is gone, and `report`, if given, is all that is left of it.
  static Result<Libraries> load(const Options& options, Host host, Report* report = nullptr) {
    if (host.system == System::other)
      return Error(ErrorCode::unsupported,
                   "cuload: unsupported system: CUDA runs on Linux and Windows only.\nFix: use a CPU path here.");
    const std::lock_guard<std::mutex> lock(process().mutex);
    std::unique_ptr<LoadedSet> set(new LoadedSet(std::move(host)));
    const Result<void> started = set->start(options);
    if (report) *report = set->make_report();
    if (!started) return started.error();
    process().sets.push_back(set.release());
    LoadedSet& kept = *process().sets.back();
    return Access::make<Libraries>(kept, kept.cudart_);
  }

  /// Opens a library unless that was tried before. After the first call this takes no lock.
  Result<void> ensure(Library library) {
    const Member& member = members_[library];
    if (!member.settled.load(std::memory_order_acquire)) {
      const std::lock_guard<std::mutex> lock(process().mutex);
      settle(library);
    }
    if (member.error) return *member.error;
    return {};
  }

  template <class T>
  Result<const T&> table(Library library, const T& bound) {
    if (const auto open = ensure(library); !open) return open.error();
    return bound;
  }
  Result<const cublas::Table&> cublas() { return table(Library::cublas, cublas_); }
  Result<const cublaslt::Table&> cublaslt() { return table(Library::cublaslt, cublaslt_); }
  Result<const cudnn::Table&> cudnn() { return table(Library::cudnn, cudnn_); }
  Result<const nvrtc::Table&> nvrtc() { return table(Library::nvrtc, nvrtc_); }
  Result<const driver::Table&> driver() { return table(Library::driver, driver_table_); }

  Result<LibraryInfo> info(Library library) {
    if (library == Library::none) return Error(ErrorCode::invalid_argument, "cuload: library is Library::none");
    if (const auto open = ensure(library); !open) return open.error();
    return members_[library].info;
  }

  [[nodiscard]] const Version& cuda_version() const { return cuda_version_; }
  [[nodiscard]] const Release& release() const { return release_; }
  [[nodiscard]] const Host& host() const { return host_; }

  [[nodiscard]] Report report() const {
    const std::lock_guard<std::mutex> lock(process().mutex);
    return make_report();
  }

  [[nodiscard]] std::string describe() const {
    const std::lock_guard<std::mutex> lock(process().mutex);
    const Report found = make_report();
    Strings lines = {cat("CUDA ", cuda_version_)};
    for (const Library library :
         {Library::cudart, Library::cublas, Library::cublaslt, Library::cudnn, Library::nvrtc, Library::driver}) {
      std::string line = cat("  ", names_of(library).key);
      line.resize(12, ' ');
      const Member& member = members_[library];
      const auto file =
          std::find_if(found.candidates.begin(), found.candidates.end(), [&](const Candidate& candidate) {
            return candidate.library() == library && candidate.name.part.empty() &&
                   candidate.verdict == Verdict::selected;
          });
      if (file != found.candidates.end()) {
        line += (member.settled ? member.info.version : file->version).text();
        line.resize(std::max<std::size_t>(line.size() + 1, 22), ' ');
        line +=
            cat(native_path(file->path), " (", origin_text(*file), member.settled ? ")" : "; opens at first use)");
      } else {
        line += library == Library::cudart ? "built into the program" : "none";
      }
      lines.push_back(line);
    }
    for (const std::string& warning : found.warnings) lines.push_back(cat("Warning: ", warning, "."));
    return printable_lines(lines);
  }

 private:
  struct Member {
    std::atomic<bool> settled{false};
    std::optional<Error> error;
    LibraryInfo info;
  };

  /// One lock covers choosing and opening, because the first file opened takes its SONAME for the whole process.
  /// Never destroyed, like the sets that it keeps reachable for leak checkers.
  struct Process {
    std::mutex mutex;
    std::vector<LoadedSet*> sets;
  };
  static Process& process() {
    static auto* const state = new Process;
    return *state;
  }

  explicit LoadedSet(Host host) : host_(std::move(host)) {}

  void log(const std::string& line) const {
    if (request_.log) std::fprintf(stderr, "cuload: %s\n", printable(line).c_str());
  }

  void warn(const Strings& warnings) {
    for (const std::string& warning : warnings) {
      if (has_item(warnings_, warning)) continue;
      warnings_.push_back(warning);
      log("warning: " + warning);
    }
  }

  [[nodiscard]] Report make_report() const {
    Report report = {candidates_, warnings_, search_.roots};
    for (Candidate& file : driver_.verdicts()) {
      if (file.verdict > Verdict::passed_over)
        report.warnings.push_back(cat("the driver ", native_path(file.path), " is ", file.detail));
      report.candidates.push_back(std::move(file));
    }
    return report;
  }

  Result<void> start(const Options& options) {
    Strings warnings;
    auto request = read_settings(options, host_, warnings);
    if (request) request_ = std::move(*request);
    warn(warnings);
    if (!request) return request.error();
    Directories directories(host_);
    search_ = plan_search(request_, host_, directories);
    if (search_.too_many_places)
      return bad_setting(cat("the search has more than ", max_places, " directories"),
                         "shorten CULOAD_PATH and the loader's path");
    warn(search_.warnings);
    for (const Place& place : search_.places)
      if (request_.log) log(cat("searching ", native_path(place.directory), " (", source_name(place.source), ")"));
    driver_ = HostDriver(find_drivers(host_, directories));

    if (const auto opened = select_and_open(request_, Library::cudart, directories); !opened) return opened.error();
    request_.fixed_cuda = release_.cuda;
    for (const Library library : {Library::cublas, Library::cudnn}) {
      if (!request_.components[library].required) continue;
      settle(library);
      if (members_[library].error) return *members_[library].error;
    }
    return {};
  }

  /// Selects until `library` opens or no candidate is left. Each round looks afresh at what is resident.
  Result<void> select_and_open(const Request& request, Library library, Directories& directories) {
    for (;;) {
      Strings warnings;
      Candidates files = take_inventory(request, host_, search_, directories, warnings);
      warn(warnings);
      for (Candidate& file : files)
        for (const Candidate& failed : failures_)
          if (failed.id == file.id && file.is_main()) file.lose(failed.verdict, failed.detail);
      Selection selection = select(request, std::move(files), driver_.cuda(), host_.system);
      remember(selection, library);
      if (selection.missing != Library::none || !selection.release) {
        Error error =
            explain(selection.missing, request, search_, selection, driver_.cuda(), make_report().warnings);
        if (library == Library::cudart && waits_for_newer_driver(selection) &&
            driver_.prefer_compatibility_package())
          continue;
        return error;
      }
      if (library == Library::cudart) {
        release_ = *selection.release;
        cuda_version_ = request.fixed_cuda;
        driver_.claim_name();
      }
      const std::optional<Bundle>& bundle = selection.chosen[library];
      if (!bundle) {
        finish(library, Error(ErrorCode::not_found,
                              "cuload: no cudart was opened, because the program has one built in.", library));
        return {};
      }
      if (library == Library::cudnn) settle(Library::cublas);
      if (library == Library::cudnn || (library == Library::cublas && release_.lt_opens_nvrtc))
        settle(Library::nvrtc);
      Candidate main = selection.candidates[bundle->main()];
      log("opening " + native_path(main.path));
      Opened opened;
      if (library == Library::cudnn && cudnn_release(bundle->version.major).needs_cublas &&
          members_[Library::cublas].error)
        opened = {Verdict::incomplete, "it needs cuBLAS, which could not be opened"};
      else
        opened = open_bundle(selection, *bundle, request, release_, host_, driver_.file() != nullptr);
      if (opened.verdict == Verdict::selected) {
        adopt(selection, *bundle, opened);
        return {};
      }
      log(cat(native_path(main.path), ": ", opened.detail));
      main.lose(opened.verdict, opened.detail);
      failures_.push_back(std::move(main));
      host_.resident = os::resident_modules();
    }
  }

  static bool waits_for_newer_driver(const Selection& selection) {
    return std::any_of(selection.candidates.begin(), selection.candidates.end(),
                       [](const Candidate& file) { return file.verdict == Verdict::driver_too_old; });
  }

  /// Keeps a round's verdicts for the report. A later round speaks for its own library only.
  void remember(const Selection& selection, Library library) {
    const auto concerned = [&](const Candidate& file) {
      return library == Library::cudart || family_of(file.library()) == library;
    };
    candidates_.erase(std::remove_if(candidates_.begin(), candidates_.end(), concerned), candidates_.end());
    for (const Candidate& file : selection.candidates) {
      if (!concerned(file)) continue;
      candidates_.push_back(file);
      log(cat(native_path(file.path), ": ", verdict_name(file.verdict), file.detail.empty() ? "" : ": ",
              file.detail));
    }
    warn(stray_part_warnings(selection));
  }

  void adopt(const Selection& selection, const Bundle& bundle, const Opened& opened) {
    const Library family = selection.candidates[bundle.main()].library();
    for (std::size_t i = 0; i < bundle.files.size(); ++i) {
      const Candidate& file = selection.candidates[bundle.files[i]];
      if (!file.name.part.empty() || file.library() == Library::none) continue;
      Binder binder(opened.handles[i], opened.version);
      switch (file.library()) {
        case Library::cudart: cudart_ = binder.cudart(); break;
        case Library::cublas: cublas_ = binder.cublas(); break;
        case Library::cublaslt: cublaslt_ = binder.cublaslt(); break;
        case Library::cudnn: cudnn_ = binder.cudnn(); break;
        default: nvrtc_ = binder.nvrtc(); break;
      }
      members_[file.library()].info = {native_path(file.path), opened.version, source_name(file.source)};
      finish(file.library());
    }
    if (family == Library::cudart) cuda_version_ = opened.version;
  }

  void finish(Library library) { members_[library].settled.store(true, std::memory_order_release); }

  void finish(Library library, const Error& error) {
    if (members_[library].settled) return;
    members_[library].error = error;
    finish(library);
  }

  /// Needs the process's lock.
  void settle(Library library) {
    if (members_[library].settled) return;
    if (library == Library::driver) return settle_driver();
    const Library family = family_of(library);
    Request request = request_;
    for (const Library other : families) {
      request.components[other].required = other == family;
      // A pin elsewhere has had its say at load, and must not fail this library.
      if (other != family && other != Library::cublas) request.components[other].pin = {};
    }
    if (family == Library::nvrtc) request.components[Library::cublas].pin = {};
    host_.resident = os::resident_modules();
    Directories directories(host_);
    const Result<void> opened = select_and_open(request, family, directories);
    if (!opened) finish(family, opened.error());
    if (family != Library::cublas) return;
    const std::string why =
        release_.has_lt ? "there is none beside " + members_[family].info.path : "it came with CUDA 10.1";
    finish(Library::cublaslt,
           opened ? Error(ErrorCode::not_found, printable(cat("cuload: this set has no cuBLASLt: ", why, ".")),
                          Library::cublaslt)
                  : opened.error());
  }

  void settle_driver() {
    void* handle = driver_.handle();
    if (!handle) return finish(Library::driver, driver_.absence());
    driver_table_ = Binder(handle, driver_.cuda()).driver();
    members_[Library::driver].info = {native_path(driver_.file()->path), driver_.cuda(),
                                      source_name(driver_.file()->source)};
    finish(Library::driver);
  }

  Host host_;
  Request request_;
  Search search_;
  HostDriver driver_;
  Release release_ = newest_release;
  Version cuda_version_;
  Candidates candidates_;
  /// Main files that were selected and then failed to open or to confirm.
  Candidates failures_;
  Strings warnings_;
  PerLibrary<Member> members_;
  cudart::Table cudart_ = Binder(nullptr, {}).cudart();
  cublas::Table cublas_ = Binder(nullptr, {}).cublas();
  cublaslt::Table cublaslt_ = Binder(nullptr, {}).cublaslt();
  cudnn::Table cudnn_ = Binder(nullptr, {}).cudnn();
  nvrtc::Table nvrtc_ = Binder(nullptr, {}).nvrtc();
  driver::Table driver_table_ = Binder(nullptr, {}).driver();
};

}}}  // namespace cuload::v1::detail

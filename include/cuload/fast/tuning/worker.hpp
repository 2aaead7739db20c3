// The thread that tunes what a station's callers wish for. It starts at the first wish.
#pragma once

#include <list>

#include "contest.hpp"
#include "scratch.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

class Worker {
 public:
  static void wish(const StationPtr& station, Entry& entry) {
    if (!station->board.wish(entry)) return;
    std::atomic<int>& threads = Shared::get().background.threads;
    ++threads;
    const auto work = [station, &threads] {
      completes([&] { Worker(station).run(); });
      station->turns.end();
      station->board.fail_wishes();
      --threads;
    };
    if (completes([&] { std::thread(work).detach(); })) return;
    station->board.fail_wishes();
    --threads;
  }

 private:
  /// What it tunes one site's problems with.
  struct Bench {
    explicit Bench(std::unique_ptr<Tools> opened) : tools(std::move(opened)), timer(tools->jit) { renew_queue(); }

    /// Lets go of the code that the queue holds.
    void renew_queue() {
      if (queue) queue->make_familiar();
      queue.emplace(tools->jit.compiler_or_null(), &Shared::get().background);
    }

    std::unique_ptr<Tools> tools;
    std::optional<CompileQueue> queue;
    Timer timer;
    /// Why nothing can be timed.
    std::string obstacle;
  };

  struct Job {
    Entry* entry;
    Bench* bench;
    ContestTerms terms;
    StoreKey key = {};
    std::unique_ptr<Contest> contest = {};
    /// For a range, once its largest size has a winner. That must then hold its own at the smallest.
    std::optional<Finding> at_top = {};
  };

  explicit Worker(StationPtr station)
      : station_(std::move(station)), turns_(station_->turns), scratch_(station_->memory) {}

  // What was made on the device is released in a turn, and not at all if the device was reset.
  ~Worker() {
    if (!benches_.empty()) turns_.take();
    std::list<Device::SetupScope> scopes;
    std::vector<std::shared_ptr<Device>> devices;
    for (const auto& [site, bench] : benches_) scopes.emplace_front(*devices.emplace_back(bench.tools->jit.device));
    jobs_.clear();
    benches_.clear();
    scratch_.empty();
    scopes.clear();
  }

  void run() {
    constexpr std::size_t most_jobs = 12;
    if (const auto ok = Shared::get().cache->make_room(); !ok)
      Shared::get().log(cat("no cache: ", ok.error().what()));
    while (!turns_.is_retired()) {
      turns_.halt_at_exit();
      Entry* wish = jobs_.size() < most_jobs ? station_->board.next_wish() : nullptr;
      if (wish)
        admit(*wish);
      else if (const auto job = next_job(); job != jobs_.end())
        hold(job);
      else if (!jobs_.empty())
        wait_for_compilers();
      else if (!scratch_.is_empty())
        give_memory_back();
      else
        rest();
    }
  }

  void give_memory_back() {
    if (!turns_.take()) return;
    const Device::SetupScope scope(benches_.begin()->second.tools->device());
    scratch_.empty();
    turns_.end();
  }

  void rest() {
    for (auto& [site, bench] : benches_) bench.renew_queue();
    --Shared::get().background.threads;
    station_->board.wait_for_wish();
    ++Shared::get().background.threads;
  }

  static void wait_for_compilers() {
    static std::atomic<int> renewals{0};
    if (renewals < 1024 && ++renewals) Shared::watch_exit();
    os::sleep_ms(5);
  }

  Result<Bench*> bench_for(const Site& site) {
    if (const auto known = benches_.find(&site); known != benches_.end()) return &known->second;
    if (!turns_.take()) return unsupported("the device was reset");
    auto tools = Tools::open(site, *station_,
                             {[this](std::size_t bytes) { return scratch_.allocate(bytes); },
                              [this](void* block, std::size_t) { scratch_.release(block); }});
    if (!tools) return tools.error();
    Bench& bench = benches_.try_emplace(&site, std::move(*tools)).first->second;
    const Device::SetupScope scope(bench.tools->device());
    bench.obstacle = scope ? bench.timer.obstacle() : reason_of(scope.error());
    return &bench;
  }

  void admit(Entry& entry) {
    const Result<Bench*> bench = bench_for(*entry.signature.site);
    turns_.end();
    if (!bench || !(*bench)->obstacle.empty()) {
      Shared::get().log("the fast path cannot tune: " + (bench ? (*bench)->obstacle : reason_of(bench.error())));
      return station_->board.settle(entry, {bench ? Fate::untimable : Fate::failed});
    }
    Job& job = jobs_.emplace_back(Job{&entry, *bench, {false, entry.is_range}});
    prepare(job, entry.signature);
    job.key = job.bench->tools->key_of(entry.signature, job.contest->task(), entry.is_range);
  }

  static void prepare(Job& job, const Signature& signature) {
    job.contest =
        std::make_unique<Contest>(*job.bench->tools, *job.bench->queue, signature,
                                  *signature.task(Tools::compute_for(signature, job.terms.keeps_f32)), job.terms);
  }

  /// Of those whose kernels are compiled, the one that promises most.
  std::list<Job>::iterator next_job() {
    auto best = jobs_.end();
    for (auto job = jobs_.begin(); job != jobs_.end(); ++job)
      if ((best == jobs_.end() || job->entry->worth() > best->entry->worth()) && job->contest->is_compiled())
        best = job;
    return best;
  }

  void hold(std::list<Job>::iterator job) {
    Device& device = job->bench->tools->device();
    if (!turns_.take()) return;
    Finding finding;
    {
      const Device::SetupScope scope(device);
      device.transient_failures().clear();
      finding =
          scope ? job->contest->hold(turns_, job->bench->timer) : Finding{Fate::failed, reason_of(scope.error())};
      if (turns_.is_retired()) return;
      job->contest.reset();
    }
    Exit::watch(job->entry->signature.site->backend());
    turns_.end();
    const Signature& signature = job->entry->signature;
    if (finding.needs_f32 && !job->at_top) {
      job->terms.keeps_f32 = true;
      return prepare(*job, signature);
    }
    if (job->entry->is_range && !job->at_top && finding.standing >= Standing::ahead_outside_graphs) {
      job->at_top = finding;
      job->terms.sought = finding.name;
      return prepare(*job, signature.with_batch(signature.batch() / 2 + 1));
    }
    conclude(*job, finding, device.transient_failures().reasons().empty());
    jobs_.erase(job);
  }

  static Verdict verdict_of(const Job& job, const Finding& last) {
    if (last.fate != Fate::taken) return {last.fate};
    const Finding& top = job.at_top ? *job.at_top : last;
    if (last.loses_nan) return {Fate::fusion};
    const Timing &own = top.own, &vendor = top.vendor;
    const bool is_dear =
        job.entry->signature.site->library == Library::cudnn && vendor.host_us > vendor.device_us / 2;
    if (top.standing < Standing::ahead_outside_graphs || last.standing == Standing::behind)
      return {Fate::slower, "", false, false, job.entry->is_range && is_dear};
    const bool avoids_graphs = top.standing != Standing::ahead || last.standing == Standing::ahead_outside_graphs;
    const double paced = std::max(vendor.device_us, vendor.host_us) - std::max(own.device_us, own.host_us);
    return {Fate::taken,   top.name, job.terms.keeps_f32,
            avoids_graphs, false,    {std::max(vendor.device_us - own.device_us, 0.0), std::max(paced, 0.0)}};
  }

  static std::string describe(const Job& job, const Finding& last, const Verdict& verdict) {
    const Finding& top = job.at_top ? *job.at_top : last;
    const auto times = [](const Timing& timing) {
      return cat(std::round(10 * timing.device_us) / 10, " us on the GPU and ",
                 std::round(10 * timing.host_us) / 10, " on the host");
    };
    const std::string problem =
        cat(job.entry->signature.function(), job.entry->is_range ? " up to " : " ", job.key.problem);
    if (last.fate != Fate::taken) return cat(problem, ": not tuned, because ", last.note);
    return cat(problem, ": ", verdict.text(), "; the vendor takes ", times(top.vendor),
               top.name.empty() ? "" : cat(", and ", top.name, " ", times(top.own)),
               top.trials.empty() ? "" : "\n  first trials: " + join(top.trials, "; "));
  }

  /// A verdict is stored only if no failure that may pass had a part in it.
  void conclude(const Job& job, const Finding& last, bool is_sound) {
    Shared& all = Shared::get();
    const Verdict verdict = verdict_of(job, last);
    if (all.settings.log == true) all.log(describe(job, last, verdict));
    if (verdict.fate == Fate::untimable && all.settings.mode != Mode::wait) return Board::put_off(*job.entry);
    if (is_sound && last.fate == Fate::taken)
      if (const auto ok = all.cache->put(job.key, verdict.text()); !ok && !has_complained().exchange(true))
        all.tell(ok.error().what());
    station_->board.settle(*job.entry, verdict);
  }

  static std::atomic<bool>& has_complained() {
    static std::atomic<bool> value{false};
    return value;
  }

  StationPtr station_;
  Turns& turns_;
  Scratch scratch_;
  std::map<const Site*, Bench> benches_;
  std::list<Job> jobs_;
};

}}}}  // namespace cuload::v1::detail::fast

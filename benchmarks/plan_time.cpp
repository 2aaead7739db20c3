// cuload-bench-plan: what it costs to plan a workload, and to meet a new shape in a one-call function.
#include <ctime>
#include <cuload/runtime/context_state.hpp>
#include <thread>

#include "input/selection.hpp"
#include "plans.hpp"
#include "private_store.hpp"
#include "statistics.hpp"

namespace bench { namespace {

using namespace cuload;

constexpr const char* plan_usage =
    R"(usage: cuload-bench-plan [--gemm FILE] [--conv FILE] [--models] [--only A,B] [--verbose]
Times the planning of every row, at once and one by one: measured, again in the same Context, from a store with nothing
in memory, and by rule. Only the first line includes the loading of NVIDIA's libraries. Below each is where its time went.
Then times the host's part of one-call functions over series of new shapes. Counts NVRTC's compilations for each.
)";

std::size_t compilations(Context& context) {
  const auto compiler = detail::Access::state(context)->resources->jit.compiler();
  return compiler ? (*compiler)->compilations() : 0;
}

/// Times `count` pieces of work, and prints one line.
template <class Work>
void report(const char* title, Context& context, std::size_t count, const Work& work) {
  const std::size_t before = compilations(context);
  std::vector<double> ms;
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    total += ms.emplace_back(1e3 * seconds_of([&] { work(i); }));
    context.synchronize().value();
  }
  std::printf("%-40s %6zu %10.1f %10.3f %10.3f %9zu\n", title, count, total, median(ms),
              *std::max_element(ms.begin(), ms.end()), compilations(context) - before);
  std::fflush(stdout);
}

/// What a Context's planning has cost so far, in ms.
struct Costs {
  explicit Costs(Context& context) {
    const auto ms = [](auto time) { return std::chrono::duration<double, std::milli>(time).count(); };
    detail::Jit& jit = detail::Access::state(context)->resources->jit;
    for (std::size_t i = 0; i < std::size(activities); ++i)
      spent[i] = ms(jit.time_sheet.spent_on(detail::Activity{i}));
    if (const auto compiler = jit.compiler()) in_nvrtc = ms((*compiler)->time_in_nvrtc());
  }

  /// In the order of detail::Activity.
  static constexpr const char* activities[] = {"opening libraries",
                                               "waiting for NVRTC",
                                               "loading kernels",
                                               "NVIDIA's plans",
                                               "operands",
                                               "checks",
                                               "timing"};
  static_assert(std::size(activities) == static_cast<std::size_t>(detail::Activity::other));
  double spent[std::size(activities)] = {}, in_nvrtc = 0;
  double on_processors = 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
};

/// If NVRTC's threads take much longer at once than one by one, they hinder each other: through locks if the
/// process's processor time stays the same, and else through the cores that they share.
void print_costs(const Costs& before, const Costs& after, const std::vector<std::string>& descriptions) {
  std::printf("    the caller's thread:");
  for (std::size_t i = 0; i < std::size(Costs::activities); ++i)
    std::printf("%s %s %.0f", i ? "," : "", Costs::activities[i], after.spent[i] - before.spent[i]);
  std::printf("\n    NVRTC's threads together %.0f, processor time %.0f, on %u cores",
              after.in_nvrtc - before.in_nvrtc, after.on_processors - before.on_processors,
              std::thread::hardware_concurrency());
  double winners_us = 0;
  for (const std::string& description : descriptions) {
    const std::string line = description.substr(0, description.find('\n'));
    if (detail::ends_with(line, " us")) winners_us += std::stod(line.substr(line.rfind(", ") + 2));
  }
  if (winners_us > 0) std::printf("; the measured winners add up to %.1f us", winners_us);
  std::printf("\n");
}

class WorkloadPlanner {
 public:
  WorkloadPlanner(const Workload& workload, bool verbose) : workload_(workload), verbose_(verbose) {}

  void at_once(const std::string& title, Context& context, const PlanOptions& options = {}) const {
    PlanRequests requests;
    for (const GemmRow& row : workload_.gemm) requests.gemms.push_back({problem_of(row), options, row.name});
    for (const ConvRow& row : workload_.conv) requests.convs.push_back({problem_of(row), options, row.name});
    measure(title + ", at once", context, 1, [&](std::size_t, std::vector<std::string>& descriptions) {
      const Plans plans = create_plans(context, requests).value();
      for (const GemmPlan& plan : plans.gemms) descriptions.push_back(plan.describe());
      for (const ConvPlan& plan : plans.convs) descriptions.push_back(plan.describe());
    });
  }

  void one_by_one(const std::string& title, Context& context, const PlanOptions& options = {}) const {
    const auto plan = [&](std::size_t i, std::vector<std::string>& descriptions) {
      workload_.with_row(i, [&](const auto& row) {
        descriptions.push_back(planned(context, problem_of(row), options).description);
      });
    };
    measure(title + ", one by one", context, workload_.size(), plan);
  }

 private:
  template <class Work>
  void measure(const std::string& title, Context& context, std::size_t count, const Work& work) const {
    std::vector<std::string> descriptions;
    const Costs before(context);
    report(title.c_str(), context, count, [&](std::size_t i) { work(i, descriptions); });
    print_costs(before, Costs(context), descriptions);
    for (std::size_t i = 0; verbose_ && i < descriptions.size(); ++i)
      workload_.with_row(i, [&](const auto& row) {
        std::fprintf(stderr, "%s, %s: %s\n", title.c_str(), row.name.c_str(), descriptions[i].c_str());
      });
  }

  const Workload& workload_;
  bool verbose_;
};

void plan_workload(const Libraries& cuda, const WorkloadPlanner& planner) {
  const PrivateStore store;
  ContextOptions with_store;
  with_store.store = store.path();
  std::optional<Context> context;
  const auto fresh = [&](const ContextOptions& options = {}) -> Context& {
    detail::MemoryCache::of_process().clear();
    return context.emplace(Context::create(cuda, options).value());
  };
  planner.at_once("measured from nothing", fresh());
  planner.at_once("measured", fresh());
  planner.one_by_one("measured", fresh());
  planner.one_by_one("again in that Context", *context);
  planner.one_by_one("compiled, into a store", context.emplace(Context::create(cuda, with_store).value()));
  planner.at_once("from that store", fresh(with_store));
  planner.one_by_one("from that store", fresh(with_store));
  planner.at_once("by rule", fresh(), unmeasured());
  planner.one_by_one("by rule", fresh(), unmeasured());
}

/// `call` takes a growing number. Its first two calls meet the kind, and are reported apart.
template <class Call>
void new_shapes(const std::string& title, Context& context, std::size_t count, const Call& call) {
  report((title + ", first two").c_str(), context, 2, [&](std::size_t i) { call(static_cast<std::int64_t>(i)); });
  report((title + ", the rest").c_str(), context, count - 2,
         [&](std::size_t i) { call(static_cast<std::int64_t>(i) + 2); });
}

void one_call_series(const Libraries& cuda) {
  detail::MemoryCache::of_process().clear();
  Context gpu = Context::create(cuda).value();
  constexpr std::size_t bytes = std::size_t{128} << 20;
  const Buffer a = gpu.allocate(bytes).value(), b = gpu.allocate(bytes).value(), c = gpu.allocate(bytes).value();
  const auto product = [&](std::int64_t batch, std::int64_t m, std::int64_t n, std::int64_t k) {
    gemm(gpu, {a.data(), Layout::packed(Type::f16, {batch, m, k})},
         {b.data(), Layout::packed(Type::f16, {batch, n, k}).transposed()},
         {c.data(), Layout::packed(Type::f16, {batch, m, n})})
        .value();
  };
  new_shapes("7 x 7 stem, by width", gpu, 64, [&](std::int64_t i) {
    ConvOptions options;
    options.stride = 2;
    options.padding = 3;
    conv(gpu, {a.data(), Layout::channels_last(Type::f16, {1, 3, 224, 200 + i})},
         {b.data(), Layout::channels_last(Type::f16, {64, 3, 7, 7})},
         {c.data(), Layout::channels_last(Type::f16, {1, 64, 112, (199 + i) / 2 + 1})}, options)
        .value();
  });
  new_shapes("batched, by m and k", gpu, 64, [&](std::int64_t i) { product(8, 256 + i, 256, 256 + i); });
  new_shapes("m = 1, by n", gpu, 64, [&](std::int64_t i) { product(1, 1, 4096 + i, 4096); });
  new_shapes("n = 50257, by m", gpu, 300, [&](std::int64_t i) { product(1, 1 + i, 50257, 768); });
}

}}  // namespace bench

int main(int argc, char** argv) {
  int status_on_error = 2;
  try {
    const bench::Arguments arguments = bench::parse_arguments({argv + 1, argv + argc});
    if (arguments.help) return std::fputs(bench::plan_usage, stdout) < 0;
    if (arguments.host || arguments.variants || arguments.list || arguments.json || arguments.rounds ||
        arguments.output || arguments.jobs || arguments.chooses_contenders())
      throw std::runtime_error("the only options are --gemm, --conv, --models, --only and --verbose");
    const bench::Workload workload = bench::workload_of(arguments);
    status_on_error = 1;
    bench::ignore_users_store();
    const cuload::Libraries cuda = cuload::load().value();
    std::printf("%s\n%-40s %6s %10s %10s %10s %9s\n", cuload::probe(cuda).value()[0].name.c_str(), "", "count",
                "total, ms", "median", "most", "compiled");
    bench::plan_workload(cuda, {workload, arguments.verbose});
    bench::one_call_series(cuda);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuload-bench-plan: %s\n", cuload::detail::printable(error.what(), true).c_str());
    return status_on_error;
  }
}

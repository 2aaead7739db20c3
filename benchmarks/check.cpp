// The sample and the comparison, both read on the device.
#include "check.hpp"

#include <future>
#include <thread>

#include "kernel_sources.hpp"
#include "plans.hpp"
#include "slack.hpp"

namespace bench {
namespace {

using cuload::detail::cat;
using cuload::detail::Expected;

constexpr int check_threads = 256;

/// Each element costs up to thousands of products on the host, while nothing else runs.
std::vector<Expected> expected_sample(const cuload::detail::Oracle& oracle,
                                      const cuload::detail::HostOperands& host) {
  const std::int64_t samples =
      std::min(std::clamp<std::int64_t>((1 << 19) / oracle.terms, 64, 512), oracle.count());
  const std::int64_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::vector<Expected> expected(static_cast<std::size_t>(samples));
  std::vector<std::future<void>> shares(static_cast<std::size_t>(threads));
  for (std::int64_t first = 0; first < threads; ++first)
    shares[static_cast<std::size_t>(first)] = std::async(std::launch::async, [&, first] {
      for (std::int64_t i = first; i < samples; i += threads)
        expected[static_cast<std::size_t>(i)] = oracle.expect(host, oracle.sample(i, samples));
    });
  for (std::future<void>& share : shares) share.get();
  return expected;
}

std::string mismatch(const Expected& expected, double actual) {
  return cat("element ", expected.offset, " is ", actual, ", and should be ", expected.value, " within ",
             expected.tolerance);
}

cuload::Kernel check_kernel(Gpu& gpu, const std::string& name) {
  return gpu.kernel(check_source, "bench::" + name);
}

}  // namespace

Checker::Checker(Gpu& gpu, const Tensors& tensors, const GemmRow& row, const cuload::GemmProblem& problem)
    : Checker(gpu, tensors, row, extents(row), oracle_of(cuload::detail::validate(problem).value()),
              cuload::detail::pointers_of(arguments_of<cuload::GemmArgs>(tensors.patterns()))) {}

Checker::Checker(Gpu& gpu, const Tensors& tensors, const ConvRow& row, const cuload::ConvProblem& problem)
    : Checker(gpu, tensors, row, extents(row), oracle_of(cuload::detail::validate(problem).value()),
              cuload::detail::pointers_of(arguments_of<cuload::ConvArgs>(tensors.patterns()), problem.direction)) {
  channels_last_ = row.nhwc;
}

Checker::Checker(Gpu& gpu, const Tensors& tensors, const Row& row, const Extents& sizes,
                 cuload::detail::Oracle oracle, const cuload::detail::Pointers& patterns)
    : gpu_(gpu),
      row_(row),
      sizes_(sizes),
      output_(tensors.on_device(0).output),
      oracle_(std::move(oracle)),
      host_{patterns, pattern_elements},
      expected_(expected_sample(oracle_, host_)),
      gather_(check_kernel(gpu, cat("gather<", cuda_type(row.dtype), ">"))),
      compare_(check_kernel(gpu, cat("compare<", cuda_type(row.dtype), ", ", cuda_math_type(row.dtype), ">"))) {
  std::vector<std::int64_t> offsets;
  offsets.reserve(expected_.size());
  for (const Expected& expected : expected_) offsets.push_back(expected.offset);
  actual_.resize(offsets.size());
  offsets_ = gpu.context.allocate(offsets.size() * sizeof(std::int64_t)).value();
  offsets_.upload(offsets.data(), offsets_.size()).value();
  scratch_ = gpu.context.allocate(actual_.size() * sizeof(double)).value();
}

std::optional<Fault> Checker::check(const std::string& contender, const Replay& replay) {
  gpu_.fill(output_, 0xFF, static_cast<std::size_t>(sizes_.output) * size_of(row_.dtype));
  gpu_.launch(replay);
  const int samples = static_cast<int>(actual_.size());
  gather_.launch({{samples / check_threads + 1}, {check_threads}}, output_, offsets_, scratch_, samples).value();
  scratch_.download(actual_.data(), scratch_.size()).value();
  for (std::size_t i = 0; i < actual_.size(); ++i)
    if (!expected_[i].accepts(actual_[i])) return Fault{contender, mismatch(expected_[i], actual_[i])};

  // Compared with itself, an output shows only the elements that are not finite.
  const void* other = kept_contender_.empty() ? output_ : kept_.data();
  const auto offset = worst_difference(other);
  if (!offset) {
    if (kept_contender_.empty()) keep(contender);
    return std::nullopt;
  }
  const Expected expected = expected_at(*offset);
  const double own = element(output_, *offset), others = element(other, *offset);
  if (!expected.accepts(own)) return Fault{contender, mismatch(expected, own)};
  if (expected.accepts(others))
    return Fault{contender,
                 cat("element ", *offset, " is ", own, ", but that of ", kept_contender_, " is ", others)};
  Fault fault{kept_contender_, mismatch(expected, others)};
  keep(contender);
  return fault;
}

double Checker::relative_error() const {
  double errors = 0, values = 0;
  for (std::size_t i = 0; i < actual_.size(); ++i) {
    errors += std::pow(actual_[i] - expected_[i].value, 2);
    values += std::pow(expected_[i].value, 2);
  }
  return std::sqrt(errors / values);
}

std::optional<std::int64_t> Checker::worst_difference(const void* other) {
  const Slack slack = slack_of(row_, sizes_.reduction);
  const std::int64_t count = oracle_.count();
  std::uint64_t worst = 0;
  gpu_.fill(scratch_.data(), 0, sizeof worst);
  compare_
      .launch({{std::min<std::int64_t>(count / check_threads + 1, 4096)}, {check_threads}}, output_, other, count,
              slack.absolute, slack.relative, scratch_)
      .value();
  scratch_.download(&worst, sizeof worst).value();
  if (worst == 0) return std::nullopt;
  return static_cast<std::int64_t>(worst % (std::uint64_t{1} << 40));
}

double Checker::element(const void* output, std::int64_t offset) const {
  const std::size_t size = size_of(row_.dtype);
  double bytes = 0;
  gpu_.copy(scratch_.data(), static_cast<const char*>(output) + static_cast<std::size_t>(offset) * size, size);
  scratch_.download(&bytes, size).value();
  return cuload::reference::read(type_of(row_.dtype), &bytes, 0);
}

/// The oracle counts elements with the channels first.
Expected Checker::expected_at(std::int64_t offset) const {
  if (!channels_last_) return oracle_.expect(host_, offset);
  const std::int64_t channels = oracle_.shape[1], image = oracle_.count() / oracle_.shape[0];
  const std::int64_t within = offset % image;
  return oracle_.expect(host_, offset - within + within % channels * (image / channels) + within / channels);
}

void Checker::keep(const std::string& contender) {
  if (kept_contender_.empty())
    kept_ = gpu_.context.allocate(static_cast<std::size_t>(sizes_.output) * size_of(row_.dtype)).value();
  gpu_.copy(kept_.data(), output_, kept_.size());
  kept_contender_ = contender;
}

}  // namespace bench

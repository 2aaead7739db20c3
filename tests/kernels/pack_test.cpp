// The copies that wgmma reads, made on the host by the kernel's own source.
#include "emulator.hpp"
#include "sm90/drawn.hpp"

using namespace hopper_test;

namespace {

/// The steps that come before the kernel. Some have indices of 64 bits.
test::HostCandidate copies_of(const Drawn& drawn, std::size_t seed) {
  return {drawn.begun, drawn.target, seed % 5 == 0};
}

/// How many numbers of the copy differ from their source, or from zero past its last channel.
std::int64_t wrong_numbers(const Pack& pack, std::int64_t run_rows, const test::Memory& memory) {
  const Tensor& from = pack.from;
  const unsigned char* const source = memory[static_cast<std::size_t>(from.at.role)].data();
  const unsigned char* const copy = memory[static_cast<std::size_t>(pack.to.at.role)].data() + pack.to.at.offset;
  const std::int64_t planes = pack.thirds ? 3 : 1, padded = pack.to.shape[1] / planes;
  std::int64_t wrong = 0;
  for (std::int64_t row = 0; row < (pack.is_ranged ? run_rows : from.count() / from.shape[1]); ++row)
    for (std::int64_t channel = 0; channel < padded; ++channel) {
      const std::int64_t line = row / from.shape[4];
      const auto at =
          offset_in(from, {line / from.shape[3], channel, 0, line % from.shape[3], row % from.shape[4]});
      double sum = 0;
      for (std::int64_t plane = 0; plane < planes; ++plane)
        sum += read_number(pack.thirds ? Type::bf16 : pack.type, copy,
                           static_cast<std::size_t>((row * planes + plane) * padded + channel));
      const double wanted =
          channel < from.shape[1] ? read_number(pack.type, source, static_cast<std::size_t>(at)) : 0;
      wrong += sum != wanted * (pack.thirds ? 0x1p24 : 1);
    }
  return wrong;
}

}  // namespace

TEST_CASE("kernels: a copy for wgmma holds each number exactly, whole or in thirds, and zeros past the last") {
  LONG_SWEEP();
  test::Emulator emulator;
  if (const std::string reason = emulator.why_not(); !reason.empty()) SKIP(reason);
  std::vector<Drawn> all;
  for (unsigned seed = 0; seed < 300; ++seed) emulator.add(copies_of(all.emplace_back(seed, 300000, h100()), seed));
  emulator.build();
  std::set<std::string> kinds;
  for (std::size_t seed = 0; seed < all.size(); ++seed) {
    const Drawn& drawn = all[seed];
    INFO(drawn.description);
    const test::Case problem = drawn.with_operands();
    const test::HostCandidate candidate = copies_of(drawn, seed);
    test::replay(drawn.begun, problem, [&](const Step& step, test::Memory& memory) {
      CHECK(emulator.launch(candidate.call_of(step).value(), candidate, problem, drawn.target.alignment, memory) ==
            "");
      for (const Pack& pack : std::get<Packs>(step.work)) {
        CHECK(wrong_numbers(pack, problem.rows, memory) == 0);
        kinds.insert(
            cat(pack.thirds ? 6 : width_of(pack.type), " bytes, channels last ", pack.from.strides[1] == 1));
      }
      return true;
    });
  }
  CHECK(kinds.size() == 6);
}

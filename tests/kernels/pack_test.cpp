// The copies that wgmma reads, made on the host by the kernel's own source.
#include "emulator.hpp"
#include "sm90/drawn.hpp"

using namespace hopper_test;

namespace {

test::Bytes& bytes_of(test::Memory& memory, Role role) { return memory[static_cast<std::size_t>(role)]; }

/// How many numbers of the copy differ from their source, or from zero past its last channel.
std::int64_t wrong_numbers(const Pack& pack, std::int64_t run_rows, test::Memory& memory) {
  const Tensor& from = pack.from;
  const unsigned char* const source = bytes_of(memory, from.at.role).data();
  const unsigned char* const copy = bytes_of(memory, pack.to.at.role).data() + pack.to.at.offset;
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
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Drawn& drawn = all.emplace_back(seed, 300000, h100());
    emulator.add({drawn.begun, drawn.target, seed % 5 == 0});
  }
  emulator.build();
  std::set<std::string> kinds;
  for (std::size_t seed = 0; seed < all.size(); ++seed) {
    const Drawn& drawn = all[seed];
    INFO(drawn.description);
    const test::Case problem = drawn.with_operands();
    test::Memory memory;
    for (const Role role : {Role::first, Role::second}) bytes_of(memory, role) = problem.operand(role);
    bytes_of(memory, Role::workspace).assign(static_cast<std::size_t>(drawn.begun.workspace), test::poison);
    bytes_of(memory, Role::packed).assign(static_cast<std::size_t>(drawn.begun.packed), test::poison);
    const test::HostCandidate candidate = {drawn.begun, drawn.target, seed % 5 == 0};
    for (const KernelCall& call : candidate.calls())
      CHECK(emulator.launch(call, candidate, problem, drawn.target.alignment, memory) == "");
    for (const Step& step : drawn.begun.steps)
      for (const Pack& pack : std::get<Packs>(step.work)) {
        CHECK(wrong_numbers(pack, problem.rows, memory) == 0);
        kinds.insert(
            cat(pack.thirds ? 6 : width_of(pack.type), " bytes, channels last ", pack.from.strides[1] == 1));
      }
  }
  CHECK(kinds.size() == 6);
}

// The scheduler of fibers.hpp. The tests compile it, with the kernels, into a library that they load.
//
// A warp runs as far as it can before the next one starts, and every other block takes its warps and lanes in
// reverse. So a missing barrier gives a wrong result, where a GPU would mostly get away with it.
#include "fibers.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cuload/compute/problem/numbers.hpp>

namespace fibers {

Dim3 thread_index, block_index, block_size, grid_size;

namespace {

using namespace cuload::detail;

constexpr unsigned max_threads = 1024;
constexpr std::size_t stack_bytes = 128 << 10, fence_bytes = 1 << 20;

enum class State { ready, at_warp_barrier, at_block_barrier, done };

struct Fiber {
  std::jmp_buf start, resume;
  bool exists, is_fresh;
  State state;
  /// Which of its warp's two mailboxes it uses next. With two, one barrier serves each exchange.
  unsigned turn;
};

struct Mailbox {
  unsigned char values[32][8];
  float a[16][16], b[8][16];
};

Fiber all_fibers[max_threads];
Mailbox mailboxes[max_threads / 32][2];
std::jmp_buf scheduler;
const Grid* running;
char* shared;
char fault[512];

unsigned char* map_fenced(std::size_t bytes) {
  void* const whole = mmap(nullptr, bytes + 2 * fence_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED) std::abort();
  unsigned char* const inside = static_cast<unsigned char*>(whole) + fence_bytes;
  if (mprotect(inside, bytes, PROT_READ | PROT_WRITE)) std::abort();
  return inside;
}

unsigned char* region(std::size_t index) {
  static unsigned char* regions[32];
  if (!regions[index]) regions[index] = map_fenced(region_bytes);
  return regions[index];
}

// swapcontext makes a system call each time, so a context only starts a fiber, and _longjmp does the switching.
void fiber_main() {
  if (!_setjmp(all_fibers[thread_index.x].start)) _longjmp(scheduler, 1);
  running->entry(running->arguments);
  all_fibers[thread_index.x].state = State::done;
  _longjmp(scheduler, 1);
}

void create(unsigned thread) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = map_fenced(stack_bytes);
  // Stacks that all begin at a round address would fight over a few lines of the cache.
  context.uc_stack.ss_size = stack_bytes - std::size_t{thread} % 64 * 320;
  context.uc_link = nullptr;
  makecontext(&context, fiber_main, 0);
  thread_index.x = thread;
  all_fibers[thread].exists = true;
  if (!_setjmp(scheduler)) setcontext(&context);
}

void resume(unsigned thread) {
  Fiber& fiber = all_fibers[thread];
  thread_index.x = thread;
  if (_setjmp(scheduler)) return;
  if (!fiber.is_fresh) _longjmp(fiber.resume, 1);
  fiber.is_fresh = false;
  _longjmp(fiber.start, 1);
}

void wait_at(State barrier) {
  Fiber& fiber = all_fibers[thread_index.x];
  fiber.state = barrier;
  if (!_setjmp(fiber.resume)) _longjmp(scheduler, 1);
}

/// Until each of its lanes is done or waits for the block. Returns whether any waits.
bool run_warp(unsigned warp, bool reversed) {
  const unsigned lanes = std::min(32U, block_size.x - 32 * warp);
  for (;;) {
    unsigned at_warp = 0, at_block = 0;
    for (unsigned i = 0; i < lanes; ++i) {
      const unsigned thread = 32 * warp + (reversed ? lanes - 1 - i : i);
      if (all_fibers[thread].state != State::done) resume(thread);
      at_warp += all_fibers[thread].state == State::at_warp_barrier;
      at_block += all_fibers[thread].state == State::at_block_barrier;
    }
    if (fault[0]) return false;
    if (at_warp == 0) return at_block > 0;
    if (at_warp == 32) continue;
    std::snprintf(fault, sizeof fault, "only %u lanes of warp %u reach an instruction for all 32", at_warp, warp);
    return false;
  }
}

void run_block(bool reversed) {
  std::memset(shared, 0xFF, running->shared_bytes);
  for (unsigned thread = 0; thread < block_size.x; ++thread) {
    Fiber& fiber = all_fibers[thread];
    if (!fiber.exists) create(thread);
    fiber.is_fresh = true, fiber.state = State::ready, fiber.turn = 0;
  }
  const unsigned warps = (block_size.x + 31) / 32;
  for (bool waiting = true; waiting && !fault[0];) {
    waiting = false;
    for (unsigned i = 0; i < warps; ++i) waiting |= run_warp(reversed ? warps - 1 - i : i, reversed);
  }
}

const char* run(const Grid& grid) {
  if (!grid.threads || grid.threads > max_threads || !grid.blocks.x || !grid.blocks.y || !grid.blocks.z)
    return "a GPU would refuse this grid";
  static unsigned char* const shared_region = map_fenced(region_bytes);
  static bool reversed = false;
  shared = reinterpret_cast<char*>(shared_region) + region_bytes - (grid.shared_bytes + 15) / 16 * 16;
  running = &grid, fault[0] = 0;
  grid_size = grid.blocks, block_size = {grid.threads, 1, 1};
  for (block_index.z = 0; block_index.z < grid_size.z; ++block_index.z)
    for (block_index.y = 0; block_index.y < grid_size.y; ++block_index.y)
      for (block_index.x = 0; block_index.x < grid_size.x && !fault[0]; ++block_index.x) {
        reversed = !reversed;
        run_block(reversed);
      }
  running = nullptr;
  return fault;
}

Mailbox& next_mailbox() { return mailboxes[thread_index.x / 32][all_fibers[thread_index.x].turn++ % 2]; }

}  // namespace

void sync_block() { wait_at(State::at_block_barrier); }
void sync_warp() { wait_at(State::at_warp_barrier); }
char* shared_memory() { return shared; }

void shuffle(void* value, std::size_t bytes, unsigned lane) {
  Mailbox& mailbox = next_mailbox();
  std::memcpy(mailbox.values[thread_index.x % 32], value, bytes);
  sync_warp();
  std::memcpy(value, mailbox.values[lane % 32], bytes);
}

unsigned ballot(bool vote) {
  Mailbox& mailbox = next_mailbox();
  mailbox.values[thread_index.x % 32][0] = vote;
  sync_warp();
  unsigned votes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) votes |= unsigned{mailbox.values[lane][0]} << lane;
  return votes;
}

void mma(float* sums, const unsigned* a, const unsigned* b, bool is_bfloat16) {
  Mailbox& mailbox = next_mailbox();
  const unsigned group = thread_index.x % 32 / 4, pair = thread_index.x % 4 * 2;
  for (unsigned e = 0; e < 2; ++e) {
    for (unsigned i = 0; i < 4; ++i)
      mailbox.a[group + i % 2 * 8][i / 2 * 8 + pair + e] = to_float(a[i] >> 16 * e, is_bfloat16);
    for (unsigned i = 0; i < 2; ++i) mailbox.b[group][i * 8 + pair + e] = to_float(b[i] >> 16 * e, is_bfloat16);
  }
  sync_warp();
  for (unsigned i = 0; i < 4; ++i)
    for (unsigned k = 0; k < 16; ++k) sums[i] += mailbox.a[group + i / 2 * 8][k] * mailbox.b[pair + i % 2][k];
}

void mma_tf32(float* sums, const unsigned* a, const unsigned* b) {
  Mailbox& mailbox = next_mailbox();
  const unsigned group = thread_index.x % 32 / 4, own = thread_index.x % 4;
  const auto cut = [](unsigned bits) { return bit_cast<float>(bits & ~0x1FFFU); };
  for (unsigned i = 0; i < 4; ++i) mailbox.a[group + i % 2 * 8][i / 2 * 4 + own] = cut(a[i]);
  for (unsigned i = 0; i < 2; ++i) mailbox.b[group][i * 4 + own] = cut(b[i]);
  sync_warp();
  for (unsigned i = 0; i < 4; ++i)
    for (unsigned k = 0; k < 8; ++k) sums[i] += mailbox.a[group + i / 2 * 8][k] * mailbox.b[2 * own + i % 2][k];
}

float to_float(unsigned bits, bool is_bfloat16) {
  if (is_bfloat16) return bit_cast<float>(bits << 16);
  return static_cast<float>(decode_float(bits & 0xFFFF, format_of(cuload::Type::f16)));
}

unsigned from_float(float value, bool is_bfloat16) {
  return encode_float(value, format_of(is_bfloat16 ? cuload::Type::bf16 : cuload::Type::f16));
}

struct SourcePlace {
  const char* file;
  unsigned line;
};

/// The kernels are compiled with -fsanitize=alignment, which calls this. It takes the place of the sanitizer's
/// library, which not every compiler comes with.
extern "C" void __ubsan_handle_type_mismatch_v1(const SourcePlace* place, void* address) {
  std::snprintf(fault, sizeof fault, "misaligned access to %p at %s:%u", address, place->file, place->line);
  wait_at(State::done);
}

extern "C" __attribute__((visibility("default"))) const Exports fibers_exports = {run, region};

}  // namespace fibers

// Collects what the strategies offer, and gives the rules their words for it.
#pragma once

#include <functional>

#include "../program/sum_again.hpp"

namespace cuload { inline namespace v1 { namespace detail {

template <class Work>
using Strategy = void (*)(const Work&, const Target&, Programs&);

/// What one generation of GPUs adds: the strategy of its own kernels, and the rules that were timed on it.
template <class Work>
struct Generation {
  int capability;
  Strategy<Work> offer, apply_rules;
};

/// A candidate's name is its strategy's, and then any tile after a colon.
inline bool is_of(const Program& program, std::string_view strategy) {
  return std::string_view(program.name).substr(0, program.name.find(':')) == strategy;
}

/// A strategy lists its likeliest winner first. Null if it offered nothing.
inline Program* first_of(Programs& programs, std::string_view strategy) {
  for (Program& program : programs)
    if (is_of(program, strategy)) return &program;
  return nullptr;
}

/// The tile with the best estimate, however its inputs reach it. Null if there is none.
inline Program* first_wgmma(Programs& programs) {
  for (Program& program : programs)
    if (program.estimate > 0) return &program;
  return nullptr;
}

/// Then no other strategy need be asked.
inline bool seeks_wgmma(const Target& target) { return contains(target.sought, "wgmma:"); }

/// On compute 9.0, whether it is a whole H100 or H200. An H20 has fewer multiprocessors, and tensor cores so much
/// slower that plain f32 beats them.
inline bool has_full_tensor_cores(const Target& target) { return target.multiprocessors > 100; }

inline void prefer(Programs& programs, std::string_view strategy) {
  if (Program* first = first_of(programs, strategy)) first->preferred = true;
}

/// Spares a measured plan the compilation of all but the first `spared` of a strategy's candidates.
inline void drop(Programs& programs, std::string_view strategy, int spared = 0) {
  const auto goes = [&](const Program& program) { return is_of(program, strategy) && spared-- <= 0; };
  programs.erase(std::remove_if(programs.begin(), programs.end(), std::ref(goes)), programs.end());
}

/// What the strategies offer, and last the direct loop. Tiles that shrink to fit a small problem can end up alike,
/// and of those the first stays.
template <class Work>
Programs collect(const Work& work, const Target& target, std::initializer_list<Strategy<Work>> strategies) {
  Programs offered, programs;
  for (const Strategy<Work> strategy : strategies) strategy(work, target, offered);
  for (Program& program : offered)
    if (std::none_of(programs.begin(), programs.end(),
                     [&](const Program& other) { return other.name == program.name; }))
      programs.push_back(std::move(program));
  programs.push_back({"direct"});
  programs.back().add(direct_loop(work));
  for (Program& program : programs) {
    program.last_resort = is_of(program, "tiled") || is_of(program, "direct");
    guard_against_overflow(program, work);
  }
  return programs;
}

}}}  // namespace cuload::v1::detail

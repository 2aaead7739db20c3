// Medians, means, and the order in which contenders take turns.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace bench {

/// Both need at least one value.
inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

inline double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

/// Who runs at each turn. Odd rounds run backwards and each pair starts one further on, so that neither a warming
/// card nor a particular predecessor favours anyone.
inline std::vector<std::size_t> interleaved(std::size_t contenders, int rounds) {
  std::vector<std::size_t> turns;
  for (std::size_t round = 0; round < static_cast<std::size_t>(rounds); ++round)
    for (std::size_t i = 0; i < contenders; ++i)
      turns.push_back((round / 2 + (round % 2 ? contenders - 1 - i : i)) % contenders);
  return turns;
}

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace bench

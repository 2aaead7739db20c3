// Reads sentences of token ids, and pads them to one length.
#pragma once

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "model.hpp"

namespace encoder {

/// The token that attention and pooling pass over. It may stand anywhere in a sentence.
inline constexpr int padding = -1;

struct Batch {
  std::int64_t sentences = 0;
  /// A multiple of 8, which keeps each row of attention scores aligned to 16 bytes.
  int length = 0;
  /// [sentences, length]
  std::vector<int> tokens;
};

/// `where` starts each error's message.
inline std::vector<int> parse_sentence(const std::string& line, const std::string& where) {
  std::vector<int> tokens;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    int token = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, token);
    if (error != std::errc() || stop != end || token < padding || token >= vocabulary) {
      std::ostringstream message;
      message << where << ": '" << word.substr(0, 20) << "' is neither a token id from 0 to " << vocabulary - 1
              << " nor -1 for padding";
      throw std::runtime_error(message.str());
    }
    tokens.push_back(token);
  }
  if (tokens.size() > max_length)
    throw std::runtime_error(where + " has " + std::to_string(tokens.size()) + " tokens, and the most is " +
                             std::to_string(max_length));
  if (std::all_of(tokens.begin(), tokens.end(), [](int token) { return token == padding; }))
    throw std::runtime_error(where + " has no token, or only padding");
  return tokens;
}

/// `text` has a sentence on each line, as ids with spaces between them.
inline Batch parse_batch(const std::string& text, const std::string& file_name) {
  std::vector<std::vector<int>> sentences;
  std::size_t length = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    sentences.push_back(parse_sentence(line, file_name + ", line " + std::to_string(sentences.size() + 1)));
    length = std::max(length, (sentences.back().size() + 7) / 8 * 8);
  }
  if (sentences.empty()) throw std::runtime_error(file_name + " holds no sentence");

  Batch batch = {static_cast<std::int64_t>(sentences.size()), static_cast<int>(length), {}};
  for (std::vector<int>& sentence : sentences) {
    sentence.resize(length, padding);
    batch.tokens.insert(batch.tokens.end(), sentence.begin(), sentence.end());
  }
  return batch;
}

}  // namespace encoder

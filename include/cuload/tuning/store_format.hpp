// The text of a tuning store: a header, then one choice on each line.
#pragma once

#include <map>

#include "../core/result.hpp"
#include "../core/text.hpp"

namespace cuload { inline namespace v1 { namespace detail {

inline constexpr int store_format = 1;
inline constexpr std::string_view store_magic = "cuload-store";

/// Text as a field of a line holds it.
inline std::string store_field(std::string_view text) { return replace_all(printable(trim(text)), "|", "\\x7c"); }

/// Everything that a choice depends on.
struct StoreKey {
  std::string gpu, versions, problem, options;

  [[nodiscard]] std::string text() const {
    return join({store_field(gpu), store_field(versions), store_field(problem), store_field(options)}, " | ");
  }
};

/// Holds every line as it was read, so that writing it back loses nothing that this release does not understand.
class StoreText {
 public:
  /// An error is a clause that follows the file's name.
  static Result<StoreText> parse(std::string bytes) {
    StoreText store;
    if (trim(bytes).empty()) return store;
    store.lines_ = split(replace_all(std::move(bytes), "\r\n", "\n"), "\r\n");
    if (store.lines_.back().empty()) store.lines_.pop_back();
    bool begun = false;
    for (std::size_t index = 0; index < store.lines_.size(); ++index) {
      const std::string_view line = trim(store.lines_[index]);
      if (line.empty() || line[0] == '#') continue;
      if (starts_with(line, store_magic)) {  // again, where stores were joined end to end
        const int format = format_of(line);
        if (format > store_format)
          return Error(ErrorCode::store,
                       cat("has format ", format, ", and this release of cuload reads format ", store_format));
        begun = begun || format == store_format;
        if (format == store_format) continue;
      }
      if (!begun) break;
      if (!store.read_choice(line, index)) store.damaged_.push_back(index + 1);
    }
    if (!begun) return Error(ErrorCode::store, cat("is not a store: it does not begin with \"", header(), "\""));
    return store;
  }

  [[nodiscard]] std::optional<std::string> find(const StoreKey& key) const {
    const auto found = choices_.find(key.text());
    if (found == choices_.end()) return std::nullopt;
    return found->second.name;
  }

  void set(const StoreKey& key, const std::string& name) {
    const auto [choice, added] = choices_.try_emplace(key.text(), Entry{{}, lines_.size()});
    if (added) lines_.emplace_back();
    choice->second.name = store_field(name);
    lines_[choice->second.index] = cat("choice | ", choice->first, " | ", choice->second.name);
  }

  [[nodiscard]] std::string bytes() const { return join(lines_, "\n") + "\n"; }
  /// The numbers, from 1, of the lines that were skipped.
  [[nodiscard]] const std::vector<std::size_t>& damaged() const { return damaged_; }

 private:
  struct Entry {
    std::string name;
    std::size_t index = 0;
  };

  static std::string header() { return cat(store_magic, " ", store_format); }

  /// Of a later format only the number can be relied on, whatever follows it.
  static int format_of(std::string_view line) {
    const std::string_view rest = trim(line.substr(store_magic.size()));
    const int format = leading_version(rest).major;
    return format > store_format || rest == cat(format) ? format : -1;
  }

  /// Of two lines with one key, the later holds.
  bool read_choice(std::string_view line, std::size_t index) {
    Strings fields = split(line, "|");
    if (fields.size() != 6) return false;
    for (std::string& field : fields) {
      field = std::string(trim(field));
      if (field.empty() || printable(field) != field) return false;
    }
    if (fields[0] != "choice") return false;
    choices_[join({fields[1], fields[2], fields[3], fields[4]}, " | ")] = {fields[5], index};
    return true;
  }

  Strings lines_ = {header()};
  std::map<std::string, Entry> choices_;
  std::vector<std::size_t> damaged_;
};

}}}  // namespace cuload::v1::detail

#include "fuzz/damage.hpp"

#include <array>
#include <cstring>
#include <filesystem>
#include <random>
#include <set>

#include "base/files.hpp"

namespace fuzz {
namespace {

using analyzer::Strings;

constexpr std::size_t npos = std::string::npos;

const Strings odd_numbers = analyzer::split(
    "0 -1 1 2 -0.0 0.5 1e-320 1e18 1e308 -1e308 1e999 NaN Infinity 65536 2147483647 2147483648 "
    "-2147483648 4294967296 8999999999999 -8999999999999 9223372036 9223372036854 "
    "9223372036854775 -9223372036854775 2305843009213693951 4611686018427387904 "
    "9223372036854775807 -9223372036854775808 18446744073709551616",
    ' ');
const Strings odd_values{"null", "true", "[]", "{}", "[[]]", "[{}]", "0", "-1", "\"\"", "\"7\""};
const Strings odd_texts{"",      "\\u0000",   "\\u001b[2J", "\\ud800", "\xff", "\xe2\x80\xae",
                        "=1+1",  "@",         "(",          ":",       "/",    "#2",
                        "a\\nb", "</script>", "é日🧬"};

class Mishaps {
 public:
  Mishaps(std::string& bytes, unsigned seed, const Strings& words)
      : bytes_(bytes), random_(seed), words_(words) {}

  void strike() {
    for (std::size_t left = 1 + below(4); left > 0 && !bytes_.empty(); --left) strike_once();
  }

  // Puts a word between two others, or in the place of one.
  void put_word() {
    constexpr std::string_view separators = " \t\n\"',;:=|()";
    const std::size_t start = bytes_.find_last_of(separators, below(bytes_.size() + 1)) + 1;
    const std::size_t end = below(2) == 0 ? start : bytes_.find_first_of(separators, start);
    const std::array<const Strings*, 4> choices{&words_, &words_, &odd_numbers, &odd_texts};
    replace_any(between(start, end), *choices.at(below(choices.size())));
  }

  // Takes a line or an item from another input.
  void borrow_from(Mishaps other) {
    if (bytes_.empty() || other.bytes_.empty()) return;
    if (below(2) == 0) return replace(item_after(",[{"), other.text_of(other.item_after(",[{")));
    const Span own = line();
    replace({own.start, below(2) * own.size}, other.text_of(other.line()));
  }

 private:
  struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  const std::string& one_of(const Strings& words) { return words[below(words.size())]; }
  std::string text_of(Span span) const { return bytes_.substr(span.start, span.size); }
  void replace(Span span, const std::string& text) { bytes_.replace(span.start, span.size, text); }

  Span between(std::size_t start, std::size_t end) const {
    start = std::min(start, bytes_.size());
    return {start, std::clamp(end, start, bytes_.size()) - start};
  }

  std::size_t next_of(const char* letters) {
    return bytes_.find_first_of(letters, below(bytes_.size()));
  }

  Span number() {
    const std::size_t digit = next_of("0123456789");
    if (digit == npos) return {};
    const char* letters = "0123456789.-E";
    return between(bytes_.find_last_not_of(letters, digit) + 1,
                   bytes_.find_first_not_of(letters, digit));
  }

  // Picks a string, and returns the part between its quotes.
  Span text() {
    std::size_t quote = next_of("\"");
    while (quote != npos && quote > 0 && !std::strchr("{[,: ", bytes_[quote - 1])) {
      quote = bytes_.find('"', quote + 1);
    }
    return quote == npos ? Span() : between(quote + 1, bytes_.find('"', quote + 1));
  }

  // Picks one of these characters, and returns what follows it, up to the comma or bracket that
  // ends that item.
  Span item_after(const char* letters) {
    const std::size_t before = next_of(letters);
    if (before == npos) return {};
    std::size_t end = before + 1;
    bool in_text = false;
    for (int depth = 0; end < bytes_.size(); ++end) {
      const char each = bytes_[end];
      in_text = in_text != (each == '"');
      if (in_text) continue;
      if (depth == 0 && (each == ',' || each == '}' || each == ']')) break;
      depth += (each == '{' || each == '[') - (each == '}' || each == ']');
    }
    return between(before + 1, end);
  }

  Span line() {
    const std::size_t at = below(bytes_.size());
    return between(bytes_.rfind('\n', at) + 1, std::min(bytes_.find('\n', at + 1), npos - 1) + 1);
  }

  void repeat(Span span, const std::string& separator) {
    const std::string copy = text_of(span) + separator;
    for (std::size_t left = span.size < 1000 ? 1 + below(20) : 1; left > 0; --left) {
      bytes_.insert(span.start, copy);
    }
  }

  void strike_once() {
    const std::size_t at = below(bytes_.size());
    // clang-format off
    switch (below(24)) {
      case 0:  return bytes_.resize(at);
      case 1:  return replace({at, 1}, std::string(1, static_cast<char>(random_())));
      case 2:  return replace({at, below(64)}, std::string(below(64), '\0'));
      case 3:  return replace(line(), "");
      case 4:  return repeat(line(), "");
      case 5:  return copy_over(&Mishaps::line);
      case 6:  return repeat(item_after(",[{"), ",");
      case 7: case 8:   return lose(item_after(","));
      case 9: case 10:  return replace_any(item_after(":["), odd_values);
      case 11: case 12: return replace_any(text(), words_);
      case 13: return replace_any(text(), odd_texts);
      case 14: return copy_over(&Mishaps::text);
      case 15: case 16: case 17: return copy_over(&Mishaps::number);
      default: return replace_any(number(), odd_numbers);
    }
    // clang-format on
  }

  void replace_any(Span span, const Strings& choices) { replace(span, one_of(choices)); }
  // Removes an item and the comma before it.
  void lose(Span span) { replace(span.start > 0 ? Span{span.start - 1, span.size + 1} : span, ""); }
  void copy_over(Span (Mishaps::*find)()) {
    const std::string other = text_of((this->*find)());
    replace((this->*find)(), other);
  }

  std::string& bytes_;
  std::mt19937 random_;
  const Strings& words_;
};

}  // namespace

std::string damaged(std::string bytes, unsigned seed, const Strings& words) {
  Mishaps(bytes, seed, words).strike();
  return bytes;
}

std::string with_word(std::string bytes, unsigned seed, const Strings& words) {
  Mishaps(bytes, seed, words).put_word();
  return bytes;
}

std::string crossed(std::string bytes, std::string other, unsigned seed) {
  const Strings no_words;
  Mishaps(bytes, seed, no_words).borrow_from(Mishaps(other, seed + 1, no_words));
  return bytes;
}

Strings literals_in(const std::string& sources) {
  const std::filesystem::path start = SOURCE_DIR "/" + sources;
  std::set<std::string> found;
  for (const auto& file : std::filesystem::recursive_directory_iterator(
           is_directory(start) ? start : start.parent_path())) {
    const bool is_mapping = file.path().extension() == ".toml";
    if (!is_mapping && file.path().extension() != ".cpp") continue;
    if (!file.path().native().starts_with(start.native())) continue;
    for (const std::string& line : analyzer::split(analyzer::read_file(file.path()), '\n')) {
      for (const char quote : std::string_view(is_mapping ? "\"'" : "\"")) {
        const Strings parts = analyzer::split(" " + line, quote);
        for (std::size_t i = 1; i < parts.size() && line[0] != '#'; i += 2) found.insert(parts[i]);
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace fuzz

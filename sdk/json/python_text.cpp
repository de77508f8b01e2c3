#include "json/python_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace analyzer::json {
namespace {

constexpr std::array<std::string_view, 3> non_finite_words{"-Infinity", "Infinity", "NaN"};

enum class Half { none, high, low };

Half surrogate_at(std::string_view text) {
  unsigned code = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return Half::none;
  std::from_chars(text.data() + 2, text.data() + 6, code, 16);
  if (code < 0xd800 || code > 0xdfff) return Half::none;
  return code < 0xdc00 ? Half::high : Half::low;
}

}  // namespace

std::size_t repair_surrogates(std::span<char> bytes, bool last) {
  constexpr std::size_t pair_bytes = 12;
  const std::string_view text(bytes.data(), bytes.size());
  for (std::size_t at = text.find('\\'); at != std::string_view::npos;
       at = text.find('\\', at + 2)) {
    if (!last && text.size() - at < pair_bytes) return at;
    const Half half = surrogate_at(text.substr(at));
    if (half == Half::high && surrogate_at(text.substr(at + 6)) == Half::low) {
      at += 6;
    } else if (half != Half::none) {
      std::ranges::copy(std::string_view("fffd"), bytes.subspan(at + 2).begin());
    }
  }
  return text.size();
}

std::string_view non_finite_at(std::string_view text) {
  for (const std::string_view word : non_finite_words) {
    if (text.starts_with(word)) return word;
  }
  return {};
}

std::size_t next_non_finite(std::string_view text) {
  // Search in windows. Otherwise each of many NaNs would cause a search to the end for "Infinity".
  constexpr std::size_t window = 4096;
  for (std::size_t from = 1; from < text.size(); from += window) {
    const std::string_view part = text.substr(from, window + non_finite_words.front().size());
    const std::size_t found = std::min(part.find("NaN"), part.find("Infinity"));
    if (found == std::string_view::npos) continue;
    const std::size_t at = from + found;
    return at > 1 && text[at - 1] == '-' ? at - 1 : at;
  }
  return text.size();
}

std::size_t unfinished_non_finite(std::string_view text) {
  if (text.ends_with('\n')) return 0;
  for (const std::string_view word : non_finite_words) {
    if (text.ends_with(word)) return 0;
    for (std::size_t size = word.size() - 1; size > 0; --size) {
      if (text.ends_with(word.substr(0, size))) return size;
    }
  }
  return 0;
}

}  // namespace analyzer::json

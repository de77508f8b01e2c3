// Small text helpers that many plugins need.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace analyzer::sdk {

// Returns whether `part` occurs anywhere in `text`.
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Returns whether `text` equals one of `texts`, which may be an array or any other container.
template <class Texts>
bool is_one_of(std::string_view text, const Texts& texts) {
  return std::find(std::begin(texts), std::end(texts), text) != std::end(texts);
}

// Returns the text with its ASCII letters in lower case. Other letters stay as they are.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& each : lower) {
    if (each >= 'A' && each <= 'Z') each += 'a' - 'A';
  }
  return lower;
}

// Returns whether two texts differ at most in the case of their ASCII letters.
inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  const auto lower = [](char each) { return each >= 'A' && each <= 'Z' ? each - 'A' + 'a' : each; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char of_a, char of_b) { return lower(of_a) == lower(of_b); });
}

// Converts a decimal integer, which may have a minus sign. Returns nullopt unless the whole text is
// such a number and it fits in 64 bits.
inline std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

// Returns whether a spreadsheet would run this text as a formula. A plugin that writes CSV in its
// classic layout can prevent that by putting an apostrophe before the text.
inline bool is_formula(std::string_view text) {
  if (text.empty()) return false;
  if (text[0] != '-' && text[0] != '+') {
    return text[0] == '=' || text[0] == '@' || text[0] == '\t' || text[0] == '\r';
  }
  const bool has_digit = text.size() > 1 && (text[1] == '.' || (text[1] >= '0' && text[1] <= '9'));
  if (!has_digit) return true;
  // This uses strtod, since libc++ has no std::from_chars for a double.
  const std::string number(text);
  char* end = nullptr;
  static_cast<void>(std::strtod(number.c_str(), &end));
  return end != number.c_str() + number.size();
}

// Removes a compression suffix from a file name: "a.json.gz" becomes "a.json".
inline std::string_view uncompressed_name(std::string_view name) {
  for (const std::string_view extension : {".gz", ".zst", ".bz2", ".xz", ".lz4"}) {
    if (name.ends_with(extension)) return name.substr(0, name.size() - extension.size());
  }
  return name;
}

// Splits the text at each separator. It keeps empty parts, so there is one more part than there are
// separators. The parts point into `text`.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

// Makes a unique `Group::key` for each of several groups that do the same thing. Use one object for
// each run.
class GroupKeys {
 public:
  // Returns the stem itself the first time, as in "scan", and after that "scan#2", "scan#3" and so
  // on.
  std::string next(const std::string& stem) {
    const int count = ++counts_[stem];
    return count == 1 ? stem : stem + '#' + std::to_string(count);
  }

 private:
  std::unordered_map<std::string, int> counts_;
};

}  // namespace analyzer::sdk

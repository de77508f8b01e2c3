// An exact decimal number, and the small text helpers that the readers of values share.
#pragma once

#include <algorithm>

#include <analyzer/values.hpp>

namespace analyzer::table {

__extension__ using Int128 = __int128;

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr std::int64_t ns_per_day = 86'400 * ns_per_second;

// As objects, these are inlined into take_while().
inline constexpr auto is_digit = [](char each) { return each >= '0' && each <= '9'; };
inline constexpr auto is_letter = [](char each) {
  return (each | 0x20) >= 'a' && (each | 0x20) <= 'z';
};

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  return text;
}

// Removes the longest prefix whose characters pass the test, and returns it.
template <class Test>
std::string_view take_while(std::string_view& rest, Test passes) {
  const std::string_view taken(rest.begin(), std::find_if_not(rest.begin(), rest.end(), passes));
  rest.remove_prefix(taken.size());
  return taken;
}

inline bool take(std::string_view& rest, char wanted) {
  const bool is_there = rest.starts_with(wanted);
  if (is_there) rest.remove_prefix(1);
  return is_there;
}

inline std::optional<std::int64_t> if_it_fits(Int128 number) {
  return number > INT64_MIN && number <= INT64_MAX
             ? std::optional(static_cast<std::int64_t>(number))
             : std::nullopt;
}

// Returns whether the text is empty, or a word that stands for a missing value.
bool is_placeholder(std::string_view text);
// Takes "MM:SS" or "HH:MM:SS" with any decimals, and returns it in nanoseconds. If
// `begins_with_hours`, two parts are "HH:MM".
std::optional<std::int64_t> take_clock(std::string_view& rest, bool begins_with_hours);

// The number digits * 10^exponent.
struct ValueReader::Decimal {
  Int128 digits = 0;
  int exponent = 0;

  // Returns the number times `unit`, rounded to the nearest integer, or nullopt if that overflows.
  std::optional<std::int64_t> times(std::int64_t unit) const;
};

}  // namespace analyzer::table

// Fast scanners for simple strings and numbers, used to match a record against a Shape. They read
// eight bytes at a time, and return null for any other text, whether it is valid JSON or not.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include <analyzer/json.hpp>

#include "json/words_of_bytes.hpp"

namespace analyzer::json {

// Any number with this many digits fits in 64 bits.
constexpr int max_plain_digits = 18;
inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, max_plain_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// `at` follows the opening quote. Returns the closing quote, or null if an escape comes
// first.
inline const char* end_of_plain_string(const char* at, const char* end) {
  for (; at < end; at += sizeof(Word)) {
    const Word word = word_at(at, end);
    const Word stops = first_below(word ^ each_byte('"'), 1) |
                       first_below(word ^ each_byte('\\'), 1) | first_below(word, ' ');
    if (stops == 0) continue;
    at += std::countr_zero(stops) / 8;
    return at < end && *at == '"' ? at : nullptr;
  }
  return nullptr;
}

// Steps over digits, and appends them to `number`, which may wrap around.
inline const char* take_digits(const char* at, const char* end, std::uint64_t& number) {
  for (unsigned count = sizeof(Word); count == sizeof(Word); at += count) {
    Word digits = word_at(at, end) ^ each_byte('0');
    count = std::countr_zero(first_above(digits, 9)) / 8;
    if (count == 0) break;
    // Combine adjacent digits into pairs, then groups of four, then all eight.
    digits <<= 64 - 8 * count;
    digits = (digits * 10 + (digits >> 8U)) & 0x00ff'00ff'00ff'00ff;
    digits = (digits * 100 + (digits >> 16U)) & 0x0000'ffff'0000'ffff;
    number = number * powers_of_ten[count] + ((digits * 10'000 + (digits >> 32U)) & 0xffff'ffff);
  }
  return at;
}

// Accepts a number with at most 18 digits before its point, and 3 in its exponent.
inline const char* end_of_plain_number(const char* at, const char* end, std::int8_t& decimals,
                                       std::int64_t& digits) {
  const auto takes = [&](char one, char other) {
    const bool found = at < end && (*at == one || *at == other);
    if (found) ++at;
    return found;
  };
  const auto takes_digits = [&](std::ptrdiff_t most, std::uint64_t& number) {
    const char* first = std::exchange(at, take_digits(at, end, number));
    return at > first && at - first <= most;
  };
  const bool negative = takes('-', '-');
  const char* first = at;
  std::uint64_t size = 0;
  if (!takes_digits(max_plain_digits, size) || (*first == '0' && at - first > 1)) return nullptr;
  const char* point = at;
  if (takes('.', '.') && !takes_digits(100, size)) return nullptr;
  // Leave -0 unread, because an integer would lose its sign.
  const bool is_known = at - first <= max_plain_digits && !(negative && size == 0);
  decimals = static_cast<std::int8_t>(is_known ? at - point - (at > point) : Value::unread);
  digits = static_cast<std::int64_t>(negative ? 0 - size : size);
  if (!takes('e', 'E')) return at;
  decimals = Value::unread;
  takes('+', '-');
  return takes_digits(3, size) ? at : nullptr;
}

}  // namespace analyzer::json

// Converts a json::Value to a double or a scaled integer, exactly, from its decimal digits.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <analyzer/json.hpp>

#include "json/plain_values.hpp"

namespace analyzer::json {
namespace {

// Returns the text of a number or the trimmed text of a string, and "" for other kinds.
std::string_view number_text(const Value& value) {
  if (value.kind != Kind::string) return value.kind == Kind::number ? value.text : "";
  std::string_view text = value.text;
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

template <class Number>
bool parse_whole(std::string_view text, Number& number) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

// std::from_chars() refuses a number as small as 1e-999, though it is finite and rounds to 0.
bool parse_as_zero(std::string_view text, double& number) {
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc::result_out_of_range)
    return false;
  const std::string terminated(text);
  char* end = nullptr;
  number = std::strtod(terminated.c_str(), &end);
  return number == 0 && end == terminated.c_str() + terminated.size();
}

bool append_digit(std::int64_t& number, int digit) {
  return !__builtin_mul_overflow(number, 10, &number) &&
         !__builtin_add_overflow(number, digit, &number);
}

std::optional<std::int64_t> shifted(std::int64_t number, std::int64_t zeros) {
  for (; zeros > 0 && number != 0; --zeros) {
    if (!append_digit(number, 0)) return std::nullopt;
  }
  return number;
}

// Returns the first `kept` digits as an integer, rounded by the rest. `digits` may have one point.
std::optional<std::int64_t> leading_digits(std::string_view digits, std::int64_t kept,
                                           bool half_rounds_up) {
  std::int64_t number = 0;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const char each = digits[at];
    if (each == '.') continue;
    if (kept-- > 0) {
      if (!append_digit(number, each - '0')) return std::nullopt;
      continue;
    }
    const bool dropped_half = !half_rounds_up && each == '5' &&
                              digits.find_first_not_of("0.", at + 1) == std::string_view::npos;
    const bool up = kept == -1 && each >= '5' && !dropped_half;
    if (up && number == std::numeric_limits<std::int64_t>::max()) return std::nullopt;
    return up ? number + 1 : number;
  }
  return shifted(number, kept);
}

}  // namespace

bool Value::read_real(double& number) const {
  // Up to 2^53, digits and power of ten are exact doubles, so their quotient is correctly rounded.
  constexpr std::int64_t most_digits = std::int64_t{1} << 53;
  if (known_decimals == unread || known_digits > most_digits || known_digits < -most_digits) {
    return parse_whole(number_text(*this), number) || parse_as_zero(number_text(*this), number);
  }
  number = static_cast<double>(known_digits) / static_cast<double>(powers_of_ten[known_decimals]);
  return true;
}

bool Value::read_scaled(int decimals, Halves halves, std::int64_t& number) const {
  if (decimals == 0 && parse_whole(number_text(*this), number)) return true;
  // The parser has validated a number in digits. A string or a NaN is validated by converting it.
  const bool in_digits = kind == Kind::number && !text.empty() && text.back() <= '9';
  if (!in_digits && !real()) return false;
  std::string_view digits = number_text(*this);
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);

  std::size_t length = 0;
  std::size_t point = std::string_view::npos;
  for (; length < digits.size() && digits[length] != 'e' && digits[length] != 'E'; ++length) {
    if (digits[length] == '.') point = length;
  }
  int exponent = 0;
  if (length < digits.size() && !parse_whole(digits.substr(length + 1), exponent)) return false;
  const auto whole_digits = static_cast<std::int64_t>(std::min(point, length));
  const auto size = leading_digits(digits.substr(0, length), whole_digits + exponent + decimals,
                                   !negative || halves == Halves::away_from_zero);
  number = negative ? -size.value_or(0) : size.value_or(0);
  return size.has_value();
}

}  // namespace analyzer::json

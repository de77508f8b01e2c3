#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <analyzer/json.hpp>

namespace analyzer::json {
namespace {

// Empty unless the value can hold a number.
std::string_view number_text(const Value& value) {
  if (value.kind != Kind::string) return value.kind == Kind::number ? value.text : "";
  std::string_view text = value.text;
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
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

// `digits` has at most one point. The result is the first `kept` digits, rounded by the rest.
std::optional<std::int64_t> leading_digits(std::string_view digits, std::int64_t kept,
                                           bool half_counts) {
  std::int64_t number = 0;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const char each = digits[at];
    if (each == '.') continue;
    if (kept-- > 0) {
      if (!append_digit(number, each - '0')) return std::nullopt;
      continue;
    }
    const bool dropped_half = !half_counts && each == '5' &&
                              digits.find_first_not_of("0.", at + 1) == std::string_view::npos;
    const bool up = kept == -1 && each >= '5' && !dropped_half;
    if (up && number == std::numeric_limits<std::int64_t>::max()) return std::nullopt;
    return up ? number + 1 : number;
  }
  return shifted(number, kept);
}

}  // namespace

std::optional<double> Value::any_real() const { return parse_whole<double>(number_text(*this)); }

std::optional<double> Value::real() const {
  const auto number = any_real();
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> Value::scaled(int decimals, Halves halves) const {
  if (auto number =
          kind == Kind::number && decimals >= 0 ? parse_whole<std::int64_t>(text) : std::nullopt) {
    return shifted(*number, decimals);  // the usual case, and much the fastest
  }
  // The parser has checked the form of digits. A string or a NaN is checked by reading it.
  const bool in_digits = kind == Kind::number && !text.empty() && text.back() <= '9';
  if (!in_digits && !real()) return std::nullopt;
  std::string_view digits = number_text(*this);
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);

  std::size_t length = 0;
  std::size_t point = std::string_view::npos;
  for (; length < digits.size() && digits[length] != 'e' && digits[length] != 'E'; ++length) {
    if (digits[length] == '.') point = length;
  }
  const auto exponent = length < digits.size() ? parse_whole<int>(digits.substr(length + 1)) : 0;
  if (!exponent) return std::nullopt;
  const auto whole_digits = static_cast<std::int64_t>(std::min(point, length));
  const auto number = leading_digits(digits.substr(0, length), whole_digits + *exponent + decimals,
                                     !negative || halves == Halves::away_from_zero);
  return number && negative ? -*number : number;
}

}  // namespace analyzer::json

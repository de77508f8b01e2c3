// Reads decimal numbers, and learns which decimal mark a file uses.
#include <charconv>

#include <analyzer/sdk/secrets.hpp>
#include <analyzer/sdk/text.hpp>

#include "table/decimal.hpp"

namespace analyzer::table {
namespace {

// More digits than fit in 64 bits make no difference to a result.
constexpr Int128 most_digits = 1'000'000'000'000'000'000;
constexpr int greatest_exponent = 400;
constexpr std::size_t group_size = 3;

bool is_mark(char each) { return each == '.' || each == ','; }

// Returns the length of the digits at the start of the text, with the marks and spaces among them.
std::size_t length_of_digits(std::string_view text) {
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    if (is_digit(text[end])) continue;
    std::string_view after = text.substr(end + 1);
    const std::size_t following = take_while(after, is_digit).size();
    const bool is_gap = (text[end] == ' ' || text[end] == '\'') && end > 0;
    if (!(is_mark(text[end]) && following > 0) && !(is_gap && following == group_size)) break;
  }
  return end;
}

// Returns whether the marks divide the digits into thousands, as in "1,234,567".
bool is_in_thousands(std::string_view whole) {
  std::string_view rest = whole;
  const std::size_t leading = take_while(rest, is_digit).size();
  if (rest.empty()) return true;
  if (leading == 0 || leading > group_size || whole.starts_with('0')) return false;
  const char mark = rest.front();
  while (take(rest, mark)) {
    if (take_while(rest, is_digit).size() != group_size) return false;
  }
  return rest.empty();
}

int take_exponent(std::string_view& rest) {
  std::string_view after = rest;
  if (!take(after, 'e') && !take(after, 'E')) return 0;
  const bool is_negative = !take(after, '+') && take(after, '-');
  const auto exponent = sdk::whole_number(take_while(after, is_digit));
  if (!exponent || *exponent > greatest_exponent) return 0;
  rest = after;
  return static_cast<int>(is_negative ? -*exponent : *exponent);
}

std::string quoted_problem(std::string_view text, std::string_view problem) {
  constexpr std::size_t most_shown = 80;
  // A secret must be masked before it is cut, or the host will not recognise it.
  const std::string shown = text.size() > most_shown
                                ? sdk::masked(text).substr(0, most_shown) + "..."
                                : std::string(text);
  return "'" + shown + "' " + std::string(problem);
}

}  // namespace

BadValue::BadValue(std::string_view text, std::string_view problem)
    : std::runtime_error(quoted_problem(text, problem)) {}

bool is_placeholder(std::string_view text) {
  constexpr std::string_view words[] = {"-", "na", "n/a", "#n/a", "nan", "nat", "null", "none"};
  return text.empty() || (!is_digit(text[0]) && sdk::is_one_of(sdk::lower_case(text), words));
}

std::optional<std::int64_t> ValueReader::Decimal::times(std::int64_t unit) const {
  constexpr int most_decimals = 37;  // 10^38 is the greatest power of ten in 128 bits
  Int128 product = digits * unit;
  for (int i = 0; i < exponent && if_it_fits(product); ++i) product *= 10;
  if (exponent >= 0) return if_it_fits(product);
  if (-exponent > most_decimals) return 0;
  Int128 divisor = 1;
  for (int i = exponent; i < 0; ++i) divisor *= 10;
  return if_it_fits((product + (product < 0 ? -divisor : divisor) / 2) / divisor);
}

// Returns '.' or ',', or 0 if the number has no decimals.
char ValueReader::decimal_mark_of(std::string_view number) {
  const auto last = std::find_if(number.rbegin(), number.rend(), is_mark);
  if (last == number.rend()) return 0;
  const bool is_comma = *last == ',';
  const bool may_be_thousands = is_in_thousands(number);
  if (!may_be_thousands) {
    (is_comma ? saw_decimal_comma_ : saw_decimal_point_) = true;
    return *last;
  }
  // A mark that recurs divides thousands, so the other one must be the decimal mark.
  if (std::ranges::count(number, *last) > 1) {
    (is_comma ? saw_decimal_point_ : saw_decimal_comma_) = true;
    return 0;
  }
  // The number is like "1,234" or "1.234".
  if (stated_.has_decimal_comma) return *stated_.has_decimal_comma == is_comma ? *last : '\0';
  std::string& guessed = is_comma ? guessed_comma_ : guessed_point_;
  if (guessed.empty()) guessed = number;
  return *last;
}

std::optional<ValueReader::Decimal> ValueReader::take_decimal(std::string_view& rest) {
  const bool is_negative = !take(rest, '+') && take(rest, '-');
  const std::string_view number = rest.substr(0, length_of_digits(rest));
  if (number.empty()) return std::nullopt;
  const char mark = decimal_mark_of(number);
  const std::size_t mark_at = mark == 0 ? number.size() : number.find(mark);
  if (!is_in_thousands(number.substr(0, mark_at))) return std::nullopt;
  if (mark != 0 && number.rfind(mark) != mark_at) return std::nullopt;

  Decimal decimal;
  for (std::size_t at = 0; at < number.size(); ++at) {
    if (!is_digit(number[at])) continue;
    const bool has_room = decimal.digits < most_digits;
    if (has_room) decimal.digits = decimal.digits * 10 + (number[at] - '0');
    if (has_room && at > mark_at) --decimal.exponent;
    if (!has_room && at < mark_at) ++decimal.exponent;
  }
  rest.remove_prefix(number.size());
  decimal.exponent += take_exponent(rest);
  if (is_negative) decimal.digits = -decimal.digits;
  return decimal;
}

std::optional<double> ValueReader::number(std::string_view text) {
  std::string_view rest = text = trimmed(text);
  if (is_placeholder(text)) return std::nullopt;
  const std::optional<Decimal> decimal = take_decimal(rest);
  if (!decimal || (!rest.empty() && trimmed(rest) != "%")) throw BadValue(text, "is not a number");
  if (decimal->exponent == 0) return static_cast<double>(decimal->digits);
  // The library's conversion is correctly rounded, which a product of two doubles is not.
  const bool is_negative = decimal->digits < 0;
  const std::string plain =
      std::to_string(static_cast<std::uint64_t>(is_negative ? -decimal->digits : decimal->digits)) +
      "e" + std::to_string(decimal->exponent);
  double number = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), number).ec != std::errc())
    throw BadValue(text, "is out of range");
  return is_negative ? -number : number;
}

void ValueReader::learn_from(const ValueReader& other) {
  for (const auto flag : {&ValueReader::saw_decimal_comma_, &ValueReader::saw_decimal_point_,
                          &ValueReader::saw_day_first_, &ValueReader::saw_month_first_}) {
    this->*flag = this->*flag || other.*flag;
  }
  for (const auto text :
       {&ValueReader::guessed_comma_, &ValueReader::guessed_point_, &ValueReader::guessed_date_}) {
    if ((this->*text).empty()) this->*text = other.*text;
  }
}

Notation ValueReader::notation() const {
  Notation known = stated_;
  if (!known.has_decimal_comma && saw_decimal_comma_ != saw_decimal_point_)
    known.has_decimal_comma = saw_decimal_comma_;
  if (!known.has_day_first && saw_day_first_ != saw_month_first_)
    known.has_day_first = saw_day_first_;
  return known;
}

// The guesses are that a lone mark is a decimal mark, and that the day comes first.
bool ValueReader::guessed_wrongly() const {
  const Notation known = notation();
  return (!guessed_comma_.empty() && known.has_decimal_comma == false) ||
         (!guessed_point_.empty() && known.has_decimal_comma == true) ||
         (!guessed_date_.empty() && known.has_day_first == false);
}

// Programs write "1.234" all the time, so only a comma needs to be confirmed.
std::optional<ValueReader::Ambiguity> ValueReader::ambiguity() const {
  const Notation known = notation();
  if (!guessed_date_.empty() && !known.has_day_first) return Ambiguity{guessed_date_, true};
  if (!guessed_comma_.empty() && !known.has_decimal_comma) return Ambiguity{guessed_comma_};
  return std::nullopt;
}

}  // namespace analyzer::table

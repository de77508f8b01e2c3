// Reads lengths of time and sizes.
#include <array>
#include <utility>

#include <analyzer/sdk/text.hpp>

#include "table/decimal.hpp"

namespace analyzer::table {
namespace {

// The bytes of "µ" are not letters in ASCII.
bool is_of_unit(char each) { return is_letter(each) || each == '\xc2' || each == '\xb5'; }

std::string_view take_unit(std::string_view& rest) {
  rest = trimmed(rest);
  return take_while(rest, is_of_unit);
}

void skip_gap(std::string_view& rest) {
  take_while(rest, [](char each) { return each == ' ' || each == ','; });
}

// Returns whether the text begins with digits that are followed by `next`.
bool has_digits_before(std::string_view text, char next) {
  return !take_while(text, is_digit).empty() && text.starts_with(next);
}

// Reads the days and the clock of "2-03:00:00".
std::optional<std::int64_t> take_days_and_clock(std::string_view& rest) {
  const auto days = sdk::whole_number(take_while(rest, is_digit));
  take(rest, '-');
  const auto clock_ns = take_clock(rest, true);
  return days && clock_ns ? if_it_fits(Int128{*days} * ns_per_day + *clock_ns) : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> nanoseconds_in(std::string_view unit) {
  struct Unit {
    std::array<std::string_view, 6> names;
    std::int64_t ns;
  };
  static constexpr Unit units[] = {
      {{"s", "sec", "secs", "second", "seconds"}, ns_per_second},
      {{"ms", "msec", "millis", "millisecond", "milliseconds"}, 1'000'000},
      {{"m", "min", "mins", "minute", "minutes"}, 60 * ns_per_second},
      {{"h", "hr", "hrs", "hour", "hours"}, 3600 * ns_per_second},
      {{"d", "day", "days"}, ns_per_day},
      {{"us", "µs", "usec", "micros", "microsecond", "microseconds"}, 1000},
      {{"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}, 1}};
  if (unit.empty()) return std::nullopt;
  const std::string name = sdk::lower_case(unit);
  for (const Unit& each : units) {
    if (sdk::is_one_of(name, each.names)) return each.ns;
  }
  return std::nullopt;
}

std::optional<std::int64_t> bytes_in(std::string_view unit, int base) {
  const std::string name = sdk::lower_case(unit);
  if (name == "b" || name == "byte" || name == "bytes") return 1;
  const std::size_t power =
      name.empty() ? std::string::npos : std::string_view("kmgtp").find(name[0]);
  if (power == std::string::npos) return std::nullopt;
  const std::string_view ending = std::string_view(name).substr(1);
  const bool is_binary = ending == "i" || ending == "ib";
  if (!is_binary && !ending.empty() && ending != "b") return std::nullopt;
  std::int64_t bytes = 1;
  for (std::size_t i = 0; i <= power; ++i) bytes *= is_binary || base != 1000 ? 1024 : 1000;
  return bytes;
}

std::optional<std::int64_t> take_clock(std::string_view& rest, bool begins_with_hours) {
  constexpr int most_parts = 3;
  Int128 seconds = 0;
  int parts = 0;
  do {
    const auto part = sdk::whole_number(take_while(rest, is_digit));
    // A leap second is the 60th.
    if (!part || (parts > 0 && *part > 60)) return std::nullopt;
    seconds = seconds * 60 + *part;
  } while (++parts < most_parts && take(rest, ':'));
  if (parts == 1) return std::nullopt;
  if (parts == 2 && begins_with_hours) return if_it_fits(seconds * 60 * ns_per_second);

  std::int64_t tenths_of_ns = 0;
  if (rest.size() > 1 && is_digit(rest[1]) && (take(rest, '.') || take(rest, ','))) {
    std::int64_t weight = ns_per_second;
    for (const char digit : take_while(rest, is_digit)) {
      tenths_of_ns += (digit - '0') * weight;
      weight /= 10;
    }
  }
  return if_it_fits(seconds * ns_per_second + (tenths_of_ns + 5) / 10);
}

std::optional<std::int64_t> ValueReader::duration_ns(std::string_view text,
                                                     std::optional<std::int64_t> bare_unit_ns) {
  std::string_view rest = text = trimmed(text);
  if (is_placeholder(text)) return std::nullopt;
  const bool is_negative = take(rest, '-');
  // In ISO 8601, an "M" before the "T" means months, which have no fixed length.
  std::string iso;
  if (rest.starts_with('P') && rest.find('M') >= rest.find('T')) {
    iso = rest.substr(1);
    std::erase(iso, 'T');
    rest = iso;
  }
  auto take_part = [&, is_first = true]() mutable -> std::optional<std::int64_t> {
    const bool was_first = std::exchange(is_first, false);
    if (has_digits_before(rest, ':')) return take_clock(rest, !was_first);
    if (has_digits_before(rest, '-')) return take_days_and_clock(rest);
    const std::optional<Decimal> amount = take_decimal(rest);
    if (!amount) return std::nullopt;
    const bool is_bare = was_first && rest.empty();
    if (is_bare && amount->digits == 0) return 0;
    if (is_bare && !bare_unit_ns) throw BadValue(text, "has no unit of time");
    const auto unit_ns = is_bare ? bare_unit_ns : nanoseconds_in(take_unit(rest));
    return unit_ns ? amount->times(*unit_ns) : std::nullopt;
  };
  std::int64_t total_ns = 0;
  do {
    const auto part_ns = take_part();
    const auto sum_ns = part_ns ? if_it_fits(Int128{total_ns} + *part_ns) : std::nullopt;
    if (!sum_ns) throw BadValue(text, "is not a length of time");
    total_ns = *sum_ns;
    skip_gap(rest);
  } while (!rest.empty());
  return is_negative ? -total_ns : total_ns;
}

std::optional<std::int64_t> ValueReader::size_bytes(std::string_view text,
                                                    std::optional<std::int64_t> bare_unit_bytes,
                                                    int base) {
  std::string_view rest = text = trimmed(text);
  if (is_placeholder(text)) return std::nullopt;
  const std::optional<Decimal> amount = take_decimal(rest);
  if (amount && rest.empty() && !bare_unit_bytes) {
    if (amount->digits == 0) return 0;
    throw BadValue(text, "has no unit of size");
  }
  const auto unit = rest.empty() ? bare_unit_bytes : bytes_in(take_unit(rest), base);
  const auto bytes = amount && unit && rest.empty() ? amount->times(*unit) : std::nullopt;
  if (!bytes) throw BadValue(text, "is not a size");
  return bytes;
}

}  // namespace analyzer::table

// Reads dates and times of day. The date library reads the calendar's part. The time of day is
// taken out first, since that library would round its decimals through a floating-point number.
// GCC 12 wrongly finds an uninitialised variable in the library's parser.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <sstream>

#include <analyzer/sdk/text.hpp>
#include <analyzer/sdk/time_bounds.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "table/decimal.hpp"

namespace analyzer::table {
namespace {

constexpr std::int64_t ns_per_hour = 3600 * ns_per_second;
constexpr std::size_t most_cached_days = 100'000;

// In these formats, the date's punctuation has been replaced by single spaces.
constexpr const char* year_first_formats[] = {"%Y %m %d", "%Y%m%d", "%Y %b %d"};
constexpr const char* named_month_formats[] = {"%d %b %y", "%d %b %Y",    "%b %d %y",
                                               "%b %d %Y", "%a %b %d %Y", "%a %d %b %Y"};
constexpr const char* day_first_formats[] = {"%d %m %y", "%d %m %Y"};
constexpr const char* month_first_formats[] = {"%m %d %y", "%m %d %Y"};

// Names such as CST, IST and BST are left out, since each stands for several zones.
constexpr std::pair<std::string_view, int> named_zones[] = {
    {"PST", -8}, {"PDT", -7}, {"MST", -7}, {"MDT", -6}, {"EST", -5}, {"EDT", -4},  {"CET", 1},
    {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"JST", 9},  {"KST", 9},  {"AEST", 10}, {"AEDT", 11}};

std::string with_plain_gaps(std::string_view date) {
  const auto is_of_word = [](char each) { return is_digit(each) || is_letter(each); };
  std::string plain;
  while (!date.empty()) {
    take_while(date, [](char each) { return sdk::contains(" -/.,", {&each, 1}); });
    const std::string_view word = take_while(date, is_of_word);
    if (word.empty() && !date.empty()) return "";
    if (!plain.empty() && !word.empty()) plain += ' ';
    plain += word;
  }
  return plain;
}

// Returns the days since 1970 by the first of the formats that fits the whole text.
template <class Formats>
std::optional<std::int64_t> day_by(const Formats& formats, const std::string& text) {
  for (const char* format : formats) {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    date::year_month_day day{};
    date::from_stream(stream, format, day);
    if (!stream.fail() && stream.peek() == EOF && day.ok())
      return date::sys_days(day).time_since_epoch().count();
  }
  return std::nullopt;
}

bool take_word(std::string_view& rest, std::string_view word) {
  const std::string_view text = trimmed(rest);
  const bool is_there = boost::istarts_with(text, word, std::locale::classic());
  if (is_there) rest = text.substr(word.size());
  return is_there;
}

// Takes a zone such as "Z", "UTC", "+02:00" or "-0400", and returns how far it is ahead of UTC.
std::optional<std::int64_t> take_zone_ns(std::string_view& rest) {
  for (const auto& [name, hours_ahead] : named_zones) {
    if (take_word(rest, name)) return hours_ahead * ns_per_hour;
  }
  if (!take_word(rest, "UTC") && !take_word(rest, "GMT")) take_word(rest, "Z");
  const bool is_behind = take_word(rest, "-");
  if (!is_behind && !take_word(rest, "+")) return 0;
  std::string digits(take_while(rest, is_digit));
  if (take(rest, ':')) digits += take_while(rest, is_digit);
  if (digits.size() <= 2) digits += "00";
  const std::int64_t hhmm = sdk::whole_number(digits).value_or(INT64_MAX);
  if (hhmm > 1400 || hhmm % 100 > 59) return std::nullopt;
  return (hhmm / 100 * 60 + hhmm % 100) * 60 * ns_per_second * (is_behind ? -1 : 1);
}

// Takes the time of day with its "PM" and its zone, and returns its distance from midnight in UTC.
std::optional<std::int64_t> take_time_of_day_ns(std::string_view& rest) {
  std::optional<std::int64_t> time_ns = take_clock(rest, true);
  if (!time_ns || *time_ns > ns_per_day) return std::nullopt;
  if (rest.empty()) return time_ns;
  const bool is_afternoon = take_word(rest, "PM");
  if (is_afternoon || take_word(rest, "AM"))
    time_ns = *time_ns % (12 * ns_per_hour) + (is_afternoon ? 12 * ns_per_hour : 0);
  const auto zone_ns = take_zone_ns(rest);
  return zone_ns ? std::optional(*time_ns - *zone_ns) : std::nullopt;
}

// Turns "20250102T030405" and "20250102030405" into "20250102T03:04:05".
std::string with_colons(std::string_view text) {
  return std::string(text).insert(8, text[8] == 'T' ? "" : "T").insert(13, ":").insert(11, ":");
}

// A spreadsheet counts the days since 1900, which have five digits.
bool is_count_of_days(std::string_view text) {
  return take_while(text, is_digit).size() == 5 &&
         (text.empty() || text[0] == '.' || text[0] == ',');
}

// No time between 1990 and 2100 has 14 digits in s, ms, us or ns.
bool is_compact_iso(std::string_view text) {
  const std::size_t digits = take_while(text, is_digit).size();
  return digits == 14 || (digits == 8 && take(text, 'T') && take_while(text, is_digit).size() == 6);
}

}  // namespace

std::optional<std::int64_t> ValueReader::day_of(const std::string& date) {
  if (const auto known = days_.find(date); known != days_.end()) return known->second;
  const std::string plain = with_plain_gaps(date);
  std::string_view rest = plain;
  std::optional<std::int64_t> day;
  if (take_while(rest, is_digit).size() > 2) {
    day = day_by(year_first_formats, plain);
  } else if (std::ranges::any_of(plain, is_letter)) {
    day = day_by(named_month_formats, plain);
  } else {
    if (sdk::contains(date, "-") && plain.size() <= std::string_view("yy mm dd").size())
      throw BadValue(trimmed(date),
                     "may begin or end with its year; write the year with four digits");
    const auto day_first = day_by(day_first_formats, plain);
    // Only countries that put the day first write dates with full stops.
    const bool has_full_stops = sdk::contains(date, ".");
    const auto month_first = has_full_stops ? std::nullopt : day_by(month_first_formats, plain);
    if (stated_.has_day_first) {
      day = *stated_.has_day_first || has_full_stops ? day_first : month_first;
    } else {
      day = day_first ? day_first : month_first;
      if (day && !(day_first && month_first))
        (day_first ? saw_day_first_ : saw_month_first_) = true;
      if (month_first && day != month_first && guessed_date_.empty()) guessed_date_ = trimmed(date);
    }
  }
  if (day && days_.size() < most_cached_days) days_.emplace(date, *day);
  return day;
}

// Returns nullopt if the text is not a bare number.
std::optional<std::int64_t> ValueReader::epoch_number_ns(std::string_view text,
                                                         std::optional<std::int64_t> unit_ns) {
  // A date such as "1.2.2025" must not count as evidence of a decimal mark.
  if (std::ranges::count(text, '.') == 2 && !sdk::contains(text, ",")) return std::nullopt;
  if (text.find_first_not_of("0123456789.,+eE", 1) != std::string_view::npos) return std::nullopt;
  std::string_view rest = text;
  const std::optional<Decimal> amount = take_decimal(rest);
  if (!amount || !rest.empty()) return std::nullopt;
  constexpr Int128 least_whole_seconds = 100'000'000;
  if (amount->exponent > 0 && amount->digits < least_whole_seconds)
    throw BadValue(text, "is a time that has been rounded, perhaps by a spreadsheet");
  if (unit_ns) return amount->times(*unit_ns);
  for (std::int64_t unit = ns_per_second; unit > 0; unit /= 1000) {
    const auto time_ns = amount->times(unit);
    if (time_ns >= sdk::year_1990_ns && time_ns <= sdk::year_2100_ns) return time_ns;
  }
  return std::nullopt;
}

std::optional<std::int64_t> ValueReader::timestamp_ns(std::string_view text,
                                                      std::optional<std::int64_t> bare_unit_ns) {
  text = trimmed(text);
  // Programs write 0 for a time that they have not set.
  if (is_placeholder(text) || (text == "0" && !bare_unit_ns)) return std::nullopt;
  if (!bare_unit_ns && is_compact_iso(text)) return timestamp_ns(with_colons(text));
  std::size_t time_at = std::min(text.find(':'), text.size());
  std::string_view rest;
  std::optional<std::int64_t> time_ns = 0;
  if (time_at < text.size()) {
    while (time_at > 0 && is_digit(text[time_at - 1])) --time_at;
    rest = text.substr(time_at);
    time_ns = take_time_of_day_ns(rest);
  } else if (const auto number_ns = epoch_number_ns(text, bare_unit_ns)) {
    return number_ns;
  }
  // The year may follow the time, as in "Thu Jan 2 03:04:05 2025".
  std::string date(text.substr(0, time_at));
  if (date.ends_with('T') || date.ends_with('t') || date.ends_with('_')) date.pop_back();
  const auto day = time_ns ? day_of(date.append(rest)) : std::nullopt;
  const auto sum_ns = day ? if_it_fits(Int128{*day} * ns_per_day + *time_ns) : std::nullopt;
  if (sum_ns) return sum_ns;
  if (is_count_of_days(text))
    throw BadValue(
        text,
        "is not a date; a spreadsheet must save its dates as text, and not as a count of days");
  if (!rest.empty() && std::ranges::any_of(rest, is_letter))
    throw BadValue(text, "is not a date; if that is a zone, write it as an offset such as +02:00");
  throw BadValue(text, "is not a date");
}

}  // namespace analyzer::table

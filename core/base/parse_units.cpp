#include "base/parse_units.hpp"

#include <charconv>
#include <cmath>

#include <analyzer/sdk/text.hpp>

namespace analyzer {

std::optional<double> amount_of(const std::string& text, const Units& units) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  const auto unit = units.find(sdk::lower_case(std::string_view(parsed.ptr, end)));
  const bool valid = parsed.ec == std::errc() && std::isfinite(number) && number >= 0;
  return valid && unit != units.end() ? std::optional(number * unit->second) : std::nullopt;
}

std::optional<double> parse_seconds(const std::string& text) {
  return amount_of(text, {{"ns", 1e-9},
                          {"us", 1e-6},
                          {"ms", 1e-3},
                          {"s", 1},
                          {"m", 60},
                          {"min", 60},
                          {"h", 3600},
                          {"d", 86400}});
}

std::optional<double> parse_percentage(const std::string& text) {
  const auto percent = amount_of(text, {{"%", 1}});
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::optional<double> bytes_of(const std::string& text) {
  Units units{{"", 1}, {"b", 1}};
  double multiplier = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    multiplier *= 1024;
    for (const char* ending : {"", "b", "i", "ib"}) units[prefix + ending] = multiplier;
  }
  return amount_of(text, units);
}

}  // namespace analyzer

#include "quantities.hpp"

#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "errors.hpp"

namespace analyzer {
namespace {

// Each unit's worth, by its name in lower case.
using Units = std::map<std::string, double>;

std::optional<double> quantity(const std::string& text, const Units& units) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  std::string name(parsed.ptr, end);
  for (char& each : name) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  const auto unit = units.find(name);
  const bool valid = parsed.ec == std::errc() && std::isfinite(number) && number >= 0;
  return valid && unit != units.end() ? std::optional(number * unit->second) : std::nullopt;
}

}  // namespace

double timeout_of(const std::string& text) {
  const auto seconds =
      quantity(text, {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
  if (!seconds) throw UsageError("--plugin-timeout: '" + text + "' is no time such as 30s or 5m");
  return *seconds == 0 ? std::numeric_limits<double>::infinity() : *seconds;
}

std::optional<double> percentage_of(const std::string& text) {
  const auto percent = quantity(text, {{"%", 1}});
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::uint64_t memory_of(const std::string& text) {
  // As for a JVM or a container, a GB is 2^30 bytes.
  Units units{{"", 1}, {"b", 1}};
  double worth = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    worth *= 1024;
    for (const char* ending : {"", "b", "i", "ib"}) units[prefix + ending] = worth;
  }
  const auto bytes = quantity(text, units);
  if (bytes == 0 || bytes > 0x1p63) return std::numeric_limits<std::uint64_t>::max();
  // A smaller number has surely lost its unit.
  if (!bytes || *bytes < 1 << 20) {
    throw UsageError("--max-memory: '" + text + "' is no size from 1M up, such as 500M or 4G");
  }
  return static_cast<std::uint64_t>(*bytes);
}

}  // namespace analyzer

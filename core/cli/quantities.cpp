#include "cli/quantities.hpp"

#include <limits>

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parse_units.hpp"

namespace analyzer {

double timeout_of(const std::string& text) {
  const auto seconds = amount_of(text, {{"", 1}}) ? parse_seconds(text + "s") : parse_seconds(text);
  if (!seconds) throw UsageError("--plugin-timeout: '" + text + "' is no time such as 30s or 5m");
  return *seconds == 0 ? std::numeric_limits<double>::infinity() : *seconds;
}

double price_of(const std::string& text) {
  const auto price = amount_of(text, {{"", 1}});
  if (!price) throw UsageError("--price: '" + text + "' is no price of a core-hour, such as 0.04");
  return *price;
}

std::int64_t count_of(const std::string& option, const std::string& text, std::int64_t least,
                      std::int64_t most) {
  const auto count = sdk::whole_number(text);
  if (count && *count >= least && *count <= most) return *count;
  throw UsageError(fmt::format("--{}: '{}' is no whole number from {} {}", option, text, least,
                               count > most ? fmt::format("to {}", most) : "up"));
}

std::uint64_t size_of(const std::string& option, const std::string& text) {
  const auto bytes = bytes_of(text);
  if (bytes == 0 || bytes > 0x1p63) return std::numeric_limits<std::uint64_t>::max();
  // A smaller number has surely lost its unit.
  if (!bytes || *bytes < 1 << 20) {
    throw UsageError("--" + option + ": '" + text + "' is no size from 1M up, such as 500M or 4G");
  }
  return static_cast<std::uint64_t>(*bytes);
}

}  // namespace analyzer

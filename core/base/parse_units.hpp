// Parses quantities with units, as people type them on the command line. Every function returns
// nullopt if the text is malformed or negative.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace analyzer {

// Maps each unit's name, in lower case, to its multiplier. The empty name allows a bare number.
using Units = std::map<std::string, double>;

std::optional<double> amount_of(const std::string& text, const Units& units);

// Parses "200ms", "1.5s", "5m", "2h" or "1d", but not a bare number.
std::optional<double> parse_seconds(const std::string& text);
// Parses "10%" as 0.1.
std::optional<double> parse_percentage(const std::string& text);
// Parses "500M", "500MB", "1.5GiB" or a bare number. A GB is 2^30 bytes, as it is for a JVM.
std::optional<double> bytes_of(const std::string& text);

}  // namespace analyzer

// Figures as people type them. None is negative, and a text that is no such figure gives none.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace analyzer {

// Each unit's worth, by its name in lower case. The empty name stands for a bare number.
using Units = std::map<std::string, double>;

std::optional<double> amount_of(const std::string& text, const Units& units);

// From "200ms", "1.5s", "5m", "2h" or "1d", but not from a bare number.
std::optional<double> seconds_of(const std::string& text);
// 0.1 from "10%".
std::optional<double> percentage_of(const std::string& text);
// From "500M", "500MB", "1.5GiB" or a bare number. As for a JVM or a container, a GB is 2^30 bytes.
std::optional<double> bytes_of(const std::string& text);

}  // namespace analyzer

// Option values with a unit. A wrong one throws UsageError.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace analyzer {

// In seconds, from "30", "1.5s", "200ms", "5m" or "2h". For 0 it is infinite.
double timeout_of(const std::string& text);
// In bytes, from "500M", "500MB", "1.5GiB" or a plain number. For 0 it is the greatest.
std::uint64_t size_of(const std::string& option, const std::string& text);
std::int64_t count_of(const std::string& option, const std::string& text, std::int64_t least,
                      std::int64_t most = std::numeric_limits<std::int64_t>::max());
// From "0.04".
double price_of(const std::string& text);

}  // namespace analyzer

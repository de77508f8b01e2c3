// Formats numbers for people to read. Machine-readable output never uses these, since they round.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace analyzer {

constexpr double ns_per_hour = 3600e9;
constexpr double bytes_per_gib = 1 << 30;

std::string human_duration(double ns);  // "1.62 s", "12m 05s", "1,204 h"
std::string human_bytes(double bytes);  // "182 MiB"
std::string human_percent(double ratio);
std::string human_count(std::int64_t count);  // "1,204"
// Formats a price with no currency: "1,204.50", "0.0031".
std::string human_price(double price);
// Returns "tasks", "queries" or "batches".
std::string plural_of(std::string_view noun);
// Returns "1 task" or "1,204 tasks".
std::string count_with_noun(std::int64_t count, std::string_view noun);

}  // namespace analyzer

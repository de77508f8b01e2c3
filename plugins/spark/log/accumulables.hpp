// Normalises the names and values of accumulators, which differ between Spark releases.
#pragma once

#include <cstdint>
#include <string_view>

#include <analyzer/json.hpp>

namespace spark {

// Parses an accumulator's value: an integer, the milliseconds in "0:00:01.250", or the bytes in
// "1.23MB (1289750 bytes)". The last two forms come from GPU runs. Returns 0 for anything else.
std::int64_t accumulator_value(const analyzer::json::Value& value);

// Returns the current name of a metric from Spark 2 or 3.0. Other names are returned unchanged.
std::string_view current_metric_name(std::string_view name);

}  // namespace spark

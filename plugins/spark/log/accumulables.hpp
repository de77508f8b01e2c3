// The names and values of accumulators, as different releases write them.
#pragma once

#include <cstdint>
#include <string_view>

#include <analyzer/json.hpp>

namespace spark {

// An integer, the milliseconds of "0:00:01.250", or the bytes of "1.23MB (1289750 bytes)". The last
// two come from GPU runs. Anything else is 0.
std::int64_t update_of(const analyzer::json::Value& value);

// Today's name for a metric of Spark 2 or 3.0, and any other name as it is.
std::string_view current_metric_name(std::string_view name);

}  // namespace spark

// What the steps of a fleet pass on, as JSON Lines. docs/fleet.md describes them.
#pragma once

#include <functional>

#include "fleet/summary.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer::fleet {

constexpr std::int64_t lines_version = 1;

using Line = std::variant<Record, Unit>;

// With the line feed.
std::string line_of(const Record& record);
std::string line_of(const Unit& unit);

// Gives each line that is sound, and then one error for those that are not. `take` may throw
// std::invalid_argument to count a line among those.
void read_lines(const Entry& file, const std::function<void(Line)>& take);

}  // namespace analyzer::fleet

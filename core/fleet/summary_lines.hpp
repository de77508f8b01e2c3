// Writes and reads the JSON Lines that a fleet's steps pass to each other. Users' scripts rely on
// their keys, which docs/reference/fleet.md lists.
#pragma once

#include <functional>

#include "engine/scan_types.hpp"
#include "fleet/summary.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer::fleet {

using Line = std::variant<Record, Unit>;

// The returned line ends in a line feed.
std::string line_of(const Record& record);
std::string line_of(const Unit& unit);

// Calls `take` for each valid line, and then with one error for all the invalid ones. `take` may
// throw std::invalid_argument to reject a line.
void read_lines(const Entry& file, const std::function<void(Line)>& take);

// A path that a walk has reached but not probed.
struct PendingPath {
  std::string path;
  std::string input;       // the INPUT under which it was found
  std::int64_t depth = 0;  // 0 for the INPUT itself
};

// Says that this plugin has found a log somewhere in the fleet.
struct PluginWithLogs {
  std::string plugin;
};

// These lines pass only between the tasks of the cluster job, so they are no promise to users.
using SearchLine = std::variant<PendingPath, Claim, PluginWithLogs>;

std::string line_of(const PendingPath& pending);
std::string line_of(const Claim& claim);

// Throws at the first invalid line.
void read_search_lines(const Entry& file, const std::function<void(SearchLine)>& take);

}  // namespace analyzer::fleet

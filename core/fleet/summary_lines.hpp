// What the steps of a fleet pass on, as JSON Lines. docs/fleet.md describes them.
#pragma once

#include <functional>

#include "fleet/summary.hpp"
#include "input/entry.hpp"

namespace analyzer::fleet {

constexpr std::int64_t lines_version = 1;

// A unit as any machine can take it up: with its plugin's name, and not its library.
struct ListedUnit {
  std::string plugin;  // empty for a saved result
  std::string path;
  std::vector<Address> entries;
};

using Line = std::variant<Record, ListedUnit>;

// With the line feed.
std::string text_of(const Record& record);
std::string text_of(const ListedUnit& unit);

// Gives each line that is sound, and then one error for those that are not. `take` may throw
// std::invalid_argument to count a line among those.
void read_lines(const Entry& file, const std::function<void(Line)>& take);

}  // namespace analyzer::fleet

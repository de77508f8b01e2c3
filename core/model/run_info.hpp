// Describes a run as a whole: its origin, outcome, clock and settings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <analyzer/sdk/text.hpp>
#include <analyzer/sdk/time_bounds.hpp>

#include "base/strings.hpp"

namespace analyzer {

enum class Outcome : std::uint8_t { unknown, succeeded, failed };
enum class Clock : std::uint8_t { relative, epoch, per_resource };

inline std::string_view name_of(Outcome outcome) {
  constexpr std::string_view names[] = {"unknown", "succeeded", "failed"};
  return names[static_cast<int>(outcome)];
}

inline std::string_view name_of(Clock clock) {
  constexpr std::string_view names[] = {"relative", "epoch", "per_resource"};
  return names[static_cast<int>(clock)];
}

// The inverse of name_of(), for an enumeration that ends in `last`. Throws for an unknown name.
template <class Enum>
Enum enumerator_named(std::string_view name, Enum last) {
  Strings names;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (names.emplace_back(name_of(static_cast<Enum>(i))) == name) return static_cast<Enum>(i);
  }
  throw std::invalid_argument("'" + std::string(name) + "' is none of " + join(names));
}

inline bool is_possible_duration(double duration_ns) {
  return duration_ns >= 0 && duration_ns <= static_cast<double>(sdk::longest_duration_ns);
}

using TextMap = std::map<std::string, std::string>;

// The user's --where and --group-by.
struct Slice {
  std::vector<std::string> where;
  std::optional<std::string> group_by;

  bool operator==(const Slice&) const = default;
  bool is_whole() const { return where.empty() && !group_by; }
};

struct RunInfo {
  std::string plugin;
  std::string input;
  std::string name;
  bool complete = true;
  Outcome outcome = Outcome::unknown;
  std::string cause;
  Clock clock = Clock::relative;
  std::optional<std::int64_t> start_ns;
  std::optional<std::int64_t> end_ns;
  std::optional<std::int64_t> wall_ns;
  bool tasks_nest = false;
  TextMap attributes;
  TextMap settings;
  Slice slice;  // the slice that was applied to the run

  // The plugin interface's event.h explains these three attributes.
  bool has_independent_tasks() const { return attributes.contains("independent_tasks"); }
  bool has_unknown_default_cores() const { return attribute("default_cores") == "unknown"; }
  // Returns nullopt under --where, which may have kept only some of the steps.
  std::optional<std::int64_t> recorded_steps() const {
    const auto steps = sdk::whole_number(attribute("steps"));
    return steps > 0 && slice.where.empty() ? steps : std::nullopt;
  }

  // Returns an empty string if the run lacks the attribute.
  std::string attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? "" : found->second;
  }
};

}  // namespace analyzer

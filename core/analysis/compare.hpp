// Two runs side by side. It reads only what a saved result holds, so that those agree with logs.
#pragma once

#include <array>

#include "result.hpp"

namespace analyzer {

// The least change of a group's time that is no noise, unless the user names a smaller one.
constexpr double default_least_change = 0.2;

struct ComparisonReport {
  std::string_view name;
  std::string_view title;
};

inline constexpr std::array comparison_reports{
    ComparisonReport{"run_changes", "The two runs as wholes"},
    ComparisonReport{"changes", "Task time by group, largest change first"},
    ComparisonReport{"finding_changes", "Findings that are new, worse, better or gone"},
    ComparisonReport{"setting_changes", "Settings that differ"},
};

// The tables of comparison_reports. Both runs have the report `groups`.
std::vector<Table> compare_runs(const RunResult& base, const RunResult& now, double least_change);

}  // namespace analyzer

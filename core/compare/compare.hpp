// Two runs side by side. It reads only what a saved result holds, so that those agree with logs.
#pragma once

#include <array>

#include "model/result.hpp"

namespace analyzer {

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

// The tables of comparison_reports. Both runs have the report `groups`. `tolerated` is the user's
// --fail-on as a share, if given; where it is below a default, smaller changes count too.
std::vector<Table> compare_runs(const RunResult& base, const RunResult& now,
                                std::optional<double> tolerated);

}  // namespace analyzer

// Compares two runs. It reads only what a saved result holds, so that logs give the same answer.
#pragma once

#include "model/result.hpp"

namespace analyzer {

constexpr std::string_view compare_usage = "analyzer compare [OPTION...] BASE NEW";

// Returns the tables of comparison_reports(). Both runs must have the report `groups`. `tolerated`
// is --fail-on as a share. If it is below a default threshold, it replaces that threshold.
std::vector<Table> compare_runs(const RunResult& base, const RunResult& now,
                                std::optional<double> tolerated);

}  // namespace analyzer

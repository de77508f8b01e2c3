// Two runs side by side. It reads only what a saved result holds, so that those agree with logs.
#pragma once

#include <array>

#include "model/result.hpp"

namespace analyzer {

constexpr std::string_view compare_usage = "analyzer compare [OPTION...] BASE NEW";

// The tables of comparison_reports. Both runs have the report `groups`. `tolerated` is the user's
// --fail-on as a share, if given; where it is below a default, smaller changes count too.
std::vector<Table> compare_runs(const RunResult& base, const RunResult& now,
                                std::optional<double> tolerated);

}  // namespace analyzer

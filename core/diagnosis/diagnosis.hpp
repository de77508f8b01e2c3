#pragma once

#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

// What the host's rules find, costliest first, with advice that fits any format.
std::vector<Finding> diagnose(const RunAnalysis& analysis);
// Ranks the plugin's among them.
void add_own_findings(const RunAnalysis& analysis, std::vector<Finding>& findings);

}  // namespace analyzer

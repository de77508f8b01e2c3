// The entry point of diagnosis: runs every rule in rules/ on a run, and ranks the findings.
#pragma once

#include <functional>
#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

// Returns sentences that say when a finding of this kind is a warning, and when it is critical.
std::string describe_severity(std::string_view kind);

// May replace the advice of one of the host's findings, and add suggestions to it. If `settled` is
// not empty, it only words the advice again with those values. It never runs on a helper thread.
using Adviser = std::function<void(Finding&, const Suggestions& settled)>;
// Everything that each rule found, however small, with advice that fits any format.
using Candidates = std::vector<std::vector<Finding>>;

// The first step of the diagnosis, which may run on any thread.
Candidates run_rules(const RunAnalysis& analysis);
// The second step gets each candidate's advice, merges those that share a cause and a fix, and adds
// the plugin's own findings. It returns the findings that are worth listing, costliest first.
std::vector<Finding> settle_findings(const RunAnalysis& analysis, Candidates candidates,
                                     const Adviser& advise);

}  // namespace analyzer

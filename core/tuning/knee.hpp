// Finds the knee of the report `scaling`: the number of slots beyond which more of them no longer
// pay, and below which the run gets slower.
#pragma once

#include <optional>

#include "model/suggestion.hpp"
#include "reports/run_analysis.hpp"

namespace analyzer {

// Returns a suggestion for the setting `slots`, or nullopt if the run is at its knee already or
// cannot be replayed.
std::optional<Suggestion> suggest_slots(const RunAnalysis& analysis);

}  // namespace analyzer

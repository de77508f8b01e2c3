// What a run and its parts come to under --price.
#pragma once

#include "reports/run_analysis.hpp"

namespace analyzer {

// The core time of the slots that the run held, used or not. Null unless the input says how many it
// held and when, and for a part of the events, which held none of its own.
OptionalInt128 held_core_ns(const RunAnalysis& analysis);
// What a task asked for, on average over the task time.
double cores_per_task(const EventTotals& tasks);

// What a run held if that is known, and otherwise what its tasks reserved.
OptionalInt128 paid_core_ns(const RunInfo& run, OptionalInt128 held_ns, OptionalInt128 reserved_ns);

// These two are null without --price.
std::optional<double> price_of(const ReportOptions& options, OptionalInt128 core_ns);
std::optional<double> price_of_run(const RunAnalysis& analysis);
// Gives each its core time, and under --price its price.
void price_findings(const RunAnalysis& analysis, std::vector<Finding>& findings);

}  // namespace analyzer

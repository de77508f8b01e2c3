// Computes the core time that a run and its findings cost, and its price under --price.
#pragma once

#include "reports/run_analysis.hpp"

namespace analyzer {

// Returns the core time of the slots that the run held, used or not. Returns null if the input does
// not say how many were held and when, or if --where selected a part of the run.
OptionalInt128 held_core_ns(const RunAnalysis& analysis);
// Returns the cores that a task requested, averaged over task time.
double cores_per_task(const EventTotals& tasks);

// Returns the larger of the core time that the run held and that its tasks reserved.
OptionalInt128 paid_core_ns(const RunInfo& run, OptionalInt128 held_ns, OptionalInt128 reserved_ns);

// These two return nullopt without --price.
std::optional<double> price_of(const ReportOptions& options, OptionalInt128 core_ns);
std::optional<double> price_of_run(const RunAnalysis& analysis);
// Sets each finding's core time, and under --price its price.
void price_findings(const RunAnalysis& analysis, std::vector<Finding>& findings);

}  // namespace analyzer

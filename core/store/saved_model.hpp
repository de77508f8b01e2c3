// Lets --where and --group-by work on a saved database, by rebuilding the run's model from it.
//
// The report `events` holds the events. The table `model` holds the rest: one row for each property
// of the run, a metric, a group or a resource.
#pragma once

#include "model/result.hpp"
#include "model/run.hpp"

namespace analyzer {

const std::vector<Column>& model_columns();
Table model_table(const Run& run);

// Returns whether restore_model() needs the rows of this report.
bool is_needed_for_model(const Table& report);

// Without the table `model`, as in JSON and older databases, groups have no parents or plans, and
// the reports that need those are marked unavailable. Throws std::runtime_error if events are
// missing.
Run restore_model(const RunResult& saved);

}  // namespace analyzer

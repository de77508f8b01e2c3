// Calculations that several of the profiler's views share.
#pragma once

#include <map>
#include <set>

#include "spark/application/application.hpp"

namespace spark {

// Returns the time of ApplicationEnd. Without that event, which is usual on Databricks, returns the
// latest end of a job or query.
Figure profiled_end_ms(const Application& app);
inline Figure profiled_duration_ms(const Application& app) {
  return elapsed(app.start.time_ms, profiled_end_ms(app));
}

bool is_rapids_enabled(const Application& app);

// Adds up all attempts of these stages. Returns nullopt if every stage was skipped.
std::optional<TaskTotals> totals_of_stages(const Application& app, const std::set<Id>& stages);
// Returns the totals of each SQL execution whose jobs ran at least one stage.
std::map<Id, TaskTotals> totals_by_execution(const Application& app);
double cpu_percent(const TaskTotals& totals);

}  // namespace spark

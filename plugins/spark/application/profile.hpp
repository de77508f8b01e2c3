// Figures that several of the profiler's views share.
#pragma once

#include <map>
#include <set>

#include "spark/application/application.hpp"

namespace spark {

// Without an ApplicationEnd, as is usual on Databricks, the latest end of a job or a query.
Figure profiled_end_ms(const Application& app);
inline Figure profiled_duration_ms(const Application& app) {
  return elapsed(app.start.time_ms, profiled_end_ms(app));
}

bool is_rapids_enabled(const Application& app);

// Over all attempts of these stages. None if all of them were skipped.
std::optional<TaskTotals> totals_of_stages(const Application& app, const std::set<Id>& stages);
// For each execution whose jobs ran a stage.
std::map<Id, TaskTotals> totals_by_execution(const Application& app);
double cpu_percent(const TaskTotals& totals);

}  // namespace spark

#include "spark/application/profile.hpp"

#include "spark/text.hpp"

namespace spark {

Figure profiled_end_ms(const Application& app) {
  if (app.end) return app.end->time_ms;
  Figure latest;
  for (const auto& [id, job] : app.jobs) latest = std::max(latest, job.end_ms());
  for (const auto& [id, execution] : app.executions) latest = std::max(latest, execution.end_ms);
  return latest;
}

bool is_rapids_enabled(const Application& app) {
  const auto enabled = app.spark_properties.find("spark.rapids.sql.enabled");
  return contains(app.property("spark.plugins"), "com.nvidia.spark.SQLPlugin") &&
         (enabled == app.spark_properties.end() || lower_case(enabled->second) == "true");
}

std::optional<TaskTotals> totals_of_stages(const Application& app, const std::set<Id>& stages) {
  std::optional<TaskTotals> totals;
  for (const Id stage : stages) {
    for (const auto& [id, attempt] : attempts_of(app.stages, stage)) {
      if (!totals) totals.emplace();
      const auto own = app.task_totals.find(id);
      totals->add(own == app.task_totals.end() ? TaskTotals() : own->second);
    }
  }
  return totals;
}

std::map<Id, TaskTotals> totals_by_execution(const Application& app) {
  std::map<Id, std::set<Id>> stages;
  for (const auto& [id, job] : app.jobs) {
    if (job.execution) stages[*job.execution].insert(job.stages.begin(), job.stages.end());
  }
  std::map<Id, TaskTotals> totals;
  for (const auto& [id, execution] : app.executions) {
    const auto own = totals_of_stages(app, stages[id]);
    if (execution.started && own) totals.emplace(id, *own);
  }
  return totals;
}

double cpu_percent(const TaskTotals& totals) {
  return rounded_quotient(100 * totals["executorCPUTime_sum"], totals["executorRunTime_sum"], 2);
}

}  // namespace spark

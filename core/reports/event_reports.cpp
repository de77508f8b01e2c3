// The reports `slowest` and `events`, whose rows are single events.
#include <algorithm>
#include <queue>

#include "base/strings.hpp"
#include "reports/run_analysis.hpp"

namespace analyzer {
namespace {

// Returns the rows of the longest tasks, longest first. Ties keep the input's order.
std::vector<std::size_t> slowest_tasks(const RunAnalysis& analysis) {
  const Events& events = analysis.run.events;
  const auto self_time = analysis.run.known_metric(well_known::self_time);
  std::priority_queue<std::pair<std::int64_t, std::size_t>> kept;  // the top is the shortest
  for (std::size_t row = 0; row < events.size(); ++row) {
    const Event event = events[row];
    if (!analysis.is_task(event) || !event.duration_ns) continue;
    const std::int64_t rank_ns =
        self_time ? round_to_int64(std::max(0.0, metric_or(analysis.run, row, self_time, 0)))
                  : *event.duration_ns;
    const std::pair candidate(-rank_ns, row);
    if (kept.size() < analysis.options.slowest_rows) {
      kept.push(candidate);
    } else if (!kept.empty() && candidate < kept.top()) {
      kept.pop();
      kept.push(candidate);
    }
  }
  std::vector<std::size_t> rows(kept.size());
  for (; !kept.empty(); kept.pop()) rows[kept.size() - 1] = kept.top().second;
  return rows;
}

// Appends underscores to the name of a metric or attribute if the table already has that column.
void add_column(std::vector<Column>& columns, Column column) {
  while (column.name == "run" || find_named(columns, column.name)) column.name += '_';
  columns.push_back(std::move(column));
}

}  // namespace

Table slowest_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::vector<std::optional<std::int64_t>> medians_ns(run.names.size());
  for (const TaskGroup& group : analysis.task_groups()) medians_ns[group.name] = group.median_ns;

  const auto self_time = run.known_metric(well_known::self_time);
  TableBuilder table = start_report("slowest");
  for (const std::size_t row : slowest_tasks(analysis)) {
    const Event task = run.events[row];
    const double self_ns = metric_or(run, row, self_time, -1);
    table.add({task.name, run.names.value(task.group), run.names.value(task.resource),
               or_null(task.start_ns), or_null(task.duration_ns),
               ratio(task.duration_ns, medians_ns[task.group]), name_of(task.status),
               self_ns >= 0 ? Value(round_to_int64(self_ns)) : Value()});
  }
  return std::move(table).finish();
}

Table events_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const Names& names = run.names;
  std::vector<MetricId> metrics = run.sorted_metrics();
  // Only unused operator metrics are dropped, so that all runs of a format have the same columns.
  const Strings operator_metrics{"data_bytes", "files", "operator_time", "rows_in", "rows_out"};
  std::erase_if(metrics, [&](MetricId id) {
    return contains(operator_metrics, run.metrics[id].name) && !run.events.has_measures(id);
  });
  std::vector<Name> keys = run.events.attribute_keys();
  std::ranges::sort(keys, {}, [&](Name key) { return names.text(key); });

  const ReportSchema& schema = *find_report("events");
  std::vector<Column> columns = schema.table_columns();
  for (const Name key : keys) add_column(columns, {std::string(names.text(key))});
  for (const MetricId id : metrics) {
    add_column(columns, {run.metrics[id].name, run.metrics[id].type, run.metrics[id].unit});
  }

  TableBuilder table(std::move(columns), std::string(schema.name), std::string(schema.title));
  run.events.write_to(table, names, keys, metrics);
  return std::move(table).finish();
}

}  // namespace analyzer

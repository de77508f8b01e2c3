#include "reports/price.hpp"

namespace analyzer {
namespace {

struct Workplaces {
  std::int64_t count = 0;
  Name kind = no_name;  // if all have the same
};

// The resources that ran tasks.
Workplaces workplaces_of(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  Workplaces found;
  std::vector<bool> seen(run.names.size());
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!analysis.is_task(event) || event.resource == no_name || seen[event.resource]) continue;
    seen[event.resource] = true;
    const Name kind = run.resource(event.resource).kind;
    found.kind = ++found.count == 1 || found.kind == kind ? kind : no_name;
  }
  return found;
}

OptionalInt128 task_cpu_ns(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const auto metric = run.known_metric(well_known::cpu_time);
  if (!metric) return std::nullopt;
  OptionalInt128 sum;
  const auto add = [&](const Value& value) {
    if (const auto ns = optional_of<std::int64_t>(value)) sum = sum.value_or(0) + *ns;
  };
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    if (analysis.is_task(row)) add(run.measure(row, *metric));
  }
  for (const auto& [name, group] : run.groups) {
    for (const Measure& measure : group.measures) {
      if (measure.metric == *metric && group.has_task_totals()) add(measure.value);
    }
  }
  return sum;
}

}  // namespace

Table overview_report(RunAnalysis& analysis) {
  const RunInfo& info = analysis.run.info;
  const EventTotals& tasks = analysis.all_tasks();
  const Extent extent = analysis.extent();
  const Workplaces workplaces = workplaces_of(analysis);
  TableBuilder table = start_report("overview", analysis.options.price);
  table.add(
      {info.plugin, info.name, info.complete, name_of(info.outcome), text_or_null(info.cause),
       analysis.cell(extent.start_ns), analysis.cell(extent.wall_ns), analysis.cell(tasks.count),
       analysis.cell(tasks.failed), analysis.cell(analysis.task_groups().size()), workplaces.count,
       analysis.run.names.value(workplaces.kind), analysis.cell(analysis.run.events.size()),
       analysis.cell(tasks.total_ns), analysis.cell(tasks.core_ns),
       analysis.cell(task_cpu_ns(analysis)),
       info.tasks_nest ? Value() : ratio(tasks.total_ns, extent.wall_ns),
       analysis.cell(held_core_ns(analysis))},
      price_of_run(analysis));
  return std::move(table).finish();
}

}  // namespace analyzer

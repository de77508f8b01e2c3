// The reports `overview` and `groups`, which total the tasks of the whole run and of each group.
#include "reports/price.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

struct UsedResources {
  std::int64_t count = 0;
  Name kind = no_name;  // no_name unless all have the same kind
};

// Counts the resources that ran tasks.
UsedResources used_resources(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  UsedResources found;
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
  const auto add = [&](const Value& value) { add_to(sum, optional_of<std::int64_t>(value)); };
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

struct SlotUse {
  Value peak, utilization;
};

// After --where, the slots would seem emptier than they were.
SlotUse slot_use(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  if (!run.info.slice.where.empty() || !why_no_slots(run).empty()) return {};
  const StepFunction held = held_slots(run);
  const double held_ns = held.area(period_of(analysis.extent()));
  if (held_ns <= 0) return {};
  return {round_to_int64(held.peak()),
          std::min(1.0, to_double(analysis.all_tasks().total_ns) / held_ns)};
}

}  // namespace

Table overview_report(RunAnalysis& analysis) {
  const RunInfo& info = analysis.run.info;
  const EventTotals& tasks = analysis.all_tasks();
  const Extent extent = analysis.extent();
  const UsedResources resources = used_resources(analysis);
  const SlotUse slots = slot_use(analysis);
  TableBuilder table = start_report("overview", analysis.options.price);
  table.add({info.plugin,
             info.name,
             info.complete,
             name_of(info.outcome),
             text_or_null(info.cause),
             analysis.cell(extent.start_ns),
             analysis.cell(extent.wall_ns),
             analysis.cell(tasks.count),
             analysis.cell(tasks.failed),
             analysis.cell(analysis.task_groups().size()),
             resources.count,
             analysis.run.names.value(resources.kind),
             analysis.cell(analysis.run.events.size()),
             analysis.cell(tasks.total_ns),
             analysis.cell(tasks.core_ns),
             analysis.cell(task_cpu_ns(analysis)),
             info.tasks_nest ? Value() : ratio(tasks.total_ns, extent.wall_ns),
             analysis.cell(held_core_ns(analysis)),
             slots.peak,
             slots.utilization},
            price_of_run(analysis));
  return std::move(table).finish();
}

Table groups_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  TableBuilder table = start_report("groups", analysis.options.price);
  for (std::size_t i = 0; const TaskGroup& group : analysis.task_groups()) {
    prefetch_names(run.names, analysis.task_groups(), i++, &TaskGroup::name);
    const EventTotals& totals = group.totals;
    table.add(
        {run.names.value(group.name), run.group_key(group.name), run.group_label(group.name),
         analysis.cell(totals.count), analysis.cell(totals.failed), analysis.cell(totals.start_ns),
         analysis.cell(totals.span_ns()), analysis.cell(totals.total_ns),
         analysis.cell(totals.core_ns), or_null(group.min_ns), or_null(group.q1_ns),
         or_null(group.median_ns), or_null(group.q3_ns), or_null(group.p95_ns),
         or_null(group.p99_ns), or_null(group.max_ns), analysis.cell(group.mean_ns),
         or_null(group.stddev_ns), analysis.cell(group.self_ns)},
        price_of(analysis.options, totals.core_ns));
  }
  return std::move(table).finish();
}

}  // namespace analyzer

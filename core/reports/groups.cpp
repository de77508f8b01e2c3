#include "reports/price.hpp"

namespace analyzer {

Table groups_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  TableBuilder table = start_report("groups", analysis.options.price);
  for (const TaskGroup& group : analysis.task_groups()) {
    const EventTotals& tally = group.tally;
    table.add({run.names.value(group.name), run.group_key(group.name), run.group_label(group.name),
               analysis.cell(tally.count), analysis.cell(tally.failed),
               analysis.cell(tally.start_ns), analysis.cell(tally.span_ns()),
               analysis.cell(tally.total_ns), analysis.cell(tally.core_ns), or_null(group.min_ns),
               or_null(group.q1_ns), or_null(group.median_ns), or_null(group.q3_ns),
               or_null(group.p95_ns), or_null(group.p99_ns), or_null(group.max_ns),
               analysis.cell(group.mean_ns), or_null(group.stddev_ns)},
              price_of(analysis.options, tally.core_ns));
  }
  return std::move(table).finish();
}

}  // namespace analyzer

// spill: data went to disk for lack of memory.
#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// No log times a spill. So each byte that a task moved is taken to cost the same, and a spilled one
// moves twice. That overrates a task that mostly computes, hence a least speed, with encoding.
constexpr double least_spill_bytes_per_ns = 10e6 / 1e9;
constexpr double least_spill_beside_gc = 0.25;

}  // namespace

Findings find_spill(RuleContext& context) {
  const Run& run = context.run;
  const auto spilled = run.known_metric(well_known::spilled_bytes);
  if (!spilled) return {};
  const auto read = run.known_metric(well_known::bytes_read);
  const auto written = run.known_metric(well_known::bytes_written);
  const auto gc_time = run.known_metric(well_known::gc_time);
  const auto figure = [&](std::size_t row, std::optional<MetricId> metric) {
    return metric ? std::max(0.0, context.cohorts.figure(row, *metric)) : 0;
  };

  Findings findings;
  for (const EventsWithMetric& bearers : context.events_with_metric(*spilled)) {
    if (!bearers.group) continue;
    std::int64_t tasks = 0;
    double spilled_bytes = 0, read_bytes = 0, lost_ns = 0, gc_ns = 0;
    for (const std::uint32_t row : bearers.rows) {
      read_bytes += figure(row, read);
      gc_ns += std::min(figure(row, gc_time), context.cohorts.duration_ns(row));
      const double bytes = figure(row, spilled);
      if (bytes == 0) continue;
      const double other_bytes = std::max(figure(row, read) + figure(row, written), bytes);
      const double spill_ns =
          std::min(context.cohorts.duration_ns(row) * 2 * bytes / (2 * bytes + other_bytes),
                   2 * bytes / least_spill_bytes_per_ns);
      ++tasks;
      spilled_bytes += bytes;
      lost_ns += spill_ns;
    }
    if (tasks == 0) continue;
    // The same lack of memory keeps the collector busy.
    const bool explains_gc = lost_ns >= gc_ns * least_spill_beside_gc;
    if (explains_gc) {
      for (const std::uint32_t row : bearers.rows) context.explained_tasks[row] = true;
      lost_ns = std::max(lost_ns, gc_ns);
    }
    Finding& finding = findings.emplace_back(
        context.finding(bearers.group->name, context.cost_ns(*bearers.group, lost_ns)));
    finding.message = fmt::format(
        "{} of {} ran out of memory and spilled {} to disk{}.", human_count(tasks),
        count_with_noun(std::ssize(bearers.rows), "task"), human_bytes(spilled_bytes),
        read_bytes > 0 ? ", beside " + human_bytes(read_bytes) + " that the group read" : "");
    finding.evidence = {{"tasks", std::ssize(bearers.rows)},
                        {"spilling_tasks", tasks},
                        {"spilled_bytes", round_to_int64(spilled_bytes)},
                        {"bytes_read", round_to_int64(read_bytes)},
                        {"lost_ns", round_to_int64(lost_ns)}};
    if (explains_gc && gc_ns > 0) finding.evidence.push_back({"gc_ns", round_to_int64(gc_ns)});
    finding.advice = "Split the work into more, smaller tasks, or give each more memory.";
  }
  return findings;
}

}  // namespace analyzer

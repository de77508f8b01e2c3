// The figures that the common reports and the diagnosis share, computed once for each run.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "model/report_schemas.hpp"
#include "model/report_selection.hpp"
#include "model/run.hpp"
#include "reports/statistics.hpp"

namespace analyzer {

// The tasks of one group, or the totals that the plugin gave for them.
struct TaskGroup {
  Name name = no_name;
  EventTotals totals;
  std::optional<std::int64_t> min_ns, q1_ns, median_ns, q3_ns, p95_ns, p99_ns, max_ns, stddev_ns;
  OptionalInt128 mean_ns, self_ns;
};

// The run's start and length as the input states them, or else from the first event to the last.
struct Extent {
  OptionalInt128 start_ns;
  OptionalInt128 wall_ns;
};

class Plans;
struct Steps;
struct Usages;

// Several threads may use one RunAnalysis at once.
class RunAnalysis {
 public:
  RunAnalysis(const Run& analysed, const ReportOptions& chosen, unsigned allowed_threads);

  const Run& run;
  const ReportOptions& options;
  const unsigned threads;

  bool is_task(const Event& event) const { return event.kind == task_kind_; }
  bool is_task(std::size_t row) const { return run.events.kind(row) == task_kind_; }
  // The costliest comes first: by own time if tasks have that, or else by core time if all groups
  // have it, or else by task time.
  const std::vector<TaskGroup>& task_groups() const { return task_groups_; }
  const EventTotals& all_tasks() const { return all_tasks_; }
  Extent extent() const;
  // Returns what a finding's cost is a share of: the wall time or, if the tasks share none, their
  // time.
  OptionalInt128 time_at_stake_ns() const;
  // Returns the tasks' time. Where they record their own time, no nested task counts twice.
  OptionalInt128 work_ns() const;
  // Reads the query plans on the first call.
  const Plans& plans() const;
  // Measures each group's requests and use on the first call.
  const Usages& usages() const;
  // Divides the steps of a training job on the first call.
  const Steps& steps() const;

  // Converts a figure to a cell. One that exceeds 64 bits becomes null, and sets overflowed().
  Value cell(OptionalInt128 figure);
  bool overflowed() const { return overflowed_; }

 private:
  void group_tasks();

  Name task_kind_;
  std::vector<TaskGroup> task_groups_;
  EventTotals all_tasks_;
  EventTotals all_events_;
  std::atomic<bool> overflowed_ = false;
  mutable std::once_flag plans_read_;
  mutable std::shared_ptr<const Plans> plans_;
  mutable std::once_flag usages_measured_;
  mutable std::shared_ptr<const Usages> usages_;
  mutable std::once_flag steps_divided_;
  mutable std::shared_ptr<const Steps> steps_;
};

inline EventTotals to_event_totals(const Totals& totals) {
  return {totals.count, totals.failed, totals.total_ns, totals.core_ns};
}

// Returns an event's value of the metric, or `fallback` if the run or the event lacks the metric.
inline double metric_or(const Run& run, std::size_t row, std::optional<MetricId> metric,
                        double fallback) {
  return metric ? number_of(run.measure(row, *metric)).value_or(fallback) : fallback;
}

// Returns the first value of the metric among `measures`, or null.
inline Value find_measure(const std::vector<Measure>& measures, std::optional<MetricId> metric) {
  const auto found = std::ranges::find(measures, metric, &Measure::metric);
  return found == measures.end() ? Value() : found->value;
}

inline OptionalInt128 lifetime_ns(const Resource& resource) {
  if (!resource.start_ns || !resource.end_ns) return std::nullopt;
  return Int128{*resource.end_ns} - *resource.start_ns;
}

// Starts to fetch the names of the items that come soon after `items[i]`. Rows in order of cost
// have their names all over memory, and a table of millions would mostly wait for them. GCC drops
// a call that only prefetches, unless it is inlined.
template <class Item>
[[gnu::always_inline]] inline void prefetch_names(const Names& names,
                                                  const std::vector<Item>& items, std::size_t i,
                                                  Name Item::*name) {
  constexpr std::size_t batch = 32;
  if (i % batch != 0) return;
  for (const Item& item : std::span(items).subspan(i, std::min(batch, items.size() - i)))
    __builtin_prefetch(names.text(item.*name).data());
}

// Orders rows costliest first. Ties go by the name's text, since its number depends on threads.
inline bool costlier(const Names& names, OptionalInt128 a_ns, Name a, OptionalInt128 b_ns, Name b) {
  return a_ns != b_ns ? a_ns > b_ns : names.value(a) < names.value(b);
}

Table overview_report(RunAnalysis& analysis);
Table wall_time_report(RunAnalysis& analysis);
Table groups_report(RunAnalysis& analysis);
Table breakdown_report(RunAnalysis& analysis);
Table operators_report(RunAnalysis& analysis);
Table parts_report(RunAnalysis& analysis);
Table resources_report(RunAnalysis& analysis);
Table slowest_report(RunAnalysis& analysis);
Table events_report(RunAnalysis& analysis);
Table metrics_report(RunAnalysis& analysis);
Table failures_report(RunAnalysis& analysis);
Table critical_path_report(RunAnalysis& analysis);
Table scaling_report(RunAnalysis& analysis);

}  // namespace analyzer

#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "model/report_schemas.hpp"
#include "model/report_selection.hpp"
#include "model/run.hpp"
#include "reports/statistics.hpp"

namespace analyzer {

// The tasks of one group, or the totals that the plugin gave for them.
struct TaskGroup {
  Name name = no_name;
  EventTotals tally;
  std::optional<std::int64_t> min_ns, q1_ns, median_ns, q3_ns, p95_ns, p99_ns, max_ns, stddev_ns;
  OptionalInt128 mean_ns;
};

// As the input states it, or else from the first event to the last.
struct Extent {
  OptionalInt128 start_ns;
  OptionalInt128 wall_ns;
};

class Plans;

// What the common reports of one run share. Threads may share it too.
class RunAnalysis {
 public:
  RunAnalysis(const Run& analysed, const ReportOptions& chosen, unsigned allowed_threads);

  const Run& run;
  const ReportOptions& options;
  const unsigned threads;

  bool is_task(const Event& event) const { return event.kind == task_kind_; }
  bool is_task(std::size_t row) const { return run.events.kind(row) == task_kind_; }
  // Costliest first, then by name.
  const std::vector<TaskGroup>& task_groups() const { return task_groups_; }
  const EventTotals& all_tasks() const { return all_tasks_; }
  // What some tasks are ranked by: their reserved core time, if that is known of all the run's.
  OptionalInt128 weight_of(const EventTotals& tasks) const {
    return all_tasks_.core_ns ? tasks.core_ns : tasks.total_ns;
  }
  Extent extent() const;
  // Read when they are first asked for.
  const Plans& plans() const;

  // Null for a figure beyond 64 bits, which overflowed() then tells.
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
};

EventTotals tally_of(const Totals& totals);

// The order of rows that are tied: by name, never by its number.
inline bool costlier(const Names& names, OptionalInt128 a_ns, Name a, OptionalInt128 b_ns, Name b) {
  return a_ns != b_ns ? a_ns > b_ns : names.value(a) < names.value(b);
}

Table overview_report(RunAnalysis& analysis);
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

// What the diagnosis rules share: the run, what earlier rules have explained, and the functions
// that turn lost task time into a cost in wall time. Each rule is declared at the end of this file,
// defined in rules/, and listed in the table in diagnosis.cpp.
//
// Every cost is an estimate in wall time, so that findings of different kinds can be ranked. A rule
// has two ways to get one. cost_ns() suits a loss that is spread over a group: if a tenth of the
// group's task time was lost, then so was a tenth of its wall time. delay_ns() suits a few long
// tasks, which cost the time by which their group would have ended sooner without them. Costs can
// overlap, so their sum may exceed the wall time.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "diagnosis/cohort.hpp"
#include "model/terms.hpp"
#include "reports/operators.hpp"
#include "reports/phases.hpp"
#include "reports/usage.hpp"

namespace analyzer {

using Findings = std::vector<Finding>;

// A finding with this cause has too little evidence for a warning, so its severity stays info.
constexpr const char* isolated_cause = "isolated";

// A task that took longer than comparable tasks.
struct Overrun {
  std::uint32_t row;
  double usual_ns;
};

// Events that have a certain metric: either the tasks of `group`, or other events of `kind`.
struct EventsWithMetric {
  const TaskGroup* group = nullptr;
  Name kind = no_name;
  std::vector<std::uint32_t> rows;
};

// The task time that was lost in each group.
using LostTime = std::map<const TaskGroup*, double>;

class RuleContext {
 public:
  RuleContext(const RunAnalysis& run_analysis, const Cohorts& run_cohorts,
              std::vector<Period> busy_periods);

  const RunAnalysis& analysis;
  const Run& run;
  const Cohorts& cohorts;
  const Terms terms = terms_of(run.info);
  const Phases phases{run};
  const std::vector<Period> busy;  // the periods in which any work was running
  const bool has_timeline;
  const double task_ns;  // the sum of all tasks' durations
  const double wall_ns;  // equals task_ns if the wall time is unknown
  const double slots;    // the most slots held at once, or 0 if unknown
  const Plans& plans;
  // The average number of running tasks over time. Each group is spread evenly over its span.
  const StepFunction running;

  // Each rule skips what an earlier rule has explained, so that one cause yields one finding. For
  // example, a slow machine is not also skew, a slow rank is not also imbalance, the slots that
  // wait behind a straggler are not idle, and tasks that read small files are not also tiny.
  std::vector<bool> explained_tasks;  // by row
  std::set<Name> explained_groups;
  std::set<Name> explained_resources;
  std::set<Name> groups_of_small_files;
  std::set<const Operator*> explained_operators;
  double explained_waiting_ns = 0;   // how long the mean rank waits for a slow or overloaded one
  double explained_transfer_ns = 0;  // how much longer the transfers take for a slow link
  std::vector<Period> explained_periods;  // disjoint, and in order

  // These two return 0 if the event has no such figure.
  double duration_ns(std::size_t row) const {
    return static_cast<double>(run.events[row].duration_ns.value_or(0));
  }
  double metric_value(std::size_t row, std::optional<MetricId> metric) const {
    return metric_or(run, row, metric, 0);
  }
  // Returns the metric's sum over the cohort's tasks, or 0 if the run lacks the metric.
  double metric_sum(const Cohort& cohort, std::optional<MetricId> metric) const {
    if (!metric) return 0;
    double sum = 0;
    for (const Sample& task : cohort.tasks) sum += metric_value(task.row, metric);
    return sum;
  }

  // Returns the group's part of the wall time. Groups that run at the same time share it in
  // proportion to their task time.
  double wall_part_ns(const TaskGroup& group) const;
  // The same for a period within the group's span. The run must have a timeline.
  double wall_part_ns(const TaskGroup& group, Period period) const;
  // Converts task time that the group lost into wall time. The result is at most `lost_ns`.
  double cost_ns(const TaskGroup& group, double lost_ns) const;
  // Returns the total time by which these tasks exceeded their usual durations.
  double excess_ns(const std::vector<Overrun>& overruns) const;
  // Returns how much these tasks delayed the run by ending last in their group. `overruns` must be
  // sorted by row.
  double delay_ns(const Cohort& cohort, const std::vector<Overrun>& overruns) const;
  // Returns the unexplained tasks that have the metric, by group. If no task has the metric,
  // returns the other events that have it and a duration, by kind.
  std::vector<EventsWithMetric> events_with_metric(MetricId metric) const;

  // Returns what the tasks of a group, or the other events of a kind, requested and used. All its
  // figures are 0 if the run's requests are not sized.
  Usage usage_of(std::string_view group_or_kind) const;

  // Returns a finding with its group, cost and share set. The rule fills in the rest.
  Finding finding(Name group, double cost_ns) const;
  // The same for an operator. The loss in each group is capped at the group's task time.
  Finding finding(const Operator& culprit, const LostTime& lost) const;
  std::string text(Name name) const { return std::string(run.names.text(name)); }

 private:
  const StepFunction per_running_task_ = running.inverse();
};

// Rounds to three decimals, for use as evidence.
double rounded(double value);

// Every program takes about this long to plan its next step.
constexpr std::int64_t planning_ns = 250'000'000;

// Computes RuleContext::busy. Gaps that are too short to matter count as busy.
std::vector<Period> busy_periods(const RunAnalysis& analysis);

// The rules, in the order in which they run. Each rule's file begins with what it looks for and how
// it estimates the cost.
Findings find_failed_work(RuleContext& context);
Findings find_underprovisioning(RuleContext& context);
Findings find_slow_resources(RuleContext& context);
Findings find_late_arrivals(RuleContext& context);
Findings find_late_hosts(RuleContext& context);
Findings find_slow_links(RuleContext& context);
Findings find_imbalance(RuleContext& context);
Findings find_varying_ranks(RuleContext& context);
Findings find_slow_data_loading(RuleContext& context);
Findings find_idle_devices(RuleContext& context);
Findings find_pipeline_bubble(RuleContext& context);
Findings find_exposed_communication(RuleContext& context);
Findings find_schema_inference(RuleContext& context);
Findings find_many_small_jobs(RuleContext& context);
Findings find_row_explosions(RuleContext& context);
Findings find_nested_loop_joins(RuleContext& context);
Findings find_python_udfs(RuleContext& context);
Findings find_missed_broadcasts(RuleContext& context);
Findings find_unpruned_scans(RuleContext& context);
Findings find_repeated_work(RuleContext& context);
Findings find_small_files(RuleContext& context);
Findings find_tiny_tasks(RuleContext& context);
Findings find_skew(RuleContext& context);
Findings find_spill(RuleContext& context);
Findings find_gc(RuleContext& context);
Findings find_empty_slots(RuleContext& context);
Findings find_gaps(RuleContext& context);
Findings find_overprovisioning(RuleContext& context);

}  // namespace analyzer

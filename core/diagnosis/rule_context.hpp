// The run under diagnosis: what the rules share, and how they turn lost time into a cost.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "diagnosis/cohort.hpp"
#include "reports/operators.hpp"

namespace analyzer {

using Findings = std::vector<Finding>;

// The cause of a finding that rests on too little to warn of.
constexpr const char* isolated_cause = "isolated";

// A task that took longer than its like.
struct Overrun {
  std::uint32_t row;
  double usual_ns;
};

// The tasks of a group or, where no task has some metric, the other events of a kind.
struct EventsWithMetric {
  const TaskGroup* group = nullptr;
  Name kind = no_name;
  std::vector<std::uint32_t> rows;
};

// Task time, by the group that operators run in.
using LostTime = std::map<const TaskGroup*, double>;

class RuleContext {
 public:
  RuleContext(const RunAnalysis& analysed, const Cohorts& its_cohorts,
              std::vector<Period> busy_periods);

  const RunAnalysis& analysis;
  const Run& run;
  const Cohorts& cohorts;
  const std::vector<Period> busy;  // when anything ran
  const bool has_timeline;
  const double task_ns;
  const double wall_ns;  // the task time, if it is unknown
  const double slots;    // the most that were held at once; 0 if it is unknown
  const Plans& plans;

  // One cause gives one finding: a rule leaves alone what an earlier one has explained.
  std::vector<bool> explained_tasks;  // by row
  std::set<Name> explained_groups;
  std::set<Name> explained_resources;
  std::set<Name> groups_of_small_files;

  // Groups that run at the same time share the wall time, in proportion to their task time.
  double wall_part_ns(const TaskGroup& group) const;
  // Of a period within its span, in a run with a timeline.
  double wall_part_ns(const TaskGroup& group, Period period) const;
  // The wall time that goes with so much of the group's task time, and no more than that.
  double cost_ns(const TaskGroup& group, double lost_ns) const;
  // The task time beyond the usual.
  double excess_ns(const std::vector<Overrun>& overruns) const;
  // How much longer the run went on because these tasks, by ascending row, kept their group open.
  double delay_ns(const Cohort& cohort, const std::vector<Overrun>& overruns) const;
  // Those that have the metric and a duration, without the explained tasks.
  std::vector<EventsWithMetric> events_with_metric(MetricId metric) const;
  // How many tasks ran at once, on average, at each time. A group's are spread over its span.
  const StepFunction& running() const { return running_; }

  // With its cost and share; the rule adds the rest.
  Finding finding(Name group, double cost_ns) const;
  // Of an operator. No group loses more than it has.
  Finding finding(const Operator& culprit, const LostTime& lost) const;
  std::string text(Name name) const { return std::string(run.names.text(name)); }

 private:
  StepFunction running_;
  StepFunction per_running_task_;
};

// For evidence, to three decimals.
double rounded(double figure);

// For Subject. Gaps that are too short to matter count as busy.
std::vector<Period> busy_periods(const RunAnalysis& analysis);

// The rules, in the order in which they run. docs/diagnosis.md explains each.
Findings find_failed_work(RuleContext& context);
Findings find_slow_resources(RuleContext& context);
Findings find_late_arrivals(RuleContext& context);
Findings find_slow_links(RuleContext& context);
Findings find_imbalance(RuleContext& context);
Findings find_row_explosions(RuleContext& context);
Findings find_repeated_work(RuleContext& context);
Findings find_small_files(RuleContext& context);
Findings find_tiny_tasks(RuleContext& context);
Findings find_skew(RuleContext& context);
Findings find_spill(RuleContext& context);
Findings find_gc(RuleContext& context);
Findings find_idle(RuleContext& context);
Findings find_overprovisioning(RuleContext& context);

}  // namespace analyzer

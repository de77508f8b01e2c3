#include "diagnosis/rule_context.hpp"

#include <cmath>
#include <map>

#include "reports/price.hpp"

namespace analyzer {
namespace {

double tasks_at_once(const TaskGroup& group, Period span) {
  return span.length_ns() == 0
             ? 0
             : to_double(group.totals.total_ns) / static_cast<double>(span.length_ns());
}

StepFunction running_tasks(const RunAnalysis& analysis) {
  std::vector<StepFunction::Load> loads;
  for (const TaskGroup& group : analysis.task_groups()) {
    if (const auto span = period_of(group.totals)) {
      loads.push_back({*span, tasks_at_once(group, *span)});
    }
  }
  return StepFunction(loads);
}

}  // namespace

double rounded(double value) { return std::round(value * 1000) / 1000; }

RuleContext::RuleContext(const RunAnalysis& run_analysis, const Cohorts& run_cohorts,
                         std::vector<Period> busy_periods)
    : analysis(run_analysis),
      run(run_analysis.run),
      cohorts(run_cohorts),
      busy(std::move(busy_periods)),
      has_timeline(why_no_timeline(run).empty()),
      task_ns(to_double(run_analysis.work_ns())),
      wall_ns(to_double(run_analysis.time_at_stake_ns())),
      slots(held_slots(run).peak()),
      plans(run_analysis.plans()),
      running(has_timeline ? running_tasks(analysis) : StepFunction()),
      explained_tasks(run.events.size()) {}

double RuleContext::wall_part_ns(const TaskGroup& group, Period period) const {
  return std::min(tasks_at_once(group, *period_of(group.totals)) * per_running_task_.area(period),
                  static_cast<double>(period.length_ns()));
}

double RuleContext::wall_part_ns(const TaskGroup& group) const {
  if (const auto span = period_of(group.totals); span && has_timeline) {
    return wall_part_ns(group, *span);
  }
  return task_ns > 0 ? to_double(group.totals.total_ns) / task_ns * wall_ns : 0;
}

double RuleContext::cost_ns(const TaskGroup& group, double lost_ns) const {
  const double total_ns = to_double(group.totals.total_ns);
  if (total_ns <= 0) return 0;
  return std::min(lost_ns, total_ns) * std::min(1.0, wall_part_ns(group) / total_ns);
}

double RuleContext::excess_ns(const std::vector<Overrun>& overruns) const {
  double excess = 0;
  for (const auto [row, usual_ns] : overruns) excess += duration_ns(row) - usual_ns;
  return excess;
}

double RuleContext::delay_ns(const Cohort& cohort, const std::vector<Overrun>& overruns) const {
  if (!has_timeline || !period_of(cohort.group->totals)) {
    // With no start times, assume that the longer a task is, the likelier the run waited for it.
    double delay = 0;
    for (const auto [row, usual_ns] : overruns) {
      const double own_ns = duration_ns(row);
      delay = std::max(delay, (own_ns - usual_ns) * std::min(1.0, own_ns / wall_ns));
    }
    return delay;
  }
  // The tail runs from when the group would have ended without the overruns to when it did end.
  Period tail{INT64_MIN, INT64_MIN};
  auto overrun = overruns.begin();
  for (const Sample& task : cohort.tasks) {
    const bool overran = overrun != overruns.end() && overrun->row == task.row;
    const double usual_ns = overran ? overrun++->usual_ns : task.duration_ns;
    if (task.start_ns == Sample::no_start || task.end_ns() <= tail.start_ns ||
        explained_tasks[task.row])
      continue;
    tail.end_ns = std::max(tail.end_ns, task.end_ns());
    tail.start_ns = std::max(tail.start_ns, end_after(task.start_ns, usual_ns));
  }
  return wall_part_ns(*cohort.group, tail);
}

std::vector<EventsWithMetric> RuleContext::events_with_metric(MetricId metric) const {
  const auto has_metric = [&](std::size_t row) { return !is_null(run.measure(row, metric)); };
  std::vector<EventsWithMetric> found;
  bool any_task_has_metric = false;
  for (const Cohort& cohort : cohorts.all()) {
    EventsWithMetric events{cohort.group};
    for (const Sample& task : cohort.tasks) {
      if (!has_metric(task.row)) continue;
      any_task_has_metric = true;
      if (!explained_tasks[task.row]) events.rows.push_back(task.row);
    }
    if (!events.rows.empty()) found.push_back(std::move(events));
  }
  if (any_task_has_metric) return found;

  std::map<std::string_view, EventsWithMetric> by_kind;
  for (std::uint32_t row = 0; row < run.events.size(); ++row) {
    if (analysis.is_task(row) || !has_metric(row) || !run.events[row].duration_ns) continue;
    // A cached result reserved nothing in this run.
    if (run.names.text(run.events.kind(row)) == well_known::cached) continue;
    EventsWithMetric& events = by_kind[run.names.text(run.events.kind(row))];
    events.kind = run.events.kind(row);
    events.rows.push_back(row);
  }
  for (auto& [kind, events] : by_kind) found.push_back(std::move(events));
  return found;
}

Usage RuleContext::usage_of(std::string_view group_or_kind) const {
  const auto found = analysis.usages().find(group_or_kind);
  return found == analysis.usages().end() ? Usage{std::string(group_or_kind)} : found->second;
}

Finding RuleContext::finding(Name group, double cost) const {
  cost = std::clamp(cost, 0.0, wall_ns);
  return {.group = group == no_name ? std::nullopt : std::optional(text(group)),
          .cost_ns = round_to_int64(cost),
          .share = wall_ns > 0 ? cost / wall_ns : 0};
}

Finding RuleContext::finding(const Operator& culprit, const LostTime& lost) const {
  double cost = 0, core_ns = 0;
  for (const auto& [group, lost_ns] : lost) {
    cost += cost_ns(*group, lost_ns);
    core_ns += std::min(lost_ns, to_double(group->totals.total_ns)) * cores_per_task(group->totals);
  }
  Finding found = finding(culprit.group->name, cost);
  found.core_ns = round_to_int64(core_ns);
  return found;
}

}  // namespace analyzer

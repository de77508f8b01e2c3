#include "run_analysis.hpp"

#include <limits>
#include <unordered_map>

namespace analyzer {
namespace {

struct Tasks {
  Tally tally;
  std::vector<std::int64_t> durations_ns;
};

TaskGroup summarise(Name name, Tasks& tasks) {
  if (!tasks.tally.total_ns) return {name, tasks.tally};
  std::vector<std::int64_t>& durations = tasks.durations_ns;
  const std::int64_t deviation = standard_deviation(durations);
  const auto [min, q1, median, q3, p95, p99, max] =
      percentiles(durations, {0, 25, 50, 75, 95, 99, 100});
  const Wide mean = rounded_mean(*tasks.tally.total_ns, static_cast<Wide>(durations.size()));
  return {name, tasks.tally, min, q1, median, q3, p95, p99, max, deviation, mean};
}

TaskGroup from_totals(Name name, const Totals& totals) {
  TaskGroup group{.name = name,
                  .tally = tally_of(totals),
                  .min_ns = totals.min_ns,
                  .median_ns = totals.median_ns,
                  .max_ns = totals.max_ns};
  if (totals.total_ns && totals.count && *totals.count > 0) {
    group.mean_ns = rounded_mean(*totals.total_ns, *totals.count);
  }
  return group;
}

}  // namespace

Tally tally_of(const Totals& totals) {
  return {totals.count, totals.failed, totals.total_ns, totals.core_ns};
}

RunAnalysis::RunAnalysis(const Run& analysed, std::size_t slowest_count)
    : run(analysed), slowest_rows(slowest_count), task_kind_(run.names.find("task")) {
  group_tasks();
  std::ranges::sort(task_groups_, [&](const TaskGroup& a, const TaskGroup& b) {
    return costlier(run.names, a.tally.total_ns, a.name, b.tally.total_ns, b.name);
  });
  for (const TaskGroup& group : task_groups_) all_tasks_.add(group.tally);
  // A sum that lacks some groups would pass for the whole.
  const auto lacks_cores = [](const TaskGroup& group) {
    return group.tally.total_ns && !group.tally.core_ns;
  };
  if (std::ranges::any_of(task_groups_, lacks_cores)) all_tasks_.core_ns.reset();
  if (task_groups_.empty()) all_tasks_ = {0, 0, 0, 0};
}

void RunAnalysis::group_tasks() {
  const auto cores_metric = run.known_metric("requested_cores", "cores");
  std::unordered_map<Name, Tasks> by_group;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!is_task(event)) {
      all_events_.add(event);
      continue;
    }
    Tasks& tasks = by_group[event.group];
    tasks.tally.add(event,
                    cores_metric ? number_of(run.measure(row, *cores_metric)).value_or(1) : 1);
    if (event.duration_ns) tasks.durations_ns.push_back(*event.duration_ns);
  }
  for (auto& [name, tasks] : by_group) {
    all_events_.add(tasks.tally);
    task_groups_.push_back(summarise(name, tasks));
  }
  for (const auto& [name, group] : run.groups) {
    if (group.totals && group.totals->of_tasks && !by_group.contains(name)) {
      task_groups_.push_back(from_totals(name, *group.totals));
    }
  }
}

Value RunAnalysis::cell(Figure figure) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (!figure) return {};
  if (*figure >= Limits::min() && *figure <= Limits::max()) {
    return static_cast<std::int64_t>(*figure);
  }
  overflowed_ = true;
  return {};
}

}  // namespace analyzer

#include "run_analysis.hpp"

#include <limits>

#include "parallel.hpp"

namespace analyzer {
namespace {

struct Tasks {
  Name group;
  Counter counter;
  std::vector<std::int64_t> durations_ns;
};

TaskGroup summarise(Tasks& tasks) {
  const Tally tally = tasks.counter.tally();
  if (!tally.total_ns) return {tasks.group, tally};
  std::vector<std::int64_t>& durations = tasks.durations_ns;
  const std::int64_t deviation = standard_deviation(durations);
  const auto [min, q1, median, q3, p95, p99, max] =
      percentiles(durations, {0, 25, 50, 75, 95, 99, 100});
  const Wide mean = rounded_mean(*tally.total_ns, static_cast<Wide>(durations.size()));
  return {tasks.group, tally, min, q1, median, q3, p95, p99, max, deviation, mean};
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

RunAnalysis::RunAnalysis(const Run& analysed, std::size_t slowest_count, unsigned threads)
    : run(analysed), slowest_rows(slowest_count), task_kind_(run.names.find("task")) {
  group_tasks(threads);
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

void RunAnalysis::group_tasks(unsigned threads) {
  const auto cores_metric = run.known_metric("requested_cores", "cores");
  std::vector<Tasks> groups;
  std::vector<std::uint32_t> numbers(run.names.size());  // by name, from 1
  Counter others;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!is_task(event)) {
      others.add(event);
      continue;
    }
    if (numbers[event.group] == 0) {
      groups.push_back({event.group});
      numbers[event.group] = static_cast<std::uint32_t>(groups.size());
    }
    groups[numbers[event.group] - 1].counter.add(
        event, cores_metric ? number_of(run.measure(row, *cores_metric)).value_or(1) : 1);
  }
  for (Tasks& tasks : groups) tasks.durations_ns.reserve(tasks.counter.timed());
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!is_task(event) || !event.duration_ns) continue;
    groups[numbers[event.group] - 1].durations_ns.push_back(std::int64_t{*event.duration_ns});
  }
  task_groups_.resize(groups.size());
  parallel_for(groups.size(), threads,
               [&](std::size_t i) { task_groups_[i] = summarise(groups[i]); });

  all_events_ = others.tally();
  for (const TaskGroup& group : task_groups_) all_events_.add(group.tally);
  for (const auto& [name, group] : run.groups) {
    if (group.totals && group.totals->of_tasks && numbers[name] == 0) {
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

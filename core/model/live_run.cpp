#include "model/live_run.hpp"

#include <algorithm>

#include "model/table_builder.hpp"

namespace analyzer {
namespace {

Table progress_table(const LiveRun& live) {
  TableBuilder table({{"group"},
                      {"label"},
                      count_column("expected"),
                      count_column("succeeded"),
                      count_column("failed"),
                      count_column("running"),
                      count_column("waiting"),
                      time_column("median_ns"),
                      time_column("max_ns")},
                     "progress", "The groups that have tasks running or waiting");
  for (const GroupProgress& group : live.groups) {
    table.add({text_or_null(group.name), text_or_null(group.label), or_null(group.expected_tasks),
               group.tasks.succeeded, group.tasks.failed, group.tasks.running, group.tasks.waiting,
               or_null(group.median_ns), or_null(group.max_ns)});
  }
  return std::move(table).finish();
}

Table running_table(const LiveRun& live) {
  TableBuilder table(
      {{"name"},
       {"group"},
       {"resource"},
       time_column("elapsed_ns"),
       time_column("median_ns"),
       {"times_median", Type::real, "times"}},
      "running",
      live.includes_queued ? "The tasks that are running or queued" : "The tasks that are running");
  for (const RunningTask& task : tasks_running_now(live)) {
    table.add({text_or_null(task.name), text_or_null(task.group), text_or_null(task.resource),
               task.elapsed_ns, or_null(task.median_ns), or_null(times_median(task))});
  }
  return std::move(table).finish();
}

}  // namespace

std::optional<double> times_median(const RunningTask& task) {
  if (task.median_ns.value_or(0) <= 0) return std::nullopt;
  return static_cast<double>(task.elapsed_ns) / static_cast<double>(*task.median_ns);
}

void sort_furthest_behind_first(std::vector<RunningTask>& tasks) {
  // A task that has no finished peer counts as being on time.
  std::ranges::stable_sort(tasks, std::greater(), [](const RunningTask& task) {
    return std::pair(times_median(task).value_or(1), task.elapsed_ns);
  });
}

std::vector<RunningTask> tasks_running_now(const LiveRun& live) {
  std::vector<RunningTask> tasks = live.tasks_running;
  for (RunningTask& task : tasks) task.elapsed_ns += live.since_latest_ns;
  sort_furthest_behind_first(tasks);
  return tasks;
}

std::vector<Table> live_tables(const LiveRun& live) {
  return {progress_table(live), running_table(live)};
}

}  // namespace analyzer

// What a job is doing while `--watch` follows it: its progress, and the tasks that are running.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace analyzer {

enum class RunState : std::uint8_t { unknown, running, ended };

struct TaskCounts {
  std::int64_t succeeded = 0;
  std::int64_t failed = 0;
  std::int64_t running = 0;
  std::int64_t waiting = 0;  // known to come, but not started

  void add(const TaskCounts& more) {
    succeeded += more.succeeded;
    failed += more.failed;
    running += more.running;
    waiting += more.waiting;
  }
};

// A group that has tasks running or waiting.
struct GroupProgress {
  std::string name, label;
  TaskCounts tasks;
  std::optional<std::int64_t> expected_tasks;
  std::optional<std::int64_t> median_ns, max_ns;  // of the tasks that succeeded
};

struct RunningTask {
  std::string name, group, resource;
  std::int64_t elapsed_ns = 0;            // up to the log's latest record
  std::optional<std::int64_t> median_ns;  // of the tasks of its group that succeeded
};

struct LiveRun {
  RunState state = RunState::unknown;
  TaskCounts tasks;
  std::vector<GroupProgress> groups;       // those with the most running tasks come first
  std::vector<RunningTask> tasks_running;  // of a great many, only those that are furthest behind
  bool includes_queued = false;  // the format cannot tell a running task from a queued one
  std::optional<std::int64_t> start_ns, latest_ns;  // the run's start, and its latest record

  // The watcher keeps these three up to date while the log is silent.
  std::int64_t silent_ns = 0;        // since the log last changed
  std::int64_t since_latest_ns = 0;  // since its latest record, or 0 if it seems abandoned
  bool seems_abandoned = false;      // its writer may have died long ago
};

// Returns the task's time so far as a multiple of its finished peers' median.
std::optional<double> times_median(const RunningTask& task);
// Puts first the tasks that have run longest in proportion to their finished peers.
void sort_furthest_behind_first(std::vector<RunningTask>& tasks);
// Returns the running tasks as they are by now, with the furthest behind first.
std::vector<RunningTask> tasks_running_now(const LiveRun& live);

// Returns the tables `progress` and `running`, for the formats that hold several tables.
std::vector<Table> live_tables(const LiveRun& live);

}  // namespace analyzer

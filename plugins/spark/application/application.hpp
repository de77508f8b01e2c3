// The state of one application attempt, built from its events. The views and the model read it.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "spark/application/accumulators.hpp"
#include "spark/application/history.hpp"
#include "spark/application/needs.hpp"
#include "spark/application/plan.hpp"
#include "spark/application/task_totals.hpp"
#include "spark/log/events.hpp"

namespace spark {

struct Executor {
  std::size_t number = 0;  // in order of appearance
  Figure added_ms;
  Text host;
  Figure cores;
  Id profile = 0;
  Amounts devices;
  std::int64_t max_memory = 0;
  Figure max_on_heap, max_off_heap;
  std::optional<ExecutorRemoved> removal;  // cleared if the executor is added again
  // A dying executor's block manager can register again. The profiler then counts it as alive.
  bool registered_after_removal = false;
};

struct Job {
  bool started = false;  // false if the log has only the job's end
  Figure start_ms;
  std::vector<Id> stages;  // including skipped stages
  std::optional<Id> execution;
  std::string label;
  Properties tuning;  // the settings whose session value differs from the application's
  BatchId batch;
  std::optional<JobEnd> end;
  std::int64_t end_event_index = 0;  // orders the ends in the log, since many share a millisecond

  Figure end_ms() const { return end ? end->time_ms : std::nullopt; }
  Figure duration_ms() const { return elapsed(start_ms, end_ms()); }
  bool lists_files() const { return label.starts_with("Listing leaf files"); }
};

// A stage attempt that was submitted or completed. Stages that a job only lists are not stored.
struct Stage {
  StageInfo info;
  bool completed = false;

  Figure duration_ms() const { return elapsed(info.submitted_ms, info.completed_ms); }
};

// A SQL execution, with the last version of its plan.
struct Execution {
  bool started = false;  // false if the log has only an adaptive update
  std::optional<Id> root;
  Text description;
  std::string label;
  std::uint32_t plan_hash = 0;       // of the plan's first version
  std::vector<ScanPath> scan_paths;  // from the plan's first version
  Figure start_ms, end_ms;
  std::int64_t end_event_index = 0;
  // Logs before Spark 3.4 record neither success nor error.
  bool has_succeeded = false;
  Text error;
  Plan plan;
  std::string plan_text;

  Figure duration_ms() const { return elapsed(start_ms, end_ms); }
};

// How one run of a streaming query ended.
struct StreamEnd {
  Text error;
  std::int64_t end_event_index = 0;
};

// A task that gets its own row in a view.
struct ListedTask {
  StageAttemptId stage;
  Id id = 0, attempt = 0;
  bool successful = false;
  std::int64_t duration_ms = 0, shuffle_read_bytes = 0, peak_execution_bytes = 0;
  std::string reason;
};

class Application {
 public:
  // A task that reads less shuffle data than this never counts as skewed, so it is not kept.
  static constexpr std::int64_t large_shuffle_read_bytes = 100 << 20;

  Application(std::int64_t app_index, std::string_view log_path, Needs needs)
      : index(app_index), path(log_path), accumulators(needs), needs_(needs) {}

  // Call add() with each event in the log's order, and then finish().
  void add(Event&& event);
  void finish();

  std::int64_t index;  // the profiler's appIndex, from 1
  std::string path;
  Text logged_spark_version;
  ApplicationStart start;
  std::optional<ApplicationEnd> end;
  Figure latest_ms;  // the latest time in any event
  Properties spark_properties, system_properties, classpath;
  std::string max_container_mb;
  RapidsBuildInfo build_info;
  std::map<Id, ResourceProfileAdded> profiles;
  std::map<std::string, Executor> executors;
  std::vector<BlockManagerRemoved> removed_block_managers;
  std::map<Id, Job> jobs;
  std::map<StageAttemptId, Stage> stages;
  std::map<Id, Execution> executions;
  std::map<std::string, StreamEnd, std::less<>> streams;  // by their runId
  std::map<Id, TaskInfo> running_tasks;
  std::unordered_map<Id, std::int64_t> succeeded_tasks;  // by stage, over all its attempts
  bool has_task_starts = false;
  std::int64_t ends_without_start = 0;
  std::int64_t tasks_without_duration = 0;    // their times are missing or impossible
  std::int64_t tasks_without_times = 0;       // the subset whose times are missing
  std::map<Id, Execution> unstarted_queries;  // the log has their end but not their start

  // These members are filled only if the `needs` ask for them.
  std::map<StageAttemptId, TaskTotals> task_totals;
  std::vector<ListedTask> large_shuffle_readers;  // filled for need::task_totals
  std::vector<ListedTask> failed_tasks;
  Accumulators accumulators;
  History history;

  // Returns a Spark property, or an empty string if it is not set.
  std::string_view property(std::string_view name) const;
  // Returns null if the job belongs to no query that the log describes.
  const Execution* query_of(const Job& job) const {
    return job.execution ? find_in(executions, *job.execution) : nullptr;
  }
  bool is_databricks() const;
  bool is_local() const;
  // Returns whether the application waits for a user's commands, as a shell or a notebook does.
  bool is_interactive() const;
  // Returns the Databricks runtime's version on Databricks, and otherwise Spark's.
  Text spark_version() const;
  // Falls back to the time of the latest event if the log has no ApplicationEnd.
  Figure end_ms() const { return end && end->time_ms ? end->time_ms : latest_ms; }

 private:
  void apply(const OtherEvent& /*event*/) {}
  void apply(const StageExecutorMetrics& /*event*/) {}
  void apply(LogStart& event);
  void apply(ApplicationStart& event) { start = std::move(event); }
  void apply(const ApplicationEnd& event) { end = event; }
  void apply(EnvironmentUpdate& event);
  void apply(const ResourceProfileAdded& event) { profiles[event.id] = event; }
  void apply(RapidsBuildInfo& event) { build_info = std::move(event); }
  void apply(const ExecutorAdded& event);
  void apply(const ExecutorRemoved& event);
  void apply(const BlockManagerAdded& event);
  void apply(const BlockManagerRemoved& event) { removed_block_managers.push_back(event); }
  void apply(JobStart& event);
  void apply(const JobEnd& event);
  void apply(StageSubmitted& event);
  void apply(StageCompleted& event);
  void apply(const TaskStart& event);
  void apply(const TaskEnd& event);
  void apply(SqlExecutionStart& event);
  void apply(SqlAdaptiveExecutionUpdate& event);
  void apply(const SqlExecutionEnd& event);
  void apply(const StreamProgress& /*event*/) {}
  void apply(StreamTerminated& event) {
    streams[event.run_id] = {std::move(event.error), event_count_};
  }
  void apply(const DriverAccumUpdates& event);

  Executor& executor(const std::string& id);
  void note_time(Figure time_ms) { latest_ms = std::max(latest_ms, time_ms); }

  Needs needs_;
  std::int64_t event_count_ = 0;
  bool has_databricks_header_ = false;
  // Map nodes of ended tasks, which are reused so that a task's start allocates nothing.
  std::vector<std::map<Id, TaskInfo>::node_type> spare_task_nodes_;
};

// Returns the optional fields that must be decoded to meet these needs.
WantedFields fields_for(Needs needs);

}  // namespace spark

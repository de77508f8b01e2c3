// What one application attempt's events add up to. The views and the common model read it.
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
  std::optional<ExecutorRemoved> removal;  // unless it was added again
  // A dying executor's block manager can register once more. The profiler then takes it for alive.
  bool registered_after_removal = false;
};

struct Job {
  bool started = false;  // if not, the log has only its end
  Figure start_ms;
  std::vector<Id> stages;  // skipped ones too
  std::optional<Id> execution;
  std::string label;
  Properties tuning;  // where its session differed from the application
  std::optional<JobEnd> end;
  std::int64_t end_place = 0;  // among the log's events, as many ends share a millisecond

  Figure end_ms() const { return end ? end->time_ms : std::nullopt; }
  Figure duration_ms() const { return elapsed(start_ms, end_ms()); }
};

// One attempt that was submitted or completed. A stage that was only listed by a job has none.
struct Stage {
  StageInfo info;
  bool completed = false;

  Figure duration_ms() const { return elapsed(info.submitted_ms, info.completed_ms); }
};

// A SQL execution, with the last version of its plan.
struct Execution {
  bool started = false;  // if not, the log has only an adaptive update of it
  std::optional<Id> root;
  Text description;
  std::string label;
  std::uint32_t plan_mark = 0;       // of its first version
  std::vector<ScanPath> scan_paths;  // likewise
  Figure start_ms, end_ms;
  std::int64_t end_place = 0;
  // Before Spark 3.4 the log tells neither.
  bool has_succeeded = false;
  Text error;
  Plan plan;
  std::string plan_text;

  Figure duration_ms() const { return elapsed(start_ms, end_ms); }
};

// How one run of a streaming query ended.
struct StreamEnd {
  Text error;
  std::int64_t end_place = 0;
};

// A task that some view lists by itself.
struct ListedTask {
  StageAttemptId stage;
  Id id = 0, attempt = 0;
  bool successful = false;
  std::int64_t duration_ms = 0, shuffle_read_bytes = 0, peak_execution_bytes = 0;
  std::string reason;
};

class Application {
 public:
  // Below this no task counts as skewed, so none needs to be kept.
  static constexpr std::int64_t heavy_shuffle_read_bytes = 100 << 20;

  Application(std::int64_t app_index, std::string_view log_path, Needs needs)
      : index(app_index), path(log_path), accumulators(needs), needs_(needs) {}

  // Takes the events in the log's order, and then finish().
  void add(Event&& event);
  void finish();

  std::int64_t index;  // among those that are combined, from 1
  std::string path;
  Text logged_spark_version;
  ApplicationStart start;
  std::optional<ApplicationEnd> end;
  Figure latest_ms;  // of any event
  Properties spark_properties, system_properties, classpath;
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
  std::int64_t tasks_without_times = 0;       // those of them that lack one
  std::map<Id, Execution> unstarted_queries;  // of which the log has the end alone

  // These are filled only as the needs say.
  std::map<StageAttemptId, TaskTotals> task_totals;
  std::vector<ListedTask> heavy_readers;  // with task_totals
  std::vector<ListedTask> failed_tasks;
  Accumulators accumulators;
  History history;

  // Empty if it is not set.
  std::string_view property(std::string_view name) const;
  bool is_of_databricks() const;
  // Databricks' runtime, where there is one.
  Text spark_version() const;
  // For a log without an end, the time of its latest event.
  Figure end_ms() const { return end && end->time_ms ? end->time_ms : latest_ms; }

 private:
  void take(const OtherEvent& /*event*/) {}
  void take(const StageExecutorMetrics& /*event*/) {}
  void take(LogStart& event);
  void take(ApplicationStart& event);
  void take(const ApplicationEnd& event);
  void take(EnvironmentUpdate& event);
  void take(const ResourceProfileAdded& event) { profiles[event.id] = event; }
  void take(RapidsBuildInfo& event) { build_info = std::move(event); }
  void take(const ExecutorAdded& event);
  void take(const ExecutorRemoved& event);
  void take(const BlockManagerAdded& event);
  void take(const BlockManagerRemoved& event) { removed_block_managers.push_back(event); }
  void take(JobStart& event);
  void take(const JobEnd& event);
  void take(StageSubmitted& event);
  void take(StageCompleted& event);
  void take(const TaskStart& event);
  void take(const TaskEnd& event);
  void take(SqlExecutionStart& event);
  void take(SqlAdaptiveExecutionUpdate& event);
  void take(const SqlExecutionEnd& event);
  void take(StreamTerminated& event) { streams[event.run_id] = {std::move(event.error), events_}; }
  void take(const DriverAccumUpdates& event);

  Executor& executor(const std::string& id);
  void note_time(Figure time_ms) { latest_ms = std::max(latest_ms, time_ms); }

  Needs needs_;
  std::int64_t events_ = 0;
  bool has_databricks_heading_ = false;
  std::vector<std::map<Id, TaskInfo>::node_type> spare_tasks_;  // so that a start allocates nothing
};

// What to read of a log, for these needs.
Parts parts_for(Needs needs);

}  // namespace spark

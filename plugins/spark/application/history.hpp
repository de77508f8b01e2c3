// Stages and executors as Spark's History Server counts them. The common model and the profiler's
// views do not share the behaviour that is marked "Quirk".
#pragma once

#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "spark/application/arithmetic.hpp"
#include "spark/log/events.hpp"

namespace spark {

struct StageSum {
  std::string_view name;
  std::string_view unit;
  std::int64_t (*of)(const TaskEnd& task);
};

extern const std::array<StageSum, 19> stage_sums;

class History {
 public:
  struct TaskCounts {
    std::int64_t started = 0;
    std::int64_t active = 0;  // Quirk: negative if the log lost TaskStart events
    std::int64_t complete = 0, failed = 0, killed = 0;

    void add(const TaskEnd& task);
  };

  struct Stage {
    std::string_view status = "PENDING";
    StageInfo info;
    TaskCounts tasks;
    std::array<Int128, stage_sums.size()> sums{};

    bool has_ended() const { return status == "COMPLETE" || status == "FAILED"; }
  };

  struct Executor {
    std::string id;
    Figure added_ms;
    Text host, block_manager;
    std::int64_t cores = 0, max_memory = 0;
    TaskCounts tasks;
    Int128 duration_ms = 0, gc_ms = 0, input_bytes = 0, shuffle_read = 0, shuffle_write = 0;
    std::int64_t max_total_gc_ms = 0;  // the highest TotalGCTime that its JVM reported
    std::optional<ExecutorRemoved> removal;
  };

  void add(const JobStart& job);
  void add(const JobEnd& job);
  void add(const StageSubmitted& stage);
  void add(const StageCompleted& stage);
  void add(const TaskStart& task);
  void add(const TaskEnd& task);
  void add(const ExecutorAdded& executor);
  void add(const BlockManagerAdded& manager);
  void add(const ExecutorRemoved& executor);
  void add(const StageExecutorMetrics& metrics);

  const std::map<StageAttemptId, Stage>& stages() const { return stages_; }
  const std::vector<Executor>& executors() const { return executors_; }  // in order of appearance

 private:
  Executor& find_or_add_executor(const std::string& id, Figure time_ms);
  // These two functions return null if the server would ignore the event.
  Executor* live_executor(const std::string& id);
  Stage* live_stage(StageAttemptId id);

  std::map<StageAttemptId, Stage> stages_;
  std::unordered_map<Id, std::vector<Id>> stages_of_running_jobs_;
  std::unordered_set<Id> running_tasks_;
  std::vector<Executor> executors_;
  std::unordered_map<std::string, std::size_t> executor_indexes_;
};

}  // namespace spark

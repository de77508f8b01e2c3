#include "spark/application/history.hpp"

#include <algorithm>

namespace spark {

using Metrics = TaskMetrics;

const std::array<StageSum, 19> stage_sums{{
    {"executor_deserialize_time", "ms", metric_of<&Metrics::deserialize_ms>},
    {"executor_run_time", "ms", metric_of<&Metrics::run_ms>},
    {"executor_cpu_time", "ns", metric_of<&Metrics::cpu_ns>},
    {"jvm_gc_time", "ms", metric_of<&Metrics::gc_ms>},
    {"result_size", "bytes", metric_of<&Metrics::result_bytes>},
    {"peak_execution_memory", "bytes", metric_of<&Metrics::peak_execution_bytes>},
    {"memory_bytes_spilled", "bytes", metric_of<&Metrics::memory_spilled_bytes>},
    {"disk_bytes_spilled", "bytes", metric_of<&Metrics::disk_spilled_bytes>},
    {"input_bytes", "bytes", metric_of<&Metrics::input_bytes>},
    {"input_records", "count", metric_of<&Metrics::input_records>},
    {"output_bytes", "bytes", metric_of<&Metrics::output_bytes>},
    {"output_records", "count", metric_of<&Metrics::output_records>},
    {"shuffle_read_bytes", "bytes", metric_of<&Metrics::shuffle_read_bytes>},
    {"shuffle_remote_bytes_read", "bytes", metric_of<&Metrics::remote_bytes>},
    {"shuffle_read_records", "count", metric_of<&Metrics::shuffle_read_records>},
    {"shuffle_fetch_wait_time", "ms", metric_of<&Metrics::fetch_wait_ms>},
    {"shuffle_write_bytes", "bytes", metric_of<&Metrics::shuffle_write_bytes>},
    {"shuffle_write_records", "count", metric_of<&Metrics::shuffle_write_records>},
    {"shuffle_write_time", "ns", metric_of<&Metrics::shuffle_write_ns>},
}};

void History::TaskCounts::add(const TaskEnd& task) {
  const std::string& kind = task.reason.kind;
  if (!task.is_resubmission()) --active;
  if (kind == "Success") {
    ++complete;
  } else if (kind == "TaskKilled" || kind == "TaskCommitDenied") {
    ++killed;
  } else {
    ++failed;
  }
}

void History::add(const JobStart& job) {
  stages_of_running_jobs_[job.id] = job.stage_ids;
  for (const StageInfo& info : job.stages) {
    Stage& stage = stages_[info.id];
    if (stage.status != "PENDING" && stage.status != "SKIPPED") continue;
    stage.status = "PENDING";
    stage.info = info;
  }
}

void History::add(const JobEnd& job) {
  const auto listed = stages_of_running_jobs_.extract(job.id);
  if (!listed) return;
  for (const Id id : listed.mapped()) {
    for (auto& [attempt, stage] : attempts_of(stages_, id)) {
      if (stage.status == "PENDING") stage.status = "SKIPPED";
    }
  }
}

void History::add(const StageSubmitted& stage) {
  Stage& known = stages_[stage.info.id];
  known.status = "ACTIVE";
  known.info = stage.info;
}

void History::add(const StageCompleted& stage) {
  Stage* known = find_in(stages_, stage.info.id);
  if (!known) return;
  known->status = stage.info.failure ? "FAILED" : "COMPLETE";
  known->info = stage.info;
}

// Quirk: the server forgets a stage that has ended once its count of active tasks is zero.
History::Stage* History::live_stage(StageAttemptId id) {
  Stage* stage = find_in(stages_, id);
  return stage && stage->has_ended() && stage->tasks.active == 0 ? nullptr : stage;
}

// Quirk: the server forgets an executor when it is removed, although its tasks may end later.
History::Executor* History::live_executor(const std::string& id) {
  const auto entry = executor_indexes_.find(id);
  if (entry == executor_indexes_.end() || executors_[entry->second].removal) return nullptr;
  return &executors_[entry->second];
}

void History::add(const TaskStart& task) {
  running_tasks_.insert(task.info.id);
  if (Stage* stage = live_stage(task.info.stage)) ++stage->tasks.active;
  if (Executor* executor = live_executor(task.info.executor)) {
    ++executor->tasks.active;
    ++executor->tasks.started;
  }
}

void History::add(const TaskEnd& task) {
  const bool was_running = running_tasks_.erase(task.info.id) > 0;
  if (Stage* stage = live_stage(task.info.stage)) {
    stage->tasks.add(task);
    // Quirk: a task's metrics count for the stage only if its start was seen, and only once.
    for (std::size_t i = 0; was_running && i < stage_sums.size(); ++i) {
      stage->sums[i] += stage_sums[i].of(task);
    }
  }
  Executor* executor = live_executor(task.info.executor);
  if (!executor) return;
  executor->tasks.add(task);
  executor->duration_ms += task.duration_ms();
  executor->max_total_gc_ms = std::max(executor->max_total_gc_ms, task.executor_total_gc_ms);
  if (task.is_resubmission()) return;
  executor->gc_ms += task.metrics.gc_ms;
  executor->input_bytes += task.metrics.input_bytes;
  executor->shuffle_read += task.metrics.shuffle_read_bytes();
  executor->shuffle_write += task.metrics.shuffle_write_bytes;
}

History::Executor& History::find_or_add_executor(const std::string& id, Figure time_ms) {
  const auto [entry, added] = executor_indexes_.try_emplace(id, executors_.size());
  if (added) executors_.push_back({id, time_ms});
  return executors_[entry->second];
}

void History::add(const ExecutorAdded& executor) {
  Executor& known = find_or_add_executor(executor.executor, executor.time_ms);
  known.host = executor.host;
  known.cores = executor.cores.value_or(0);
}

void History::add(const BlockManagerAdded& manager) {
  Executor& known = find_or_add_executor(manager.id.executor, manager.time_ms);
  known.block_manager = manager.id.host + ":" + std::to_string(manager.id.port);
  known.max_memory = manager.max_memory;
}

void History::add(const ExecutorRemoved& executor) {
  if (Executor* known = live_executor(executor.executor)) known->removal = executor;
}

void History::add(const StageExecutorMetrics& metrics) {
  if (Executor* known = live_executor(metrics.executor)) {
    known->max_total_gc_ms = std::max(known->max_total_gc_ms, metrics.total_gc_ms);
  }
}

}  // namespace spark

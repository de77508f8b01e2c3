#include "spark/model/model.hpp"

#include <algorithm>
#include <cmath>

#include <analyzer/json.hpp>
#include <fmt/compile.h>
#include <fmt/format.h>

#include "spark/application/end_reason.hpp"
#include "spark/model/phases.hpp"
#include "spark/model/stream_lag.hpp"
#include "spark/model/tuning_facts.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

sdk::Status status_of(const EndReason& reason) {
  if (reason.kind == "Success") return sdk::Status::ok;
  // Spark denies the commit to a copy of a task when another copy has won.
  const bool was_not_needed = reason.kind == "TaskKilled" || reason.kind == "TaskCommitDenied";
  return was_not_needed ? sdk::Status::killed : sdk::Status::failed;
}

// Reads properties such as spark.task.resource.gpu.amount. `owner` is "task" or "executor".
Amounts amounts_in_properties(const Application& app, std::string_view owner) {
  const std::string prefix = fmt::format("spark.{}.resource.", owner);
  Amounts amounts;
  for (auto each = app.spark_properties.lower_bound(prefix);
       each != app.spark_properties.end() && each->first.starts_with(prefix); ++each) {
    if (!each->first.ends_with(".amount")) continue;
    const std::string resource = each->first.substr(prefix.size());
    amounts[resource.substr(0, resource.rfind('.'))] =
        analyzer::json::Value{analyzer::json::Kind::string, each->second}.real().value_or(0);
  }
  return amounts;
}

// Returns how many concurrent tasks an executor's GPUs and other custom resources allow.
double max_tasks_by_resources(const Amounts& of_executor, const Amounts& of_task) {
  double most = std::numeric_limits<double>::infinity();
  for (const auto& [resource, needed] : of_task) {
    const double held = amount_of(of_executor, resource);
    if (held <= 0 || needed <= 0) continue;
    // Tasks that need a fraction of a device share one device, and never span two.
    most = std::min(most, needed < 1 ? held * std::floor(1 / needed) : std::floor(held / needed));
  }
  return most;
}

}  // namespace

void Model::add(const Event& event) {
  if (const auto* task = std::get_if<TaskEnd>(&event)) return add_task(*task);
  if (!std::holds_alternative<TaskStart>(event)) stages_.clear();
  if (const auto* job = std::get_if<JobStart>(&event)) {
    groups_.add(*job);
    operators_.add(*job);
    if (std::ranges::any_of(job->stages, &StageInfo::is_barrier))
      run_.set_attribute("barrier", "true");
  }
  if (const auto* stage = std::get_if<StageCompleted>(&event)) {
    operators_.add(*stage);
    if (with_details_) groups_.facts.add(*stage);
  }
  if (const auto* progress = std::get_if<StreamProgress>(&event)) streams_.add(*progress);
  if (const auto* peaks = std::get_if<StageExecutorMetrics>(&event)) {
    if (TaskExecutor* executor = find_in(task_executors_, peaks->executor))
      executor->peak_heap_bytes = std::max(executor->peak_heap_bytes, peaks->peak_heap_bytes);
  }
  if (const auto* driver = std::get_if<DriverAccumUpdates>(&event)) operators_.add(*driver);
  if (const auto* end = std::get_if<SqlExecutionEnd>(&event)) operators_.add(*end);
}

double Model::cores_per_task(Id profile) const {
  const auto known = app_.profiles.find(profile);
  const double own = known == app_.profiles.end() ? 0 : amount_of(known->second.of_task, "cpus");
  if (own >= 1) return own;
  const std::int64_t cpus = whole_number(app_.property("spark.task.cpus")).value_or(1);
  return static_cast<double>(std::max<std::int64_t>(cpus, 1));
}

// An executor runs as many tasks at once as its scarcest resource allows: cores, or GPUs.
Figure Model::slots_of(const Executor& executor) const {
  if (executor.cores.value_or(-1) < 0) return std::nullopt;
  const ResourceProfileAdded* profile = find_in(app_.profiles, executor.profile);
  const bool has_profile = profile && !profile->of_task.empty();
  // The devices that the executor lists take precedence over the amounts that were requested.
  Amounts held = executor.devices;
  const Amounts asked =
      has_profile ? profile->of_executor : amounts_in_properties(app_, "executor");
  held.insert(asked.begin(), asked.end());
  const double by_others = max_tasks_by_resources(
      held, has_profile ? profile->of_task : amounts_in_properties(app_, "task"));
  const double by_cores = static_cast<double>(*executor.cores) / cores_per_task(executor.profile);
  return static_cast<Id>(std::min(by_cores, by_others));
}

// In local mode the heap is the driver's, and holds no capacity that others could use.
Figure Model::heap_bytes_of(const Executor& executor) const {
  constexpr std::int64_t bytes_per_mib = 1 << 20;
  if (app_.is_local()) return std::nullopt;
  const ResourceProfileAdded* profile = find_in(app_.profiles, executor.profile);
  const double asked = profile ? amount_of(profile->of_executor, "memory") : 0;
  if (asked >= 1 && asked <= INT32_MAX) return static_cast<std::int64_t>(asked) * bytes_per_mib;
  return bytes_in(app_.property("spark.executor.memory"), bytes_per_mib);
}

void Model::describe_terms() {
  const bool slots_are_cores = std::ranges::all_of(
      app_.executors, [&](const auto& each) { return slots_of(each.second) == each.second.cores; });
  run_.set_attribute("group_noun", "stage");
  run_.set_attribute("slot_noun", slots_are_cores ? "core" : "task slot");
  run_.set_attribute("partition_noun", "partition");
  run_.set_attribute("coordinator_noun", "driver");
  run_.set_attribute(
      "blind_spots",
      "what your own code does within a task or on the driver, or how fast the storage was");
}

const Model::CachedStage& Model::cached_stage(StageAttemptId stage) {
  if (const auto known = stages_.find(stage); known != stages_.end()) return known->second;
  const auto own = app_.stages.find(stage);
  const Id profile = own == app_.stages.end() ? 0 : own->second.info.profile;
  stages_with_tasks_.insert(stage);
  return stages_[stage] = {groups_.name_of(stage), cores_per_task(profile),
                           &groups_.facts[stage.stage].totals};
}

sdk::Name Model::locality_named(const std::string& text) {
  const auto [known, added] = localities_.try_emplace(text);
  if (added) known->second = name_or_none(run_, text);
  return known->second;
}

// A stack trace takes kilobytes, and a job can fail a million times. So only the first task that
// fails for each reason keeps its trace, and only for a limited number of reasons.
sdk::Name Model::full_error_of(const TaskEnd& task) {
  constexpr std::size_t most_reasons = 200;
  if (!with_details_ || reasons_with_full_error_.size() == most_reasons) return 0;
  const auto [reason, is_new] = reasons_with_full_error_.insert(summary(task.reason));
  const std::string error = is_new ? full_text(task.reason) : *reason;
  return error == *reason ? 0 : run_.name(error);
}

void Model::add_task(const TaskEnd& task) {
  const TaskInfo& info = task.info;
  // Pass on even a negative duration, because the host checks for impossible times.
  const Figure duration_ms =
      info.launch_ms && info.finish_ms ? Figure(*info.finish_ms - *info.launch_ms) : std::nullopt;
  const sdk::Status status = status_of(task.reason);
  const CachedStage& stage = cached_stage(info.stage);
  if (status == sdk::Status::ok) stage.totals->add(task.metrics);
  TaskExecutor& executor =
      add_event(info,
                {.kind = task_,
                 .duration_ns = to_ns(duration_ms),
                 .status = status,
                 .reason = status == sdk::Status::ok ? 0 : run_.name(summary(task.reason)),
                 .repeat = task.is_resubmission(),
                 .measures = measures_.of(info, task.metrics, stage.cores_per_task)},
                status == sdk::Status::failed ? full_error_of(task) : 0);
  executor.peak_heap_bytes = std::max(executor.peak_heap_bytes, task.executor_peak_heap_bytes);
}

Model::TaskExecutor& Model::add_event(const TaskInfo& task, sdk::Event event,
                                      sdk::Name full_error) {
  const auto [executor, added] = task_executors_.try_emplace(task.executor);
  if (added) executor->second = {run_.name("executor " + task.executor), task.host};
  // Use the same task name as the driver's log.
  std::array<char, 128> name;
  const char* end = fmt::format_to(name.data(), FMT_COMPILE("task {}.{} in stage {}.{}"),
                                   task.index, task.attempt, task.stage.stage, task.stage.attempt);
  const std::array<sdk::Attribute, 3> attributes{{{speculative_, task.speculative ? true_ : false_},
                                                  {locality_, locality_named(task.locality)},
                                                  {full_error_, full_error}}};
  event.name = {name.data(), end};
  event.group = cached_stage(task.stage).group;
  event.resource = executor->second.name;
  event.start_ns = to_ns(task.launch_ms);
  event.attributes = std::span<const sdk::Attribute>(attributes).first(full_error == 0 ? 2 : 3);
  run_.add(event);
  return executor->second;
}

void Model::describe_executors() {
  const sdk::Name kind = run_.name("executor");
  // An executor whose ExecutorAdded event is missing is known only through its tasks.
  for (const auto& [id, executor] : task_executors_) {
    run_.describe_resource(
        {.name = executor.name, .kind = kind, .parent = name_or_none(run_, executor.host)});
  }
  for (const auto& [id, executor] : app_.executors) {
    if (!executor.added_ms) continue;
    const TaskExecutor* used = find_in(task_executors_, id);
    const Figure peak_bytes =
        used && used->peak_heap_bytes > 0 ? Figure(used->peak_heap_bytes) : std::nullopt;
    if (peak_bytes) run_.set_attribute("has_heap_peaks", "1");
    run_.describe_resource(
        {.name = run_.name("executor " + id),
         .kind = kind,
         .parent = name_or_none(run_, executor.host.value_or("")),
         .slots = slots_of(executor),
         .start_ns = to_ns(executor.added_ms),
         .end_ns = to_ns(executor.removal ? executor.removal->time_ms : app_.end_ms()),
         .measures = measures_.of_executor(
             executor.cores, peak_bytes ? heap_bytes_of(executor) : std::nullopt, peak_bytes)});
    if (!executor.removal) continue;
    run_.add({.kind = run_.name("marker"),
              .name = "executor removed",
              .resource = run_.name("executor " + id),
              .start_ns = to_ns(executor.removal->time_ms),
              .status = sdk::Status::killed,
              .reason = name_or_none(run_, executor.removal->reason.value_or(""))});
  }
}

std::set<StageAttemptId> Model::stages_without_totals() const {
  std::set<StageAttemptId> found;
  for (const auto& [id, job] : app_.jobs) {
    if (!app_.query_of(job)) continue;
    for (const Id stage : job.stages) {
      for (const auto& [attempt, own] : attempts_of(app_.stages, stage)) {
        if (!own.completed && stages_with_tasks_.contains(attempt)) found.insert(attempt);
      }
    }
  }
  return found;
}

void Model::finish() {
  for (const auto& [id, task] : app_.running_tasks) {
    add_event(task, {.kind = run_.name("running_task"),
                     .duration_ns = to_ns(elapsed(task.launch_ms, groups_.end_ms_of(task.stage))),
                     .status = sdk::Status::unfinished,
                     .measures = measures_.of(task, {}, std::nullopt)});
  }
  operators_.finish();
  groups_.describe();
  describe_executors();
  describe_terms();
  if (!with_details_) return;
  describe_tuning_facts(app_, groups_.facts, run_);
  const std::vector<Batches> streams = streams_.finish(app_);
  if (!streams.empty()) run_.set_attribute("streaming", "true");
  describe_phases(app_, groups_.facts, streams, judge_streams(app_, streams, run_), run_);
}

}  // namespace spark

#include "model/model.hpp"

#include <algorithm>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "application/end_reason.hpp"
#include "text.hpp"

namespace spark {
namespace {

sdk::Status status_of(const EndReason& reason) {
  if (reason.kind == "Success") return sdk::Status::ok;
  return reason.kind == "TaskKilled" ? sdk::Status::killed : sdk::Status::failed;
}

}  // namespace

Model::Model(const Application& app, sdk::Run& run, bool with_details)
    : app_(app),
      run_(run),
      groups_(app, run),
      operators_(app, groups_, run, with_details),
      measures_(run),
      task_(run.name("task")),
      speculative_(run.name("speculative")),
      locality_(run.name("locality")),
      true_(run.name("true")),
      false_(run.name("false")) {}

void Model::add(const Event& event) {
  if (const auto* task = std::get_if<TaskEnd>(&event)) return add_task(*task);
  if (!std::holds_alternative<TaskStart>(event)) stages_.clear();
  if (const auto* job = std::get_if<JobStart>(&event)) {
    groups_.add(*job);
    operators_.add(*job);
  }
  if (const auto* stage = std::get_if<StageCompleted>(&event)) operators_.add(*stage);
  if (const auto* driver = std::get_if<DriverAccumUpdates>(&event)) operators_.add(*driver);
  if (const auto* end = std::get_if<SqlExecutionEnd>(&event)) operators_.add(*end);
}

double Model::cores_per_task(Id profile) const {
  const auto known = app_.profiles.find(profile);
  if (known != app_.profiles.end() && known->second.task_cpus >= 1) return known->second.task_cpus;
  const std::int64_t cpus = whole_number(app_.property("spark.task.cpus")).value_or(1);
  return static_cast<double>(std::max<std::int64_t>(cpus, 1));
}

const Model::StageFacts& Model::facts_of(StageAttemptId stage) {
  if (const auto known = stages_.find(stage); known != stages_.end()) return known->second;
  const auto own = app_.stages.find(stage);
  const Id profile = own == app_.stages.end() ? 0 : own->second.info.profile;
  stages_with_tasks_.insert(stage);
  return stages_[stage] = {groups_.name_of(stage), cores_per_task(profile)};
}

sdk::Name Model::locality_named(const std::string& text) {
  const auto [known, added] = localities_.try_emplace(text);
  if (added) known->second = name_or_none(run_, text);
  return known->second;
}

void Model::add_task(const TaskEnd& task) {
  const TaskInfo& info = task.info;
  const Figure duration_ms = elapsed(info.launch_ms, info.finish_ms);
  const sdk::Status status = status_of(task.reason);
  add_event(info,
            {.kind = task_,
             .duration_ns = to_ns(duration_ms && *duration_ms < 0 ? 0 : duration_ms),
             .status = status,
             .reason = status == sdk::Status::ok ? 0 : run_.name(summary(task.reason)),
             .repeat = task.is_resubmission(),
             .measures = measures_.of(info, task.metrics, facts_of(info.stage).cores_per_task)});
}

void Model::add_event(const TaskInfo& task, sdk::Event event) {
  const auto [workplace, added] = workplaces_.try_emplace(task.executor);
  if (added) workplace->second = {run_.name("executor " + task.executor), task.host};
  // As the driver's own log names it.
  std::array<char, 128> name;
  const char* end = fmt::format_to(name.data(), FMT_COMPILE("task {}.{} in stage {}.{}"),
                                   task.index, task.attempt, task.stage.stage, task.stage.attempt);
  const std::array<sdk::Attribute, 2> attributes{{{speculative_, task.speculative ? true_ : false_},
                                                  {locality_, locality_named(task.locality)}}};
  event.name = {name.data(), end};
  event.group = facts_of(task.stage).group;
  event.resource = workplace->second.name;
  event.start_ns = to_ns(task.launch_ms);
  event.attributes = std::span<const sdk::Attribute>(attributes);
  run_.add(event);
}

void Model::describe_executors() {
  const sdk::Name kind = run_.name("executor");
  // Of one whose addition is not in the log, only its tasks tell.
  for (const auto& [id, workplace] : workplaces_) {
    run_.describe_resource(
        {.name = workplace.name, .kind = kind, .parent = name_or_none(run_, workplace.host)});
  }
  for (const auto& [id, executor] : app_.executors) {
    if (!executor.added_ms) continue;
    Figure slots;
    if (executor.cores >= 0) {
      slots =
          static_cast<Id>(static_cast<double>(*executor.cores) / cores_per_task(executor.profile));
    }
    run_.describe_resource(
        {.name = run_.name("executor " + id),
         .kind = kind,
         .parent = name_or_none(run_, executor.host.value_or("")),
         .slots = slots,
         .start_ns = to_ns(executor.added_ms),
         .end_ns = to_ns(executor.removal ? executor.removal->time_ms : app_.end_ms())});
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
    if (!job.execution || !app_.executions.contains(*job.execution)) continue;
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
                     .status = sdk::Status::unfinished,
                     .measures = measures_.of(task, {}, std::nullopt)});
  }
  operators_.finish();
  groups_.describe();
  describe_executors();
}

}  // namespace spark

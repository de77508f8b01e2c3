#include "spark/model/groups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "spark/model/outcome.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

std::string job_name(Id id) { return fmt::format("job {}", id); }

sdk::Status status_of(bool ended, bool failed) {
  if (failed) return sdk::Status::failed;
  return ended ? sdk::Status::ok : sdk::Status::unfinished;
}

}  // namespace

std::string query_name(Id id) { return fmt::format("query {}", id); }

void Groups::add(const JobStart& job) {
  for (const StageInfo& info : job.stages) listed_[info.id.stage].info = info;
  for (const Id stage : job.stage_ids) listed_[stage].jobs.push_back(job.id);
}

sdk::Name Groups::name_of(StageAttemptId id) {
  sdk::Name& name = names_[id];
  if (name == 0) name = run_.name(fmt::format("stage {}.{}", id.stage, id.attempt));
  return name;
}

const StageInfo* Groups::info_of(StageAttemptId id) const {
  if (const auto own = app_.stages.find(id); own != app_.stages.end()) return &own->second.info;
  const auto listed = listed_.find(id.stage);
  return listed == listed_.end() ? nullptr : &listed->second.info;
}

// Several jobs can list a stage. Spark runs it for the first job that is still active.
std::optional<Id> Groups::job_of(const StageInfo& stage) const {
  const auto listed = listed_.find(stage.id.stage);
  if (listed == listed_.end() || listed->second.jobs.empty()) return std::nullopt;
  const std::vector<Id>& jobs = listed->second.jobs;
  const auto active = std::ranges::find_if(jobs, [&](Id job) {
    const Figure end_ms = app_.jobs.at(job).end_ms();
    return !end_ms || end_ms >= stage.submitted_ms;
  });
  return active == jobs.end() ? jobs.front() : *active;
}

// A job that reuses a shuffle lists its stage under a new id and skips it. Adaptive execution does
// this for every shuffle. The stage that really ran is the latest earlier one with the same RDD.
std::optional<Id> Groups::stage_that_ran_for(Id stage) const {
  if (!attempts_of(names_, stage).empty()) return stage;
  const StageInfo* skipped = info_of({stage, 0});
  const auto* same = skipped && skipped->rdd ? find_in(stages_by_rdd_, *skipped->rdd) : nullptr;
  if (!same) return std::nullopt;
  const auto later = std::ranges::upper_bound(*same, stage);
  return later == same->begin() ? std::nullopt : std::optional(*std::prev(later));
}

// A retry computes only the lost partitions, so all earlier attempts of a parent feed a stage.
std::vector<sdk::Name> Groups::inputs_of(const StageInfo& stage) const {
  std::vector<sdk::Name> inputs;
  for (const Id listed_parent : stage.parents) {
    const auto parent = stage_that_ran_for(listed_parent);
    if (!parent) continue;
    for (const auto& [id, name] : attempts_of(names_, *parent)) {
      const StageInfo* info = info_of(id);
      const bool later = info && stage.submitted_ms && info->submitted_ms > stage.submitted_ms;
      if (!later) inputs.push_back(name);
    }
  }
  return inputs;
}

// The name of an SQL stage is a line in Spark's source, which says nothing about the query. So its
// key uses the query's description.
std::string Groups::key_of(const StageInfo& stage, KeyBuilder& keys) const {
  const auto job = job_of(stage);
  const Execution* query = job ? app_.query_of(app_.jobs.at(*job)) : nullptr;
  const std::string label = query && !query->label.empty() ? query->label : label_of(stage.name);
  return keys.next(label.empty() ? "stage" : label, stage.operators, query ? query->plan_hash : 0,
                   labels.scans_of(stage.id.stage));
}

void Groups::describe_stage(StageAttemptId id, sdk::Name name, const std::string& key) {
  StageInfo info = info_of(id) ? *info_of(id) : StageInfo{};
  info.id = id;
  const Stage* own = find_in(app_.stages, id);
  const auto job_id = job_of(info);
  const Job no_job{};
  const Job& job = job_id ? app_.jobs.at(*job_id) : no_job;
  const char* reads = info.parents.empty() ? "input" : "shuffle";
  const bool lists_files = job.label.starts_with("Listing leaf files");
  const bool is_sql = job.execution.has_value();
  std::vector<sdk::Attribute> attributes{
      {run_.name("api"), run_.name(is_sql ? "sql" : "rdd")},
      {run_.name("reads"), run_.name(lists_files ? "listing" : reads)},
      {run_.name("call_site"), name_or_none(run_, label_of(info.name))}};
  const auto add = [&](std::string_view attribute, std::string_view value) {
    attributes.push_back({run_.name(attribute), run_.name(value)});
  };
  for (const auto& [setting, value] : job.tuning) add(setting, value);
  if (contains(job.label, "runId = ")) add("streaming", "true");
  if (info.failure) add("failure", label_of(*info.failure));
  run_.describe_group(
      {.name = name,
       .kind = run_.name("stage"),
       .label = name_or_none(run_, lists_files ? "list files" : labels.of(info, is_sql)),
       .key = run_.name(id.attempt == 0 ? key : fmt::format("retry {} of {}", id.attempt, key)),
       .parent = job_id ? run_.name(job_name(*job_id)) : 0,
       .status = status_of(own && own->completed, info.failure.has_value()),
       .submitted_ns = to_ns(info.submitted_ms),
       .inputs = inputs_of(info),
       .attributes = attributes});
}

Figure Groups::end_ms_of(StageAttemptId id) const {
  const StageInfo* info = info_of(id);
  if (info && info->completed_ms) return info->completed_ms;
  const auto job = info ? job_of(*info) : std::nullopt;
  return job ? app_.jobs.at(*job).end_ms() : std::nullopt;
}

void Groups::describe_jobs() {
  KeyBuilder keys;
  for (const auto& [id, job] : app_.jobs) {
    run_.describe_group({.name = run_.name(job_name(id)),
                         .kind = run_.name("job"),
                         .label = name_or_none(run_, job.label),
                         .key = run_.name(keys.next(job.label.empty() ? "job" : job.label)),
                         .parent = job.execution ? run_.name(query_name(*job.execution)) : 0,
                         .status = was_stopped(app_, job)
                                       ? sdk::Status::killed
                                       : status_of(job.end.has_value(), job.end && job.end->failed),
                         .submitted_ns = to_ns(job.start_ms)});
  }
}

void Groups::describe_queries() {
  const sdk::Name kind = run_.name("query");
  // A query whose start is missing from the log is known only through its jobs.
  for (const auto& [id, job] : app_.jobs) {
    if (!job.execution || app_.executions.contains(*job.execution)) continue;
    run_.describe_group({.name = run_.name(query_name(*job.execution)), .kind = kind});
  }
  KeyBuilder keys;
  for (const auto& [id, query] : app_.executions) {
    const bool nested = query.root && *query.root != id;
    run_.describe_group({.name = run_.name(query_name(id)),
                         .kind = kind,
                         .label = name_or_none(run_, query.label),
                         .key = run_.name(keys.next(query.label.empty() ? "query" : query.label, {},
                                                    query.plan_hash)),
                         .parent = nested ? run_.name(query_name(*query.root)) : 0,
                         .status = status_of(query.end_ms.has_value(), query.error.has_value()),
                         .submitted_ns = to_ns(query.start_ms)});
  }
}

void Groups::describe() {
  for (const auto& [id, stage] : app_.stages) name_of(id);
  for (const auto& [id, name] : names_) {
    const StageInfo* info = info_of(id);
    if (info && info->rdd) stages_by_rdd_[*info->rdd].push_back(id.stage);
  }
  KeyBuilder keys;
  std::map<Id, std::string> key_of_stage;  // the attempts of a stage share a key
  for (const auto& [id, name] : names_) {
    const StageInfo* info = info_of(id);
    std::string& key = key_of_stage[id.stage];
    if (key.empty()) key = info ? key_of(*info, keys) : keys.next("stage");
    describe_stage(id, name, key);
  }
  describe_jobs();
  describe_queries();
}

}  // namespace spark

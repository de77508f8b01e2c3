#include "spark/model/groups.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/model/outcome.hpp"
#include "spark/model/task_limits.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

std::string job_name(Id id) { return fmt::format("job {}", id); }

sdk::Status status_of(bool ended, bool failed) {
  if (failed) return sdk::Status::failed;
  return ended ? sdk::Status::ok : sdk::Status::unfinished;
}

// spark.read starts a job outside any query only to list files or to learn their schema. One task
// that reads no data has only looked at one Parquet or ORC footer, which costs little.
bool infers_schema(const StageInfo& stage, const StageFacts& facts, const Job& job) {
  if (!facts.opens_table || job.execution || job.lists_files() || !stage.parents.empty())
    return false;
  return facts.totals.input_bytes > 0 ? facts.computes_all_partitions : stage.task_count > 1;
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

// A retry computes only the lost partitions, so the earlier attempts of a parent feed a stage too.
std::vector<sdk::Name> Groups::inputs_of(const StageInfo& stage) const {
  // Spark gives up after four by default. Older attempts had ended before these began, so no
  // schedule depends on them, and listing all would cost the square of their number.
  constexpr std::ptrdiff_t most_attempts = 16;
  std::vector<sdk::Name> inputs;
  for (const Id listed_parent : stage.parents) {
    const auto parent = stage_that_ran_for(listed_parent);
    if (!parent) continue;
    const std::vector<Submission>& all = submissions_.at(*parent);
    const auto later = std::ranges::upper_bound(all, Figure(stage.submitted_ms.value_or(INT64_MAX)),
                                                std::less(), &Submission::time_ms);
    for (auto each = later - std::min(later - all.begin(), most_attempts); each != later; ++each)
      inputs.push_back(each->attempt);
  }
  return inputs;
}

void Groups::list_submissions() {
  for (const auto& [id, name] : names_) {
    const StageInfo* info = info_of(id);
    submissions_[id.stage].push_back({info ? info->submitted_ms : std::nullopt, name});
  }
  for (auto& [stage, all] : submissions_) std::ranges::stable_sort(all, {}, &Submission::time_ms);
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

Properties Groups::attributes_of(const StageInfo& stage, const Job& job) const {
  const StageFacts& own = facts.of(stage.id.stage);
  const std::string* session_partitions = find_in(job.tuning, "spark.sql.shuffle.partitions");
  const Figure partitions = whole_number(
      session_partitions ? *session_partitions : app_.property("spark.sql.shuffle.partitions"));
  LimitedStage limited{stage, own, {}, job.execution.has_value(), partitions.value_or(200)};
  for (const Id parent : stage.parents)
    limited.parents.push_back(&facts.of(stage_that_ran_for(parent).value_or(parent)));
  const TaskLimit limit = task_limit_of(limited);
  const auto flag = [](bool is_set) { return is_set ? "true" : ""; };
  const bool is_stateful = own.has_operator("State") || own.has_operator("Streaming") ||
                           stage.operators.contains("StateStoreSave");
  Properties attributes{{"api", job.execution ? "sql" : "rdd"},
                        {"reads", job.lists_files()       ? "listing"
                                  : stage.parents.empty() ? "input"
                                                          : "shuffle"},
                        {"source", std::string(own.source)},
                        {"format", own.format},
                        {"call_site", label_of(stage.name)},
                        {"operators", fmt::format("{}", fmt::join(own.operators, ", "))},
                        {"streaming", flag(job.batch || contains(job.label, "runId = "))},
                        {"stateful", flag(is_stateful)},
                        {"join_feeds_same_key", flag(own.join_feeds_same_key)},
                        {"purpose", infers_schema(stage, own, job) ? "schema_inference" : ""},
                        {"task_limit", std::string(limit.name)},
                        {"task_limit_reason", limit.reason},
                        {"failure", label_of(stage.failure.value_or(""))}};
  attributes.insert(job.tuning.begin(), job.tuning.end());
  // A retry computes its partitions again because they were lost, and not for lack of a cache.
  if (const SharedData* shared =
          stage.id.attempt == 0 ? find_in(shared_data_, stage.id.stage) : nullptr) {
    attributes.insert({{"computes", shared->key}, {"computes_label", shared->label}});
  }
  return attributes;
}

void Groups::find_shared_data() {
  std::map<Id, StageOrigin> origins;
  for (const auto& [id, stage] : app_.stages) {
    const auto job_id = job_of(stage.info);
    if (!job_id) continue;
    const Job& job = app_.jobs.at(*job_id);
    origins[id.stage] = {job.execution, job.batch.number ? job.batch.number : job.batch.due_ms};
  }
  shared_data_ = find_recomputed_data(facts, origins);
}

void Groups::describe_stage(StageAttemptId id, sdk::Name name, const std::string& key) {
  StageInfo info = info_of(id) ? *info_of(id) : StageInfo{};
  info.id = id;
  const Stage* own = find_in(app_.stages, id);
  const auto job_id = job_of(info);
  const Job no_job{};
  const Job& job = job_id ? app_.jobs.at(*job_id) : no_job;
  std::vector<sdk::Attribute> attributes;
  for (const auto& [attribute, value] : attributes_of(info, job)) {
    if (!value.empty()) attributes.push_back({run_.name(attribute), run_.name(value)});
  }
  if (job_id && !job.end && !(own && own->completed) && run_.is_watched())
    attributes.push_back({run_.name("expected_tasks"), run_.name(std::to_string(info.task_count))});
  run_.describe_group(
      {.name = name,
       .kind = run_.name("stage"),
       .label = name_or_none(
           run_, job.lists_files() ? "list files" : labels.of(info, job.execution.has_value())),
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
                         .submitted_ns = to_ns(job.start_ms),
                         .ended_ns = to_ns(job.end_ms())});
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
                         .submitted_ns = to_ns(query.start_ms),
                         .ended_ns = to_ns(query.end_ms)});
  }
}

// Spark flushes its log when a job starts but not when a stage does, so the job's list of stages is
// often all that shows what is running. A stage whose output already exists will be skipped.
void Groups::name_coming_stages() {
  for (const auto& [id, job] : app_.jobs) {
    if (job.end || job.stages.empty()) continue;
    const Id last = std::ranges::max(job.stages);
    for (const Id stage : job.stages) {
      const bool will_run = stage == last || !stage_that_ran_for(stage);
      if (will_run && attempts_of(names_, stage).empty()) name_of({stage, 0});
    }
  }
}

void Groups::describe() {
  for (const auto& [id, stage] : app_.stages) name_of(id);
  for (const auto& [id, name] : names_) {
    const StageInfo* info = info_of(id);
    if (info && info->rdd) stages_by_rdd_[*info->rdd].push_back(id.stage);
  }
  if (run_.is_watched()) name_coming_stages();
  list_submissions();
  find_shared_data();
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

#include "spark/model/run_info.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <analyzer/json.hpp>
#include <fmt/format.h>

#include "spark/model/outcome.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// Spark and the cluster generate these properties for each run, so they are not user settings.
bool is_generated_per_run(std::string_view property) {
  constexpr std::array prefixes{"spark.app.id",
                                "spark.app.attempt.id",
                                "spark.app.startTime",
                                "spark.app.submitTime",
                                "spark.app.initial.",
                                "spark.driver.host",
                                "spark.driver.port",
                                "spark.driver.appUIAddress",
                                "spark.fileserver.uri",
                                "spark.externalBlockStore.folderName",
                                "spark.tachyonStore.folderName",
                                "spark.repl.class.",
                                "spark.ui.proxyBase",
                                "spark.org.apache.hadoop.yarn.",
                                "spark.yarn.app.",
                                "spark.kubernetes.driver.pod.name",
                                "spark.kubernetes.executor.podNamePrefix"};
  return starts_with_any(property, prefixes);
}

// Parses [{"key": "JobId", "value": "11"}, ...]. Spark may have redacted the whole list.
Properties tags_in(std::string_view list) {
  namespace json = analyzer::json;
  Properties tags;
  std::string key, value;
  json::Node root;
  json::Node& tag = root.elements();
  tag["key"].on_value([&](const json::Value& given) { key = given.text; });
  tag["value"].on_value([&](const json::Value& given) { value = given.text; });
  tag.on_end([&] { tags[std::exchange(key, {})] = std::exchange(value, {}); });
  json::Reader(root).read_text(list);
  return tags;
}

struct DatabricksJob {
  std::string name;  // for display; empty if the tags have no name
  std::string id;    // the same in each run of a scheduled job; empty on an interactive cluster
};

// Every application on Databricks is called "Databricks Shell", so use its cluster's tags instead.
DatabricksJob databricks_job_of(const Application& app) {
  Properties tags = tags_in(app.property("spark.databricks.clusterUsageTags.clusterAllTags"));
  std::string cluster(app.property("spark.databricks.clusterUsageTags.clusterName"));
  if (cluster.empty()) cluster = tags["ClusterName"];

  // A job's cluster is named job-ID-run-NUMBER, followed by the cluster's key if there are several.
  const std::vector<std::string_view> parts = sdk::split(cluster, '-');
  const bool is_job_cluster = parts.size() >= 4 && parts[0] == "job" && parts[2] == "run";
  std::string id = tags["JobId"];
  if (id.empty() && is_job_cluster) id = parts[1];
  if (id.empty()) return {.name = cluster};

  id.insert(0, "job ");
  for (std::size_t i = 4; is_job_cluster && i < parts.size(); ++i)
    id.append(i == 4 ? " " : "-").append(parts[i]);
  return {tags["RunName"].empty() ? id : tags["RunName"], id};
}

using Signs = std::vector<std::string>;

// A late task of one attempt can finish a partition for the next, so all attempts count together.
void check_stages(const Application& app, Signs& signs) {
  // A job that fails or is cancelled leaves some tasks of its stages unfinished.
  std::set<Id> abandoned;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && job.end->failed) abandoned.insert(job.stages.begin(), job.stages.end());
  }
  for (const auto& [id, stage] : app.stages) {
    if (!stage.completed || stage.info.failure || !stage.info.submitted_ms) continue;
    if (abandoned.contains(id.stage)) continue;
    const auto found = app.succeeded_tasks.find(id.stage);
    const std::int64_t succeeded = found == app.succeeded_tasks.end() ? 0 : found->second;
    if (succeeded >= stage.info.task_count) continue;
    signs.push_back(fmt::format("stage {}.{} ran {} task{}, and the log has the ends of {}",
                                id.stage, id.attempt, stage.info.task_count,
                                stage.info.task_count == 1 ? "" : "s", succeeded));
  }
}

void check_job(const Application& app, Id id, const Job& job, Id last_succeeded, Signs& signs) {
  if (!job.started) signs.push_back(fmt::format("job {} has an end and no start", id));
  if (job.stages.empty()) return;

  // A job ends with its last stage, or immediately if that stage's output already exists.
  constexpr std::int64_t min_work_ms = 1000;
  const Id last = std::ranges::max(job.stages);
  const auto attempts = attempts_of(app.stages, last);
  const Stage* stage = attempts.empty() ? nullptr : &std::prev(attempts.end())->second;
  if (job.end) {
    const bool has_vanished =
        !app.succeeded_tasks.contains(last) && job.duration_ms() >= min_work_ms;
    if (!job.end->failed && (stage ? !stage->completed : has_vanished)) {
      signs.push_back(fmt::format("job {} succeeded, and its stage {} has no end", id, last));
    }
    return;
  }
  // A truncated log may stop between the stage's end and the job's, so look for a later event.
  const Execution* query = app.query_of(job);
  const bool log_continues = app.end || (query && query->end_ms);
  if (log_continues && stage && stage->completed && !stage->info.failure) {
    signs.push_back(fmt::format("job {} has no end, though its last stage has", id));
  } else if (app.end && id < last_succeeded) {
    signs.push_back(fmt::format("job {} has no end, though a later job has", id));
  }
}

// Returns one sentence for each sign of a lost event. Spark silently drops events when its listener
// queue is full, but the remaining events imply which others should exist.
Signs signs_of_lost_events(const Application& app) {
  Signs signs;
  check_stages(app, signs);
  Id last_succeeded = -1;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && !job.end->failed) last_succeeded = id;
  }
  for (const auto& [id, job] : app.jobs) check_job(app, id, job, last_succeeded, signs);
  for (const auto& [id, query] : app.unstarted_queries) {
    signs.push_back(fmt::format("query {} has an end and no start", id));
  }
  // A log with no TaskStart at all was filtered on purpose, and no measurement is missing from it.
  if (app.has_task_starts && app.ends_without_start > 0) {
    signs.push_back(
        fmt::format("{} of its tasks have an end and no start", app.ends_without_start));
  }
  return signs;
}

void warn_if_incomplete(const Application& app, const sdk::Entry& input, sdk::Run& run) {
  const auto warn = [&](std::string_view cause, std::string_view detail = {}) {
    run.warn({.file = input, .cause = cause, .detail = detail, .incomplete = true});
  };
  // A driver logs its environment and its first block manager before the application's start.
  const bool is_starting = input.is_watched() && app.jobs.empty() && !app.end;
  if (!app.start.time_ms && !is_starting)
    warn("the log's start is missing, as it has no ApplicationStart");
  for (const std::string& sign : signs_of_lost_events(app)) {
    warn("the log is incomplete, as events were lost", sign);
  }
  if (app.tasks_without_times > 0) {
    warn("some tasks lack a time",
         fmt::format("{} of them ended without a launch or finish time", app.tasks_without_times));
  }
  if (has_ended(app) || input.is_watched()) return;
  const std::size_t running = app.running_tasks.size();
  warn(
      app.is_databricks() ? "the log is incomplete, as a job has no end"
                          : "the log is incomplete, as it has no ApplicationEnd",
      running == 0 ? "" : fmt::format("{} task{} had not ended", running, running == 1 ? "" : "s"));
}

}  // namespace

void describe_settings(const EnvironmentUpdate& environment, sdk::Run& run) {
  for (const auto& [name, value] : environment.spark_properties) {
    is_generated_per_run(name) ? run.set_attribute(name, value) : run.set_setting(name, value);
  }
}

void describe_run(const Application& app, const sdk::Entry& input, sdk::Run& run) {
  const RunOutcome result = outcome_of(app);
  const DatabricksJob job = app.start.name.value_or("Databricks Shell") == "Databricks Shell"
                                ? databricks_job_of(app)
                                : DatabricksJob();
  const std::string name = job.name.empty() ? app.start.name.value_or("") : job.name;
  run.describe({.input = input,
                .name = name,
                .clock = sdk::Clock::epoch,
                .outcome = result.outcome,
                .cause = result.cause,
                .start_ns = to_ns(app.start.time_ms),
                .end_ns = to_ns(app.end_ms())});
  const auto set_attribute = [&](std::string_view key, const Text& value) {
    if (value) run.set_attribute(key, *value);
  };
  if (!result.full_error.empty()) run.set_attribute("full_error", result.full_error);
  set_attribute("app_id", app.start.id);
  set_attribute("attempt_id", app.start.attempt_id);
  if (app.start.id) {
    run.set_attribute("run_id",
                      *app.start.id + (app.start.attempt_id ? "/" + *app.start.attempt_id : ""));
  }
  if (!job.id.empty()) run.set_attribute("job_key", job.id);
  set_attribute("user", app.start.user);
  set_attribute("spark_version", app.spark_version());
  Properties session_settings;
  for (const auto& [id, each] : app.jobs) {
    for (const auto& [setting, value] : each.tuning) session_settings[setting] = value;
  }
  for (const auto& [setting, value] : session_settings)
    run.set_setting(setting + " (session)", value);
  // A task's CPU time leaves out its Python workers.
  run.set_attribute("cpu_time_is_partial", "true");
  if (app.is_interactive()) run.set_attribute("interactive", "true");
  if (app.is_databricks()) run.set_attribute("platform", "databricks");

  warn_if_incomplete(app, input, run);
}

void describe_state(const Application& app, const Log& log, sdk::Run& run) {
  // A Databricks cluster outlives its jobs, and usually logs no end.
  const auto before_end = app.is_databricks() ? sdk::RunState::unknown : sdk::RunState::running;
  const std::optional<bool> is_open = is_in_progress(log);
  run.set_state(app.end || is_open == false ? sdk::RunState::ended : before_end);
  run.set_attribute("watch_caveat",
                    "Spark writes its log in batches, so more tasks may have started or ended.");
  // More events can follow the end, and the file's name is about to change.
  if (app.end && is_open == true)
    run.warn({.file = log.input, .cause = "Spark has not closed the log", .incomplete = true});
}

}  // namespace spark

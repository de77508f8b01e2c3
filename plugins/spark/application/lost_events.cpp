#include "spark/application/lost_events.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace spark {
namespace {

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
  const auto query = job.execution ? app.executions.find(*job.execution) : app.executions.end();
  const bool log_continues = app.end || (query != app.executions.end() && query->second.end_ms);
  if (log_continues && stage && stage->completed && !stage->info.failure) {
    signs.push_back(fmt::format("job {} has no end, though its last stage has", id));
  } else if (app.end && id < last_succeeded) {
    signs.push_back(fmt::format("job {} has no end, though a later job has", id));
  }
}

void check_jobs(const Application& app, Signs& signs) {
  Id last_succeeded = -1;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && !job.end->failed) last_succeeded = id;
  }
  for (const auto& [id, job] : app.jobs) check_job(app, id, job, last_succeeded, signs);
}

}  // namespace

Signs signs_of_lost_events(const Application& app) {
  Signs signs;
  check_stages(app, signs);
  check_jobs(app, signs);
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

}  // namespace spark

#include "model/run_info.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "text.hpp"

namespace spark {
namespace {

struct Verdict {
  sdk::Outcome outcome = sdk::Outcome::unknown;
  std::string cause{};
};

bool was_cancelled(const JobEnd& job) {
  return job.failed && job.message &&
         job.message->starts_with(fmt::format("Job {} cancelled", job.id));
}

// Adaptive execution cancels the jobs that a query turns out not to need.
bool was_not_needed(const Application& app, const Job& job) {
  const auto query = job.execution ? app.executions.find(*job.execution) : app.executions.end();
  return query != app.executions.end() && query->second.failed == false && was_cancelled(*job.end);
}

// A program may go on after a failed job, so only those that ended after the last success count.
// One failure gets the other jobs cancelled, so it is the first that was not.
const JobEnd* fatal_job(const Application& app) {
  std::vector<const JobEnd*> ends;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && !was_not_needed(app, job)) ends.push_back(&*job.end);
  }
  std::ranges::stable_sort(ends, {}, &JobEnd::time_ms);
  auto failures = ends.end();
  while (failures != ends.begin() && failures[-1]->failed) --failures;
  if (failures == ends.end()) return nullptr;
  const auto own =
      std::find_if(failures, ends.end(), [](const JobEnd* job) { return !was_cancelled(*job); });
  return own == ends.end() ? *failures : *own;
}

// Spark puts the error behind a long preamble: "Job aborted due to stage failure: Task 5 in stage
// 3.0 failed 4 times, most recent failure: Lost task 5.3 in stage 3.0 (TID 9) (host executor 0): ".
std::string cause_of(const JobEnd& job) {
  const std::string message = job.message.value_or("failed");
  const auto task = text_after(message, "stage failure: ");
  const auto attempt = text_after(message, ", most recent failure: ");
  const auto error = attempt ? text_after(*attempt, "): ") : std::nullopt;
  if (!task || !error) return fmt::format("job {}: {}", job.id, label_of(message));
  return fmt::format("{} (job {}: {})", label_of(error->substr(0, error->find('\n'))), job.id,
                     label_of(task->substr(0, task->find(", most"))));
}

// Spark and the cluster set these anew for each run, so they are nobody's choice.
bool is_of_this_run(std::string_view property) {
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

// A log does not say whether the program got what it wanted. Spark 4 adds an exit code, but that is
// 0 after many a failure.
Verdict verdict_on(const Application& app) {
  if (!app.end) return {};
  if (const JobEnd* job = fatal_job(app)) {
    return {sdk::Outcome::failed, cause_of(*job)};
  }
  if (const std::int64_t code = app.end->exit_code.value_or(0); code != 0) {
    return {sdk::Outcome::failed, fmt::format("the driver ended with exit code {}", code)};
  }
  const bool last_job_is_open = !app.jobs.empty() && !app.jobs.rbegin()->second.end;
  return {last_job_is_open ? sdk::Outcome::unknown : sdk::Outcome::succeeded};
}

}  // namespace

void describe_run(const Application& app, const sdk::Entry& input, sdk::Run& run) {
  const Verdict verdict = verdict_on(app);
  run.describe({.input = input,
                .name = app.start.name.value_or(""),
                .clock = sdk::Clock::epoch,
                .outcome = verdict.outcome,
                .cause = verdict.cause,
                .start_ns = to_ns(app.start.time_ms),
                .end_ns = to_ns(app.end_ms())});
  const auto set_attribute = [&](std::string_view key, const Text& value) {
    if (value) run.set_attribute(key, *value);
  };
  set_attribute("app_id", app.start.id);
  set_attribute("attempt_id", app.start.attempt_id);
  set_attribute("user", app.start.user);
  set_attribute("spark_version", app.spark_version());
  for (const auto& [name, value] : app.spark_properties) {
    is_of_this_run(name) ? run.set_attribute(name, value) : run.set_setting(name, value);
  }
  Properties of_session;
  for (const auto& [id, job] : app.jobs) {
    for (const auto& [name, value] : job.tuning) of_session[name] = value;
  }
  for (const auto& [name, value] : of_session) run.set_setting(name + " (session)", value);
  // A task's CPU time leaves out Python workers, and its peak memory most of the heap.
  run.waive_rule("overprovisioned");
  if (app.start.name == "Spark shell" || app.start.name == "PySparkShell") {
    run.set_attribute("interactive", "true");
    // Its gaps are someone typing, and it keeps nothing from anyone.
    if (is_local_master(app.property("spark.master"))) run.waive_rule("idle");
  }

  if (!app.start.time_ms) {
    run.warn({.file = input,
              .cause = "the log's start is missing, as it has no ApplicationStart",
              .incomplete = true});
  }
  if (app.end) return;
  const std::size_t running = app.running_tasks.size();
  run.warn({.file = input,
            .cause = "the log is incomplete, as it has no ApplicationEnd",
            .detail = running == 0 ? ""
                                   : fmt::format("{} task{} had not ended", running,
                                                 running == 1 ? "" : "s"),
            .incomplete = true});
}

}  // namespace spark

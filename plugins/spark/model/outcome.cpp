#include "spark/model/outcome.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

// Spark 4 puts "[SPARK_JOB_CANCELLED] " in front.
bool was_cancelled(const JobEnd& job) {
  const std::string message = label_of(job.message.value_or(""));
  const std::string_view words =
      message.starts_with('[') ? text_after(message, "] ").value_or("") : message;
  return job.failed && words.starts_with(fmt::format("Job {} cancelled", job.id));
}

// A stream's run id appears in each batch's description, and in the message that cancels a batch.
const StreamEnd* stream_named_in(const Application& app, std::string_view text) {
  for (const std::string_view lead : {"runId = ", "job group "}) {
    const std::string_view rest = text_after(text, lead).value_or("");
    const std::string_view run_id = rest.substr(0, rest.find_first_of(" ]\n"));
    if (const StreamEnd* stream = find_in(app.streams, run_id)) return stream;
  }
  return nullptr;
}

// Returns true if the error only means that the program stopped a stream during a batch.
bool is_clean_stop(const Application& app, std::string_view error, std::string_view description) {
  const StreamEnd* stream = stream_named_in(app, error);
  if (!stream) stream = stream_named_in(app, description);
  if (stream) return !stream->error;
  return contains(error, " cancelled Query ") && contains(error, "] was stopped");
}

// Returns the job that made the application fail, or null. A program may recover from a failed job,
// so only failures after the last success count. One failure gets the other jobs cancelled, so
// prefer the first job that was not cancelled.
const JobEnd* fatal_job(const Application& app) {
  std::vector<const JobEnd*> ends;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && !was_stopped(app, job)) ends.push_back(&*job.end);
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

// Returns the root executions of the queries that were interrupted by stopping a stream.
std::set<Id> stopped_queries(const Application& app) {
  std::set<Id> stopped;
  for (const auto& [id, query] : app.executions) {
    if (query.error && is_clean_stop(app, error_line_of(*query.error), query.label)) {
      stopped.insert(query.root.value_or(id));
    }
  }
  for (const auto& [id, job] : app.jobs) {
    const Execution* query = app.query_of(job);
    if (query && job.end && was_cancelled(*job.end) &&
        is_clean_stop(app, *job.end->message, job.label)) {
      stopped.insert(query->root.value_or(*job.execution));
    }
  }
  return stopped;
}

RunOutcome failure_in(std::string_view place, const std::string& error) {
  return {sdk::Outcome::failed, fmt::format("{} ({})", error_line_of(error), place), error};
}

// Returns the failure of the last failed query or stream, if nothing succeeded after it. The error
// may occur outside any job, as when the driver finds that the output already exists.
std::optional<RunOutcome> last_error(const Application& app) {
  std::int64_t last_success = -1, last_failure = -1;  // as event indexes
  std::optional<RunOutcome> error;
  for (const auto& [id, job] : app.jobs) {
    if (job.end && !job.end->failed) last_success = std::max(last_success, job.end_event_index);
  }
  const std::set<Id> stopped = stopped_queries(app);
  const auto take = [&](Id id, const Execution& query) {
    if (!query.end_ms || stopped.contains(query.root.value_or(id))) return;
    if (!query.error) {
      last_success = std::max(last_success, query.end_event_index);
    } else if (query.end_event_index > last_failure) {
      last_failure = query.end_event_index;
      error = failure_in(fmt::format("query {}", id), *query.error);
    }
  };
  for (const auto& [id, query] : app.executions) take(id, query);
  for (const auto& [id, query] : app.unstarted_queries) take(id, query);
  for (const auto& [id, stream] : app.streams) {
    if (!stream.error || stream.end_event_index < last_failure) continue;
    last_failure = stream.end_event_index;
    error = failure_in("a streaming query", *stream.error);
  }
  return last_failure > last_success ? error : std::nullopt;
}

}  // namespace

bool has_ended(const Application& app) {
  const auto is_open = [](const auto& job) { return !job.second.end; };
  return app.end || (app.is_databricks() && std::ranges::none_of(app.jobs, is_open));
}

bool was_stopped(const Application& app, const Job& job) {
  if (!job.end || !was_cancelled(*job.end)) return false;
  const Execution* query = app.query_of(job);
  const bool was_not_needed = query && query->has_succeeded;
  return was_not_needed || is_clean_stop(app, *job.end->message, job.label);
}

RunOutcome outcome_of(const Application& app) {
  if (!has_ended(app)) return {};
  const JobEnd* job = fatal_job(app);
  // A query that fails cancels its jobs, and its own error then says why.
  const auto error = job && !was_cancelled(*job) ? std::nullopt : last_error(app);
  if (error) return *error;
  if (job) return {sdk::Outcome::failed, cause_of(*job), job->message.value_or("")};
  // Spark 4 logs an exit code, but it is often 0 after a failure, so it is checked last.
  if (const std::int64_t code = app.end ? app.end->exit_code.value_or(0) : 0; code != 0) {
    return {sdk::Outcome::failed, fmt::format("the driver ended with exit code {}", code)};
  }
  const bool is_undecided = app.jobs.empty() ? !app.end : !app.jobs.rbegin()->second.end;
  return {is_undecided ? sdk::Outcome::unknown : sdk::Outcome::succeeded};
}

}  // namespace spark

#include "ducc/gaps.hpp"

#include <fmt/format.h>

namespace ducc {
namespace {

constexpr std::string_view item_files =
    "work-item-state.json (in DUCC 1.0, work-item-status.json.gz)";

// The driver and the orchestrator run on different machines, whose clocks may differ.
constexpr std::int64_t clock_slack_ms = 3'600'000;

std::string missing_file_detail(const sdk::Entry& input, std::string_view files) {
  return input.is_folder()
             ? fmt::format("it lacks {}", files)
             : fmt::format("a file is read alone; name the job's folder, or {}", files);
}

bool is_of_another_job(const History& history, const WorkItems& items) {
  const sdk::Figure first_ms = items.first_start_ms();
  if (!first_ms) return false;
  return (history.submitted_ms && *first_ms < *history.submitted_ms - clock_slack_ms) ||
         (history.completed_ms > 0 && *first_ms > *history.completed_ms + clock_slack_ms);
}

// A list that is cut between two lines shows no damage, but the summary and the history also count
// the items. Returns a message if either counts more than were read, or else an empty string.
std::string greater_count(const Job& job, const sdk::Entry& input, std::int64_t finished) {
  if (!input.is_folder()) return "";
  if (job.summary.timed_items > finished) {
    return fmt::format("the summary counts {}", *job.summary.timed_items);
  }
  const bool ran_to_end = job.history && job.history->completion == "EndOfJob";
  if (ran_to_end && finished > 0 && job.history->work_items_total > std::ssize(job.items.all)) {
    return fmt::format("the history counts {}", *job.history->work_items_total);
  }
  return "";
}

}  // namespace

void warn_of_gaps(const Job& job, const sdk::Entry& input, const Options& options,
                  sdk::Sink& warnings) {
  const std::vector<WorkItem>& items = job.items.all;
  const std::int64_t finished = job.items.finished();
  if (const std::string count = greater_count(job, input, finished); !count.empty()) {
    warnings.warn({input,
                   {},
                   finished == 0 ? "the finished work items are missing" : "work items are missing",
                   fmt::format("{}, but there are {} in {}", count,
                               finished == 0 ? "none" : std::to_string(finished), item_files),
                   true});
  } else if (job.lacks_items && options.shows_items) {
    warnings.warn({input, {}, "no work items", missing_file_detail(input, item_files)});
  }
  if (job.lacks_summary && options.summary) {
    warnings.warn({input,
                   {},
                   "no annotator times",
                   missing_file_detail(input, "job-performance-summary.json.gz")});
  }
  if (job.has_running_lists && !job.history && finished < std::ssize(items)) {
    warnings.warn({input,
                   {},
                   "the job is still running, or was stopped",
                   fmt::format("{} of {} work items are unfinished, and are timed up to {}",
                               std::ssize(items) - finished, items.size(),
                               options.now_ms ? "--now" : "the latest record"),
                   true});
  }
  if (job.history && is_of_another_job(*job.history, job.items)) {
    warnings.warn({input,
                   {},
                   "the history file seems to be another job's",
                   fmt::format("the work items did not begin while job {} ran",
                               job.history->job_id.value_or(0))});
  }
}

}  // namespace ducc

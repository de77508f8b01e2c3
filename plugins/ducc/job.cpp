#include "ducc/job.hpp"

#include <fmt/format.h>

#include "ducc/selection.hpp"

namespace ducc {
namespace {

// The driver and the orchestrator run on different machines, whose clocks may differ.
constexpr std::int64_t clock_slack_ms = 3'600'000;

bool is_of_another_job(const History& history, const WorkItems& items) {
  const sdk::Figure first_ms = items.first_start_ms();
  if (!first_ms) return false;
  return (history.submitted_ms && *first_ms < *history.submitted_ms - clock_slack_ms) ||
         (history.completed_ms > 0 && *first_ms > *history.completed_ms + clock_slack_ms);
}

// The result of reading the files of one kind: work items, summary or history.
struct ReadStatus {
  bool usable = false;
  bool empty = false;                 // a file exists and validly holds no records
  std::optional<sdk::Error> problem;  // the first error
  std::string reason;                 // its message, including the file's path

  bool is_absent() const { return !usable && !problem; }
};

class JobReader {
 public:
  JobReader(const sdk::Call& call, const sdk::Unit& unit, Options& options, sdk::Run& run)
      : call_(call), unit_(unit), input_(unit.front()), options_(options), run_(run) {}

  Job read() && {
    job_.items.keeps_texts = options_.workitems || call_.wants_details();
    input_.is_folder() ? read_folder() : read_lone_file();
    if (!job_.history) read_history_file();
    if (!items_.usable && !summary_.usable && input_.is_folder()) require_history();
    job_.items.finalize(options_.now_ms);

    check_available("workitems", items_, options_.workitems);
    check_available("summary", summary_, options_.summary);
    check_available("processes", history_, options_.processes);
    check_available("job", history_, options_.job);
    warn_of_missing_data();
    warn_if_running_or_mismatched();
    return std::move(job_);
  }

 private:
  // Runs `take` on the file, and turns what that throws into a warning.
  void try_read(const sdk::Entry& entry, ReadStatus& status, void (JobReader::*take)(const File&)) {
    try {
      (this->*take)(File(entry));
    } catch (const sdk::Error& error) {
      const sdk::Warning loss = sdk::loss_of(entry, error);
      run_.warn(loss);
      if (status.problem) return;
      status.problem = error;
      status.reason = loss.file ? fmt::format("{}: {}", entry.path(), loss.cause) : error.what();
    }
  }

  void take_work_items(const File& file) {
    const bool may_be_empty = file.content == Content::no_records ||
                              (file.content == Content::blank && is_running_list(file.entry));
    if (holds_work_items(file.content)) {
      read_work_items(file, job_.items, run_);
    } else if (!may_be_empty) {
      throw file.problem.value_or(file.entry.error("it holds no work items"));
    }
    items_.usable = items_.usable || !may_be_empty;
    items_.empty = items_.empty || (may_be_empty && !is_active_list(file.entry));
    has_running_lists_ = has_running_lists_ || file.content == Content::item_lines;
  }

  void take_summary(const File& file) {
    if (!holds_summary(file.content)) {
      throw file.problem.value_or(file.entry.error("it holds no summary"));
    }
    job_.summary = read_summary(file, run_);
    summary_.usable = true;
  }

  void take_history(const File& file) {
    job_.history = read_history(file, options_.now_ms, run_);
    history_.usable = true;
  }

  void read_lone_file() {
    const File file(input_);
    if (file.problem) throw sdk::Error(*file.problem);
    if (holds_work_items(file.content)) return take_work_items(file);
    if (holds_summary(file.content)) return take_summary(file);
    take_history(file);
  }

  void read_folder() {
    const JobFolder folder(input_);
    for (const auto& source : folder.work_item_sources()) {
      if (!job_.items.all.empty()) break;
      for (const sdk::Entry& entry : source) try_read(entry, items_, &JobReader::take_work_items);
    }
    // An empty list means a job with no work items only if no other list was unusable.
    items_.usable = items_.usable || (items_.empty && !items_.problem);
    for (const sdk::Entry& entry : folder.summaries()) {
      if (!summary_.usable) try_read(entry, summary_, &JobReader::take_summary);
    }
  }

  void read_history_file() {
    try {
      try_read(find_history(call_, options_, unit_), history_, &JobReader::take_history);
    } catch (const sdk::Error& absent) {
      history_ = {.problem = absent, .reason = absent.what()};
      // If the user passed --ducc-home and it had no effect, say so.
      if (call_.option("ducc-home") && !options_.wants_history()) {
        warn("no history file", history_.reason);
      }
    }
  }

  // A folder without statistics is acceptable only if a report from the history file is wanted.
  void require_history() const {
    if (options_.wants_history() && job_.history) return;
    if (const auto& problem = items_.problem ? items_.problem : summary_.problem) {
      throw sdk::Error(*problem);
    }
    if (options_.wants_history()) throw input_.error(history_.reason);
    throw input_.error(
        "it holds no DUCC statistics: no records in work-item-state.json, work-item-status.json.gz "
        "or job-performance-summary.json.gz");
  }

  void check_available(std::string_view report, const ReadStatus& status, bool& wanted) {
    if (status.usable || !status.problem) return;
    // The host fails only a report that the user named, so fail the classic default report here.
    if (wanted && !call_.wants_report(report)) throw sdk::Error(*status.problem);
    run_.mark_unavailable(report, status.reason);
    wanted = false;
  }

  // A list that is cut between two lines shows no damage, but the summary and the history also
  // count the items. Returns a message if either counts more than were read, or else an empty
  // string.
  std::string greater_count(std::int64_t finished) const {
    if (!input_.is_folder()) return "";
    if (job_.summary.timed_items > finished) {
      return fmt::format("the summary counts {}", *job_.summary.timed_items);
    }
    const bool ran_to_end = job_.history && job_.history->completion == "EndOfJob";
    if (ran_to_end && finished > 0 && job_.history->work_items_total > std::ssize(job_.items.all)) {
      return fmt::format("the history counts {}", *job_.history->work_items_total);
    }
    return "";
  }

  void warn(std::string_view cause, std::string_view detail, bool incomplete = false) {
    run_.warn({input_, {}, cause, detail, incomplete});
  }

  void warn_of_missing_data() {
    constexpr std::string_view item_files =
        "work-item-state.json (in DUCC 1.0, work-item-status.json.gz)";
    const std::string lack =
        input_.is_folder() ? "it lacks " : "a file is read alone; name the job's folder, or ";
    const std::int64_t finished = job_.items.finished();
    if (const std::string count = greater_count(finished); !count.empty()) {
      warn(finished == 0 ? "the finished work items are missing" : "work items are missing",
           fmt::format("{}, but there are {} in {}", count,
                       finished == 0 ? "none" : std::to_string(finished), item_files),
           true);
    } else if (items_.is_absent() && options_.shows_items) {
      warn("no work items", lack + std::string(item_files));
    }
    if (summary_.is_absent() && options_.summary) {
      warn("no annotator times", lack + "job-performance-summary.json.gz");
    }
  }

  void warn_if_running_or_mismatched() {
    const std::int64_t unfinished = std::ssize(job_.items.all) - job_.items.finished();
    const bool may_be_running = has_running_lists_ && !job_.history;
    // DUCC empties its list of unfinished work items once all of them are done.
    const bool has_done_all = unfinished == 0 && !job_.items.all.empty();
    if (!job_.history && (!may_be_running || has_done_all)) run_.set_state(sdk::RunState::ended);
    if (may_be_running && unfinished > 0 && input_.is_watched()) {
      run_.set_state(sdk::RunState::running);
    } else if (may_be_running && unfinished > 0) {
      warn("the job is still running, or was stopped",
           fmt::format("{} of {} work items are unfinished, and are timed up to {}", unfinished,
                       job_.items.all.size(), options_.now_ms ? "--now" : "the latest record"),
           true);
    }
    if (job_.history && is_of_another_job(*job_.history, job_.items)) {
      warn("the history file seems to be another job's",
           fmt::format("the work items did not begin while job {} ran",
                       job_.history->job_id.value_or(0)));
    }
  }

  const sdk::Call& call_;
  const sdk::Unit& unit_;
  const sdk::Entry& input_;
  Options& options_;
  sdk::Run& run_;
  Job job_;
  ReadStatus items_, summary_, history_;
  bool has_running_lists_ = false;  // the items come from the files that a running driver keeps
};

}  // namespace

Job read_job(const sdk::Call& call, const sdk::Unit& unit, Options& options, sdk::Run& run) {
  return JobReader(call, unit, options, run).read();
}

}  // namespace ducc

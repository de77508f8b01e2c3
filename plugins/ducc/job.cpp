#include "ducc/job.hpp"

#include <fmt/format.h>

#include "ducc/selection.hpp"
#include "ducc/work_item_file.hpp"

namespace ducc {
namespace {

// The result of reading the files of one kind: work items, summary or history.
struct ReadStatus {
  bool usable = false;
  bool empty = false;                 // a file exists and validly holds no records
  std::optional<sdk::Error> problem;  // the first error
  std::string reason;                 // its message, including the file's path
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
    job_.lacks_items = !items_.usable && !items_.problem;
    job_.lacks_summary = !summary_.usable && !summary_.problem;
    return std::move(job_);
  }

 private:
  // Runs `read` on the file, and turns what that throws into a warning.
  template <class Read>
  void try_read(const sdk::Entry& entry, ReadStatus& status, Read read) {
    try {
      read(File(entry));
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
    job_.has_running_lists = job_.has_running_lists || file.content == Content::item_lines;
  }

  void take_summary(const File& file) {
    if (!holds_summary(file.content)) {
      throw file.problem.value_or(file.entry.error("it holds no summary"));
    }
    job_.summary = read_summary(file, run_);
    summary_.usable = true;
  }

  void read_lone_file() {
    const File file(input_);
    if (file.problem) throw sdk::Error(*file.problem);
    if (holds_work_items(file.content)) return take_work_items(file);
    if (holds_summary(file.content)) return take_summary(file);
    job_.history = read_history(file, options_.now_ms, run_);
    history_.usable = true;
  }

  void read_folder() {
    const JobFolder folder(input_);
    for (const auto& source : folder.work_item_sources()) {
      if (!job_.items.all.empty()) break;
      for (const sdk::Entry& entry : source) {
        try_read(entry, items_, [&](const File& file) { take_work_items(file); });
      }
    }
    // An empty list means a job with no work items only if no other list was unusable.
    items_.usable = items_.usable || (items_.empty && !items_.problem);
    for (const sdk::Entry& entry : folder.summaries()) {
      if (!summary_.usable)
        try_read(entry, summary_, [&](const File& file) { take_summary(file); });
    }
  }

  void read_history_file() {
    try {
      try_read(find_history(call_, options_, unit_), history_, [&](const File& file) {
        job_.history = read_history(file, options_.now_ms, run_);
        history_.usable = true;
      });
    } catch (const sdk::Error& absent) {
      history_ = {.problem = absent, .reason = absent.what()};
      // If the user passed --ducc-home and it had no effect, say so.
      if (call_.option("ducc-home") && !options_.wants_history()) {
        run_.warn({input_, {}, "no history file", history_.reason});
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

  const sdk::Call& call_;
  const sdk::Unit& unit_;
  const sdk::Entry& input_;
  Options& options_;
  sdk::Run& run_;
  Job job_;
  ReadStatus items_, summary_, history_;
};

}  // namespace

Job read_job(const sdk::Call& call, const sdk::Unit& unit, Options& options, sdk::Run& run) {
  return JobReader(call, unit, options, run).read();
}

}  // namespace ducc

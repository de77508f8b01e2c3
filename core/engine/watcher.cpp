#include "engine/watcher.hpp"

#include <sys/resource.h>

#include <filesystem>

namespace analyzer {
namespace {

using namespace std::chrono_literals;

// A watch must stay under 10% of a core. Aiming at 5% keeps it there even when it is measured over
// two readings and the one pause between them.
constexpr double share_of_core = 0.05;
// A job that has recorded its end gets this long to write and close the rest of its files.
constexpr auto time_to_finish_files = 3s;
// A folder that has records but cannot be analysed is given up once it has not changed for this
// long.
constexpr auto time_to_become_readable = 10s;

std::int64_t now_since_1970_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool is_on_disk(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool has_ended(const RunResult& run) { return !run.live || run.live->state == RunState::ended; }

// Returns -1 if there is no run at all.
std::int64_t finished_task_count(const Result& result) {
  std::int64_t count = result.runs.empty() ? -1 : 0;
  for (const RunResult& run : result.runs) {
    if (run.live) count += run.live->tasks.succeeded + run.live->tasks.failed;
  }
  return count;
}

std::size_t problem_count(const Result& result) {
  std::size_t count = result.errors.size() + result.warnings.size();
  for (const RunResult& run : result.runs) count += run.warnings.size();
  return count;
}

bool holds_whole_record(const std::string& path) {
  return has_whole_record(path) ||
         std::ranges::any_of(paths_below(path, [](const std::string&) { return false; }),
                             has_whole_record);
}

// A saved result and an archive do not grow.
bool can_grow(const Unit& unit) { return !unit.is_saved() && unit.entries.front().members.empty(); }

}  // namespace

std::chrono::duration<double> cpu_time_used() {
  std::chrono::microseconds used{};
  for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      used += std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  }
  return used;
}

Watcher::Watcher(Engine& engine, Request request)
    : engine_(engine), request_(std::move(request)), files_(request_.inputs) {}

Watcher::News Watcher::poll() {
  const std::int64_t now_ns = now_since_1970_ns();
  is_outdated_ = is_outdated_ || files_.have_changed();
  if (!is_outdated_) unchanged_at_ns_ = now_ns;
  const News news = is_outdated_ && time_to_next_reading() == 0s ? read() : News::none;
  if (deadline_ && !is_outdated_ && std::chrono::steady_clock::now() >= *deadline_)
    return News::end;
  for (RunResult& run : result_.runs) {
    if (run.live) clocks_[run.info.input].advance(*run.live, unchanged_at_ns_);
  }
  return news;
}

std::optional<std::chrono::duration<double>> Watcher::time_to_next_reading() const {
  if (!is_outdated_) return std::nullopt;
  if (!has_read_) return 0s;
  // What the caller has spent on showing the result counts too.
  const auto pause = (cpu_time_used() - cpu_before_reading_) / share_of_core;
  return std::max<std::chrono::duration<double>>(
      0s, pause - (std::chrono::steady_clock::now() - reading_start_));
}

void Watcher::ignore_own_output(const std::string& output) { files_.ignore_own_output(output); }

Watcher::News Watcher::read() {
  reading_start_ = std::chrono::steady_clock::now();
  cpu_before_reading_ = cpu_time_used();
  const std::int64_t start_ns = now_since_1970_ns();
  files_.before_reading();
  if (files_.have_final_names()) return News::end;
  Result result = read_unfinished_runs();
  // Ending the workers frees the run's memory for the rest, and makes their CPU time known.
  engine_.pool().restart();
  is_outdated_ = files_.after_reading(result);
  deadline_.reset();
  if (needs_second_look(result)) {
    is_outdated_ = true;
    return News::none;
  }
  unchanged_at_ns_ = start_ns;
  const News news =
      result.runs.empty() ? take_absence_of_runs(std::move(result)) : take(std::move(result));
  has_read_ = true;
  return news;
}

Result Watcher::read_unfinished_runs() {
  Request request = request_;
  request.inputs = files_.inputs();
  request.reports.options.is_watched = true;
  Discovery found = engine_.find(request);
  unit_paths_.clear();
  for (const Unit& unit : found.units) unit_paths_.push_back(unit.path);
  std::erase_if(found.units, [&](const Unit& unit) {
    return !can_grow(unit) || ended_inputs_.contains(unit.path);
  });
  request.units = std::move(found.units);
  Result result = engine_.run(request);
  result.append(std::move(found.messages));
  return result;
}

bool Watcher::needs_second_look(const Result& result) {
  const std::int64_t count = finished_task_count(result);
  const auto doubted = std::exchange(doubted_task_count_, std::nullopt);
  // Deleting a large folder takes a while, during which the count goes on falling.
  const bool is_doubtful =
      doubted ? count < *doubted
              : !result_.runs.empty() && (count < finished_task_count(result_) ||
                                          (problem_count(result) > problem_count(result_) &&
                                           !std::ranges::all_of(result.runs, has_ended)));
  if (is_doubtful) doubted_task_count_ = count;
  return is_doubtful;
}

Watcher::News Watcher::take(Result result) {
  for (const RunResult& run : result.runs) {
    const std::string& input = run.info.input;
    const bool has_appeared = has_read_ && !clocks_.contains(input);
    LogClock& clock = clocks_[input];
    clock.note_read(files_.modified_ns(input).value_or(unchanged_at_ns_), unchanged_at_ns_);
    has_seen_live_job_ |= !clock.seems_abandoned() && (has_appeared || !has_ended(run));
  }
  // A folder of logs often holds some whose job was killed. They must not hide a live job, or keep
  // the watch from ending with it.
  for (RunResult& run : result.runs) {
    if (has_seen_live_job_ && run.live && clocks_[run.info.input].seems_abandoned())
      run.live->state = RunState::ended;
  }
  last_with_runs_ = result;
  if (std::ranges::all_of(result.runs, has_ended)) {
    const auto is_complete = [](const RunResult& run) { return run.info.complete; };
    if (std::ranges::all_of(result.runs, is_complete) ||
        time_since_change() >= time_to_finish_files)
      return News::end;
    deadline_ = reading_start_ + time_to_finish_files;
    return News::none;
  }
  for (const RunResult& run : result.runs) ended_inputs_.insert(run.info.input);
  std::erase_if(result.runs, has_ended);
  // One file can hold both runs that have ended and one that has not.
  for (const RunResult& run : result.runs) ended_inputs_.erase(run.info.input);
  result_ = std::move(result);
  return News::new_result;
}

Watcher::News Watcher::take_absence_of_runs(Result result) {
  const bool is_nothing_left_to_read = !unit_paths_.empty() && result.errors.empty();
  const bool is_missing = unit_paths_.empty() && std::ranges::none_of(files_.inputs(), is_on_disk);
  if (is_nothing_left_to_read || is_missing || was_deleted() ||
      std::ranges::any_of(files_.inputs(), has_whole_record)) {
    return News::end;
  }
  if (std::ranges::any_of(unit_paths_, holds_whole_record))
    deadline_ = reading_start_ + time_to_become_readable;
  result_ = std::move(result);
  return News::new_result;
}

bool Watcher::was_deleted() const {
  const auto remains = [](const RunResult& run) { return is_on_disk(run.info.input); };
  return !last_with_runs_.runs.empty() && std::ranges::none_of(last_with_runs_.runs, remains);
}

std::chrono::nanoseconds Watcher::time_since_change() const {
  std::int64_t changed_ns = 0;
  for (const auto& [input, clock] : clocks_) changed_ns = std::max(changed_ns, clock.changed_ns());
  return std::chrono::nanoseconds(now_since_1970_ns() - changed_ns);
}

Result Watcher::final_result() {
  request_.inputs = files_.inputs();
  Result result = engine_.run(request_);
  // A job may delete its files right after its end, and this reading may have seen only some.
  const bool is_lost = was_deleted() || files_.has_lost_a_file();
  if (!is_lost || last_with_runs_.runs.empty() || files_.have_final_names()) return result;
  result = std::move(last_with_runs_);
  for (RunResult& run : result.runs) {
    Strings& messages = run.info.complete ? result.notes : run.warnings;
    messages.push_back(run.label + ": it was deleted, so the result is what had been read before");
    run.live.reset();
  }
  return result;
}

}  // namespace analyzer

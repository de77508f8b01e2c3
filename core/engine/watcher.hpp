// Follows a running job for `--watch`. Whenever the job's files have changed, the watcher has the
// engine read them again from the start, so a plugin keeps no state and any plugin can be watched.
// After each reading, the watcher pauses for long enough to use only about 5% of a core.
#pragma once

#include <chrono>
#include <map>
#include <set>

#include "engine/engine.hpp"
#include "engine/log_clock.hpp"
#include "engine/watched_files.hpp"

namespace analyzer {

// Returns the CPU time of this process, and of the workers that have ended.
std::chrono::duration<double> cpu_time_used();

class Watcher {
 public:
  enum class News { none, new_result, end };

  // The request's inputs must be paths on disk, or a plugin's locators.
  Watcher(Engine& engine, Request request);

  // Looks for changes, and reads the inputs if it is time to. Call it a few times a second, until
  // it returns `end`.
  News poll();

  // Returns the runs that have not ended, each with its `live`. While there is none yet, the errors
  // say why.
  const Result& result() const { return result_; }
  // If the inputs have changed, returns how long the watcher will rest before it reads them.
  std::optional<std::chrono::duration<double>> time_to_next_reading() const;
  void ignore_own_output(const std::string& output);

  // Reads the finished log as analyzer does without --watch. If the log has been deleted, returns
  // the result of the last reading instead.
  Result final_result();

 private:
  News read();
  Result read_unfinished_runs();
  // Returns whether the result may come from files that were being renamed, replaced or deleted.
  bool needs_second_look(const Result& result);
  News take(Result result);
  News take_absence_of_runs(Result result);
  bool was_deleted() const;
  std::chrono::nanoseconds time_since_change() const;

  Engine& engine_;
  Request request_;
  WatchedFiles files_;

  Result result_;
  Result last_with_runs_;
  std::set<std::string> ended_inputs_;      // these are not read again until the end
  std::map<std::string, LogClock> clocks_;  // by the run's input
  std::optional<std::int64_t> doubted_task_count_;
  Strings unit_paths_;  // what the last reading found
  bool has_read_ = false;
  bool has_seen_live_job_ = false;
  bool is_outdated_ = true;
  // The time at which the watch ends, unless the files change before it.
  std::optional<std::chrono::steady_clock::time_point> deadline_;

  std::chrono::steady_clock::time_point reading_start_;
  std::chrono::duration<double> cpu_before_reading_{};
  std::int64_t unchanged_at_ns_ = 0;  // the last moment at which `result_` was up to date
};

}  // namespace analyzer

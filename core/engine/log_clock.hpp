// Works out what time it is in a watched log, so that a running task ages although the log is
// silent. The job's clock, the file server's and ours may all differ.
#pragma once

#include <cstdint>
#include <optional>

#include "model/live_run.hpp"

namespace analyzer {

// All times are in nanoseconds since 1970.
class LogClock {
 public:
  // Call this whenever the log has been read. `modified_ns` is the time stamp of its newest file.
  void note_read(std::int64_t modified_ns, std::int64_t now_ns);
  // Updates the run's `since_latest_ns` and `silent_ns`. `now_ns` must be a moment at which the log
  // was still as it was read, or tasks would go on ageing that have ended meanwhile.
  void advance(LiveRun& live, std::int64_t now_ns) const;

  std::int64_t changed_ns() const { return changed_ns_; }
  bool seems_abandoned() const { return seems_abandoned_; }

 private:
  std::optional<std::int64_t> modified_ns_;
  std::int64_t read_ns_ = 0;
  std::int64_t changed_ns_ = 0;  // by our own clock
  bool seems_abandoned_ = false;
};

}  // namespace analyzer

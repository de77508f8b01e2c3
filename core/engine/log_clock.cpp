#include "engine/log_clock.hpp"

#include <algorithm>

namespace analyzer {
namespace {

constexpr std::int64_t ns_per_second = 1'000'000'000;
// The tasks of a log that was older than this when the watch began do not age.
constexpr std::int64_t abandoned_after_ns = 3600 * ns_per_second;
// If a log was written this soon after its latest record, the job's clock agrees with ours. A
// greater difference comes from a time zone, from a clock of its own, or from copying the log.
constexpr std::int64_t longest_write_delay_ns = 600 * ns_per_second;

}  // namespace

void LogClock::note_read(std::int64_t modified_ns, std::int64_t now_ns) {
  if (modified_ns != modified_ns_) {
    // The log has changed since it was last read, whatever the file server's clock says.
    changed_ns_ = std::min(std::max(modified_ns, read_ns_), now_ns);
    seems_abandoned_ = now_ns - changed_ns_ > abandoned_after_ns;
  }
  modified_ns_ = modified_ns;
  read_ns_ = now_ns;
}

void LogClock::advance(LiveRun& live, std::int64_t now_ns) const {
  // Round down to whole seconds, so that the screen is redrawn at most once a second.
  const auto in_whole_seconds = [](std::int64_t ns) {
    return std::max<std::int64_t>(ns, 0) / ns_per_second * ns_per_second;
  };
  const bool clocks_agree =
      live.latest_ns <= changed_ns_ && live.latest_ns >= changed_ns_ - longest_write_delay_ns;
  live.silent_ns = in_whole_seconds(now_ns - changed_ns_);
  live.since_latest_ns =
      seems_abandoned_
          ? 0
          : in_whole_seconds(now_ns - (clocks_agree ? live.latest_ns.value_or(0) : changed_ns_));
  live.seems_abandoned = seems_abandoned_;
}

}  // namespace analyzer

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "base/activity.hpp"
#include "worker/job.hpp"

namespace analyzer {

// What the user allows. Where one is not given, a plugin's glances are bounded, and so is the time
// that its work may stand still.
struct WorkerLimits {
  std::optional<double> seconds;              // for one callback; infinite for no limit
  std::optional<std::uint64_t> memory_bytes;  // for one worker
};

// Watches one request from the parent, so that it costs the worker nothing.
class Watchdog {
 public:
  // How often to call objection(). A plugin can fill some 20 MB in the shorter time.
  static std::chrono::milliseconds tick(const WorkerLimits& limits);

  // Why the worker must be stopped, if it must.
  std::optional<Failure> check(const WorkerLimits& limits, const Activity& activity,
                               const std::function<std::uint64_t()>& memory_bytes,
                               Activity::Time::time_point now = Activity::Time::now());

 private:
  using Time = Activity::Time;

  // What one call of a plugin has been seen to use.
  struct Call {
    Time::time_point start;
    Time::time_point last_seen;
    std::uint64_t first_memory_bytes = 0;
    std::chrono::duration<double> own_time{};  // of work: since its latest progress
    std::uint64_t input_calls_begun = 0;
    std::uint64_t progress = 0;
  };

  std::optional<Failure> check_quick_call(const WorkerLimits& limits, const Activity& activity,
                                          Time::duration passed,
                                          const std::function<std::uint64_t()>& memory_bytes);
  std::optional<Failure> check_long_call(const Activity& activity, Time::duration passed);

  Call call_;
};

}  // namespace analyzer

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "activity.hpp"
#include "messages.hpp"

namespace analyzer {

// What the user allows. Where one is not given, only a plugin's glances are bounded.
struct Limits {
  std::optional<double> seconds;              // for one callback; infinite for no limit
  std::optional<std::uint64_t> memory_bytes;  // for one worker
};

// Watches one request from the parent, so that it costs the worker nothing.
class Watchdog {
 public:
  // How often to call objection(). A plugin can fill some 20 MB in the shorter time.
  static std::chrono::milliseconds tick(const Limits& limits);

  // Why the worker must be stopped, if it must.
  std::optional<Failure> objection(const Limits& limits, const Activity& activity,
                                   const std::function<std::uint64_t()>& memory_bytes);

 private:
  using Time = Activity::Time;

  // What a glance has been seen to use. One long call to the host does not count, as that may have
  // to unpack a large archive. Many short ones do: that is a loop that has missed the end.
  struct Glance {
    Time::time_point start;
    Time::time_point last_seen;
    std::uint64_t first_memory_bytes = 0;
    std::chrono::duration<double> own_time{};
    std::uint64_t input_calls_begun = 0;
  };
  Glance glance_;
};

}  // namespace analyzer

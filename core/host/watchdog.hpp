#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "activity.hpp"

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

  // Why the worker must be stopped, if it must. The text reads on from "the plugin NAME".
  std::optional<std::string> objection(const Limits& limits, const Activity& activity,
                                       const std::function<std::uint64_t()>& memory_bytes);

 private:
  using Time = Activity::Time;

  // What a glance has been seen to use. The host's reading does not count, as it may have to
  // unpack a large archive.
  struct Glance {
    Time::time_point start;
    Time::time_point last_seen;
    std::uint64_t first_memory_bytes = 0;
    std::chrono::duration<double> own_time{};
  };
  Glance glance_;
};

}  // namespace analyzer

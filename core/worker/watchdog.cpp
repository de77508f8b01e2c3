#include "worker/watchdog.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace analyzer {
namespace {

// Without these limits, one broken library on the search path would block every use of the program.
// A normal quick call takes milliseconds and a few megabytes.
constexpr double max_quick_call_seconds = 10;
constexpr std::uint64_t max_quick_call_bytes = 1 << 30;
// A plugin shows no progress while it sorts or adds up what it has read, so the allowance grows
// with the bytes.
constexpr double max_stall_seconds = 60;
constexpr double stall_seconds_per_byte_read = 1e-6;

Failure timeout(std::string message) {
  return {.message = std::move(message), .fault = Fault::breakdown, .timed_out = true};
}

Failure too_slow(double seconds) {
  return timeout(fmt::format("timed out after {:g} s (--plugin-timeout)", seconds));
}

Failure too_large(std::uint64_t bytes) {
  return {.message = fmt::format("took more than {} MiB of memory (--max-memory)", bytes >> 20),
          .fault = Fault::breakdown};
}

}  // namespace

std::chrono::milliseconds Watchdog::tick(const WorkerLimits& limits) {
  return std::chrono::milliseconds(limits.memory_bytes ? 10 : 100);
}

std::optional<Failure> Watchdog::check(const WorkerLimits& limits, const Activity& activity,
                                       const std::function<std::uint64_t()>& memory_bytes,
                                       Time::time_point now) {
  if (limits.memory_bytes && memory_bytes() > *limits.memory_bytes) {
    return too_large(*limits.memory_bytes);
  }
  const Step step = activity.step;
  const Time::time_point start = activity.step_start;
  if (step == Step::host) return std::nullopt;
  if (limits.seconds && std::chrono::duration<double>(now - start).count() > *limits.seconds) {
    return too_slow(*limits.seconds);
  }

  if (call_.start != start) call_ = {start, now, memory_bytes()};
  // A gap of more than two ticks means that the main process was suspended.
  const Time::duration passed = std::min<Time::duration>(now - call_.last_seen, 2 * tick({}));
  call_.last_seen = now;
  if (step == Step::quick_call) return check_quick_call(limits, activity, passed, memory_bytes);
  return limits.seconds ? std::nullopt : check_long_call(activity, passed);
}

// Time within one slow call to the host does not count, as the host may be unpacking a large
// archive. Many short calls do count, as they suggest a loop that has missed the end of its input.
std::optional<Failure> Watchdog::check_quick_call(
    const WorkerLimits& limits, const Activity& activity, Time::duration passed,
    const std::function<std::uint64_t()>& memory_bytes) {
  const std::uint64_t begun = activity.input_calls_begun;
  const bool no_new_call = std::exchange(call_.input_calls_begun, begun) == begun;
  if (no_new_call && activity.input_calls > 0) return std::nullopt;
  call_.own_time += passed;
  if (!limits.seconds && call_.own_time.count() > max_quick_call_seconds) {
    return too_slow(max_quick_call_seconds);
  }
  if (!limits.memory_bytes && memory_bytes() > call_.first_memory_bytes + max_quick_call_bytes) {
    return too_large(max_quick_call_bytes);
  }
  return std::nullopt;
}

// Time spent waiting for the host does not count. Listing a large tree on a slow disk takes long,
// and reads no bytes.
std::optional<Failure> Watchdog::check_long_call(const Activity& activity, Time::duration passed) {
  const std::uint64_t bytes_read = activity.bytes_read;
  const std::uint64_t progress = bytes_read + activity.pieces_done + activity.batches_added;
  if (std::exchange(call_.progress, progress) != progress) {
    call_.own_time = {};
  } else if (activity.input_calls == 0) {
    call_.own_time += passed;
  }
  const double allowed =
      max_stall_seconds + stall_seconds_per_byte_read * static_cast<double>(bytes_read);
  if (call_.own_time.count() <= allowed) return std::nullopt;
  return timeout(
      fmt::format("made no progress for {:.0f} s, and was stopped "
                  "(--plugin-timeout sets a limit in place of this one)",
                  allowed));
}

}  // namespace analyzer

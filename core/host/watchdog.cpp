#include "watchdog.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace analyzer {
namespace {

// Without these, one broken library on the search path would stop every use of the program. A
// sound glance takes milliseconds and a few megabytes.
constexpr double longest_glance_seconds = 10;
constexpr std::uint64_t largest_glance_bytes = 1 << 30;

Failure too_slow(double seconds) {
  return {.message = fmt::format("timed out after {:g} s (--plugin-timeout)", seconds),
          .fault = Fault::breakdown,
          .timed_out = true};
}

Failure too_large(std::uint64_t bytes) {
  return {.message = fmt::format("took more than {} MiB of memory (--max-memory)", bytes >> 20),
          .fault = Fault::breakdown};
}

}  // namespace

std::chrono::milliseconds Watchdog::tick(const Limits& limits) {
  return std::chrono::milliseconds(limits.memory_bytes ? 10 : 100);
}

std::optional<Failure> Watchdog::objection(const Limits& limits, const Activity& activity,
                                           const std::function<std::uint64_t()>& memory_bytes) {
  if (limits.memory_bytes && memory_bytes() > *limits.memory_bytes) {
    return too_large(*limits.memory_bytes);
  }
  const Time::time_point now = Time::now();
  const Step step = activity.step;
  const Time::time_point start = activity.step_start;
  if (step == Step::host) return std::nullopt;
  if (limits.seconds && std::chrono::duration<double>(now - start).count() > *limits.seconds) {
    return too_slow(*limits.seconds);
  }
  if (step != Step::glance) return std::nullopt;

  if (glance_.start != start) glance_ = {start, now, memory_bytes()};
  // A longer gap means that the parent was suspended, and the worker with it.
  const Time::duration gap = std::min<Time::duration>(now - glance_.last_seen, 2 * tick({}));
  glance_.last_seen = now;
  const std::uint64_t begun = activity.input_calls_begun;
  const bool no_new_call = std::exchange(glance_.input_calls_begun, begun) == begun;
  if (no_new_call && activity.input_calls > 0) return std::nullopt;
  glance_.own_time += gap;
  if (!limits.seconds && glance_.own_time.count() > longest_glance_seconds) {
    return too_slow(longest_glance_seconds);
  }
  if (!limits.memory_bytes && memory_bytes() > glance_.first_memory_bytes + largest_glance_bytes) {
    return too_large(largest_glance_bytes);
  }
  return std::nullopt;
}

}  // namespace analyzer

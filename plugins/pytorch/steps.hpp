// Divides a rank's steps into computing, communication that computing does not hide, and free time.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

// Computing, communication and free time add up to the window. All are in nanoseconds.
struct StepTime {
  sdk::Figure number;  // nullopt for the whole of a trace that has no steps
  Interval window;
  std::int64_t computing = 0;
  std::int64_t overlapped = 0;  // the part of computing in which a collective ran too
  std::int64_t communication = 0;
  std::int64_t bubble = 0;  // the part of communication in which only sends and receives ran

  // These are parts of the free time.
  std::int64_t data_loading = 0;
  std::int64_t copying = 0;
  std::int64_t host_communication = 0;  // a device's wait for a collective of gloo

  std::int64_t longest_pause = 0;       // the longest stretch of the rest, which is the idle time
  const Annotation* idle_in = nullptr;  // the shortest that holds most of the idle time

  std::int64_t free() const { return window.length() - computing - communication; }
};

// Returns the time from the first of the rank's kernels, collectives or operators to the last.
std::optional<Interval> span_of(const RankTrace& rank);

// Returns when the rank computed: in kernels or, if it has no device events, in operators.
Coverage computing_of(const RankTrace& rank);

std::vector<StepTime> step_times(const RankTrace& rank, const Coverage& computing);

// Writes the report `step_time`, which covers the ranks that have both steps and device events.
void write_step_time(const RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch

// Reads step times from each rank's step_trace_time.csv, or the merged cluster_step_trace_time.csv.
#pragma once

#include <functional>

#include "hccl/records.hpp"

namespace hccl {

struct StepFile {
  sdk::Entry entry;
  std::optional<Rank> rank;  // nullopt for the merged file, whose rows name their rank
};

// One step of one rank, in microseconds. Computing, communication and free time add up to it.
struct StepTime {
  std::int64_t step = 0;
  Rank rank = 0;
  std::optional<double> computing_us, communication_us, free_us;
  std::optional<double> overlapped_us;  // communication that is hidden within computing
  std::optional<double> bubble_us;      // the time in `receive` operators, hidden or not
};

// Calls `take` for each row. It warns of a row or file that it cannot read, and continues.
void read_step_times(const std::vector<StepFile>& files, sdk::Sink& warnings,
                     const std::function<void(const StepTime&)>& take);

}  // namespace hccl

// step_trace_time.csv of one rank, and cluster_step_trace_time.csv of all.
#pragma once

#include <functional>

#include "hccl/records.hpp"

namespace hccl {

struct StepFile {
  sdk::Entry entry;
  std::optional<Rank> rank;  // none for the merged file, whose rows say it
};

// One step of one rank, in microseconds. The first three are its disjoint parts.
struct StepTime {
  std::int64_t step = 0;
  Rank rank = 0;
  std::optional<double> computing_us, communication_us, free_us;
  std::optional<double> overlapped_us;  // communication that is hidden within computing
};

// It warns of what it cannot read, and goes on.
void read_step_times(const std::vector<StepFile>& files, sdk::Sink& warnings,
                     const std::function<void(const StepTime&)>& take);

}  // namespace hccl

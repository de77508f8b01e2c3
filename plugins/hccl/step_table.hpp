// Reads step times from a rank's table StepTraceTime, or the merged ClusterStepTraceTime.
#pragma once

#include "hccl/step_times.hpp"

namespace hccl {

// Calls `take` for each row that is a rank's. Returns how many there were, or nullopt if it warned
// of damage. Throws if the database cannot be opened.
std::optional<std::int64_t> read_step_table(const StepFile& file, sdk::Sink& warnings,
                                            const std::function<void(const StepTime&)>& take);

}  // namespace hccl

// Warns of what a job did that its traces do not show, since that limits the diagnosis.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

void warn_of_gaps(const sdk::Entry& input, const RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch

// Reads the traces of one run, and says what they lack.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

// Returns at least one trace, and one for each rank, in order of rank. Throws if none is readable.
RankTraces read_ranks(const sdk::Unit& unit, sdk::Run& run);

// Warns of what the job did, but the traces do not show.
void warn_of_gaps(const sdk::Entry& input, const RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch

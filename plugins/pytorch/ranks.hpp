// Reads the traces of one run.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

// Returns at least one trace, and one for each rank, in order of rank. Throws if none is readable.
RankTraces read_ranks(const sdk::Unit& unit, sdk::Run& run);

}  // namespace pytorch

// Finds each collective's counterparts on the other ranks, and writes the report `collectives`.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

struct Membership {
  sdk::Name sync = 0;     // 0 if its counterparts cannot be told
  sdk::Figure wait_ns{};  // how much longer it took than the shortest of them
};

// Returns a membership for each collective of each rank.
std::vector<std::vector<Membership>> match_collectives(const RankTraces& ranks,
                                                       const sdk::Run& run);

void write_collectives(const RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch

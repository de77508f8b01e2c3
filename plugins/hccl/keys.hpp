// Parses the texts that name a rank, a rank set or a step. They are keys in the JSON files, and
// cells in the databases.
#pragma once

#include "hccl/records.hpp"

namespace hccl {

std::optional<Rank> rank_in(std::string_view text);

// Parses "p2p" or a Python tuple such as "(8, 0)" or "(2,)". Returns null for any other key.
RankSet rank_set_in(std::string_view key);

// Parses "step7". A profile taken without a schedule has only the key "step", which is step 0.
sdk::Figure step_in(std::string_view key);

// Whether an operator's name in a rank's own file stands for a sum. Merging computes those anew.
inline bool is_total_of_rank(std::string_view name) { return name.starts_with("Total"); }

}  // namespace hccl

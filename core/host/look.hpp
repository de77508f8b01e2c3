// A worker's step in the walk of a fleet.
#pragma once

#include "prober.hpp"

namespace analyzer {

// Unlike find_claims(), it enters no folder but an archive's, and accounts for every file.
Sights look_at(const LookRequest& request, Prober& prober, InputTree& tree);

}  // namespace analyzer

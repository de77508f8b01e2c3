// A worker's step in the walk of a fleet.
#pragma once

#include "prober.hpp"

namespace analyzer {

// What a fleet asks of every unit.
Wanted wanted_for_summary();

// Unlike find_claims(), it enters no folder but an archive's, and accounts for every file.
Sights look_at(const LookRequest& request, Prober& prober, InputTree& tree);

// Its errors, and one for each of the plugin's claims that is in no unit and has none.
std::vector<fleet::Record> errors_of(const Located& located, const std::vector<Claim>& claims,
                                     const std::string& plugin);

}  // namespace analyzer

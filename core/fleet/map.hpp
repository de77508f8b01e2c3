#pragma once

#include "fleet/crew.hpp"

namespace analyzer::fleet {

using RecordSink = std::function<void(Record)>;

// Gives at least one record for each unit, in the order of the units.
void map_units(const Crew& crew, const std::vector<Unit>& units, const RecordSink& take);

}  // namespace analyzer::fleet

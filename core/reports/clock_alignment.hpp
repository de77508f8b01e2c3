// Estimates how the clocks of a run's resources differ, so that a timeline can show them together.
#pragma once

#include <map>
#include <string>

#include "model/table.hpp"

namespace analyzer {

// Returns how far each resource's clock is ahead of the first resource's, by the resource's name.
// It reads the report `events`, so it works for saved results too.
std::map<std::string, std::int64_t> clock_leads_ns(const Table& events);

}  // namespace analyzer

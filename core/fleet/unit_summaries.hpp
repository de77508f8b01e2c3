// Turns one unit's result into a fleet's records.
#pragma once

#include "engine/request.hpp"
#include "fleet/summary.hpp"

namespace analyzer::fleet {

// The reports that a summary is made from.
ReportSelection reports_for_summary();

// The id is the same in every process, and wherever the unit's plugin is installed.
std::string unit_id(const Unit& unit);

// A Summariser. It runs in the worker, and returns a packed vector<Record>.
Blob summarise_unit(const Unit& unit, const Result& result);

Record error_record(const Skipped& skipped);

}  // namespace analyzer::fleet

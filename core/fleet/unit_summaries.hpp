// A fleet's records, from what a plugin has located and parsed.
#pragma once

#include "engine/messages.hpp"

namespace analyzer {

// What a fleet asks of every unit.
ReportSelection wanted_for_summary();

// The same in every process, and wherever its plugin is installed.
std::string unit_id(const Unit& unit, const std::string& plugin);

Summaries summaries_of(const SummariseRequest& request, const Result& result);

// Its errors, and one for each of the plugin's claims that is in no unit and has none.
std::vector<Skipped> skipped_by(const Located& located, const std::vector<Claim>& claims,
                                const std::string& plugin);

}  // namespace analyzer

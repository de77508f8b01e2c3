// What a worker makes of one unit of a fleet.
#pragma once

#include "messages.hpp"

namespace analyzer {

// The same in every process, and wherever its plugin is installed.
std::string unit_id(const Unit& unit, const std::string& plugin);

Summaries summaries_of(const SummariseRequest& request, const Result& result);

}  // namespace analyzer

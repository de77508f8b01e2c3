// A fleet in words: its verdict, and the default screen.
#pragma once

#include "render/formats.hpp"

namespace analyzer {

// The first sentence says how many runs there are.
Strings fleet_sentences(const Result& fleet);
// Explains why one of a fleet's reports has no rows.
std::string why_empty(const Table& table, const Row& totals);

// The result must have all the fleet's reports, uncut.
void write_fleet_screen(const Result& fleet, const Style& style, Output& out);

}  // namespace analyzer

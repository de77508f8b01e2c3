// A fleet in words: its verdict, and the default screen.
#pragma once

#include "model/fleet_report.hpp"
#include "render/formats.hpp"

namespace analyzer {

// The first says how many runs there are.
Strings fleet_sentences(const FleetTotals& totals);

// Why the table has no rows.
std::string why_empty(const Table& table, const FleetTotals& totals);

// The report has all its tables, whole. `limit` is the length of each list.
void render_fleet_screen(const FleetReport& report, std::optional<std::size_t> limit,
                         const Style& style, Output& out);

}  // namespace analyzer

// The tables of the summary screen: the costliest groups, queries and tasks. They come below the
// account of the wall time and the findings, and take the lines that those leave.
#pragma once

#include "render/text/screen.hpp"

namespace analyzer {

// Returns a bar of up to `cells` columns.
std::string bar_of(double share, long cells = 10);

// Returns " (3 of 12)", or nothing if all are shown.
std::string shown_of(std::size_t shown, std::size_t all);

// Writes a table under a heading, unless it has no rows. Columns that are all null are left out.
// While its text would be cut too short, the optional columns are dropped in turn, starting with
// the unnamed column of bars.
void write_section(std::string_view title, const std::vector<Column>& columns,
                   std::vector<std::vector<Value>> rows, Clock clock, const Screen& screen);

// `rows` is the usual length of each table, which --limit overrides.
void write_run_tables(const RunResult& run, const Screen& screen, std::size_t rows);

}  // namespace analyzer

// Formats the cells of a table in human units, for the text and Markdown formats.
#pragma once

#include "base/strings.hpp"
#include "model/run_info.hpp"
#include "model/table.hpp"

namespace analyzer {

// Returns a row's cells as printable text, with "-" for null. `clock` is the run's clock.
Strings human_row(const Table& table, const Row& row, Clock clock);

// Turns a table of one row into a row for each column, with the columns `field` and `value`.
Table transposed(const Table& record, Clock clock);

}  // namespace analyzer

// Tables as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/human_units.hpp"
#include "model/run_info.hpp"
#include "model/table.hpp"

namespace analyzer {

// A row's cells as printable text, with "-" for null. `clock` is that of the table's run.
std::vector<std::string> human_row(const Table& table, const Row& row, Clock clock);

// Whether it reads better as a line for each column: one row that is too wide for a screen.
bool is_record(const Table& table);
// That form of it, with the columns `field` and `value`.
Table transposed(const Table& record, Clock clock);

}  // namespace analyzer

// Figures as people read them. The formats for programs never round.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run_info.hpp"
#include "table.hpp"

namespace analyzer {

std::string human_duration(double ns);  // "1.62 s", "12m 05s", "1,204 h"
std::string human_bytes(double bytes);  // "182 MiB"
std::string human_percent(double ratio);
std::string human_count(std::int64_t count);  // "1,204"
// "1 task", "1,204 tasks".
std::string counted(std::int64_t count, std::string_view noun);

// A row's cells as printable text, with "-" for null. `clock` is that of the table's run.
std::vector<std::string> human_row(const Table& table, Row row, Clock clock);

// Whether it reads better as a line for each column: one row that is too wide for a screen.
bool is_record(const Table& table);
// That form of it, with the columns `field` and `value`.
Table transposed(const Table& record, Clock clock);

}  // namespace analyzer

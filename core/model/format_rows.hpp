// Turns a large table into text on several threads, for the formats that write every row.
#pragma once

#include <functional>
#include <string>

#include "model/table.hpp"

namespace analyzer {

using ByteSink = std::function<void(std::string_view)>;

// Appends the text of one row. Each batch of rows gets its own copy of the formatter, and starts
// with an empty `text`.
using RowFormatter = std::function<void(Cells row, std::size_t row_number, std::string& text)>;

// Calls `write` on this thread, with the rows in order.
void format_rows(const Table& table, const RowFormatter& formatter, unsigned threads,
                 const ByteSink& write);

}  // namespace analyzer

#pragma once

#include <functional>
#include <string>

#include "model/table.hpp"
#include "render/output.hpp"

namespace analyzer {

// Appends the text of one row. A new copy gets each stretch of rows, with `text` empty at first.
using RowFormat = std::function<void(std::size_t number, Cells row, std::string& text)>;

// Formats the rows on several threads at once, and writes them in order.
void write_rows(const Table& table, const RowFormat& format, unsigned threads, Output& out);

}  // namespace analyzer

// Turns a large table into text on several threads, for the formats that write every row.
#pragma once

#include <functional>
#include <string>

#include "model/table.hpp"

namespace analyzer {

using ByteSink = std::function<void(std::string_view)>;

// Some rows of one row group, from the index `first` in that group to just before `end`.
struct RowBatch {
  const RowGroup* group;
  std::size_t first, end;
};

// Writes the text of a batch's rows into an empty `text`. Several threads may call it at once.
using BatchFormatter = std::function<void(const RowBatch& rows, std::string& text)>;

// Appends the text of one row. Each batch of rows gets its own copy of the formatter, and starts
// with an empty `text`.
using RowFormatter = std::function<void(Cells row, std::size_t row_number, std::string& text)>;

// These call `write` on this thread, with the rows in order.
void format_batches(const Table& table, const BatchFormatter& formatter, unsigned threads,
                    const ByteSink& write);
void format_rows(const Table& table, const RowFormatter& formatter, unsigned threads,
                 const ByteSink& write);

}  // namespace analyzer

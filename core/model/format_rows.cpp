#include "model/format_rows.hpp"

#include <analyzer/sdk/ahead.hpp>

namespace analyzer {

void format_rows(const Table& table, const RowFormatter& formatter, unsigned threads,
                 const ByteSink& write) {
  constexpr std::size_t rows_per_batch = 512;
  struct Batch {
    const RowGroup* group;
    std::size_t first, end;
    std::string text;
  };
  auto group = table.row_groups.begin();
  std::size_t next = 0;
  const auto take = [&](Batch& batch) {
    if (group == table.row_groups.end()) return false;
    batch.group = &*group;
    batch.first = next;
    batch.end = next = std::min(next + rows_per_batch, group->row_count);
    if (next == group->row_count) {
      ++group;
      next = 0;
    }
    return true;
  };
  const auto prepare = [&](Batch& batch) {
    // Making the readers once is much faster than asking a Row for each cell.
    std::vector<ColumnReader> columns;
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      columns.emplace_back(table, *batch.group, i);
    std::vector<Value> cells(columns.size());
    batch.text.clear();
    const RowFormatter own = formatter;
    for (std::size_t row = batch.first; row < batch.end; ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) columns[i].read(row, cells[i]);
      own(cells, batch.group->first_row + row, batch.text);
    }
  };
  sdk::Ahead<Batch> batches(threads, take, prepare);
  while (const Batch* batch = batches.next()) write(batch->text);
}

}  // namespace analyzer

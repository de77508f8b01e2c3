#include "model/format_rows.hpp"

#include <analyzer/sdk/ahead.hpp>

namespace analyzer {

void format_batches(const Table& table, const BatchFormatter& formatter, unsigned threads,
                    const ByteSink& write) {
  constexpr std::size_t rows_per_batch = 512;
  struct Batch : RowBatch {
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
  sdk::Ahead<Batch> batches(threads, take, [&](Batch& batch) {
    batch.text.clear();
    formatter(batch, batch.text);
  });
  while (const Batch* batch = batches.next()) {
    write(batch->text);
    table.note_read(batch->group->first_row + batch->first, batch->end - batch->first);
  }
}

void format_rows(const Table& table, const RowFormatter& formatter, unsigned threads,
                 const ByteSink& write) {
  const auto format_batch = [&](const RowBatch& rows, std::string& text) {
    std::vector<ColumnReader> columns;
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      columns.emplace_back(table, *rows.group, i);
    std::vector<Value> cells(columns.size());
    const RowFormatter own = formatter;
    for (std::size_t row = rows.first; row < rows.end; ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) columns[i].read(row, cells[i]);
      own(cells, rows.group->first_row + row, text);
    }
  };
  format_batches(table, format_batch, threads, write);
}

}  // namespace analyzer

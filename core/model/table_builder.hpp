// Builds a Table row by row. Only one row group is held in memory, and the others are spooled.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "model/column.hpp"
#include "model/table.hpp"

namespace analyzer {

class TextDecoder;

class TableBuilder {
 public:
  explicit TableBuilder(std::vector<Column> columns, std::string name = {}, std::string title = {});
  // Starts new rows for the same report as `original`. Rows that are not added again count as left
  // out.
  static TableBuilder replacing(const Table& original);

  const std::vector<Column>& columns() const { return table_.columns; }
  std::size_t row_count() const { return table_.row_count + pending_rows_; }

  // Lets add() take texts that may not be UTF-8. The decoder then sees each distinct text, and not
  // each cell. It must outlive this builder.
  void decode_with(TextDecoder& decoder) { decoder_ = &decoder; }

  // Throws std::invalid_argument if the cells do not fit the columns. Texts must be UTF-8. A real
  // that is not finite becomes null.
  void add(Cells row);
  void add(std::initializer_list<Value> row) { add(Cells(row.begin(), row.size())); }
  // For a report that ends in the column `price` only under --price.
  void add(std::initializer_list<Value> row, std::optional<double> price);
  // Adds whole columns at once.
  void add_row_group(std::size_t row_count, const TextList& texts,
                     std::span<const ColumnBytes> values);
  void append(TableBuilder later);
  // Counts rows that are not added, for Table::rows_left_out.
  void leave_out(std::size_t rows) { table_.rows_left_out += rows; }

  Table finish() &&;

 private:
  struct PendingColumn {
    SparseColumn<Name> texts;
    SparseNumberColumn numbers;
    DenseColumn<Type> exact_types;
    Name last_text = no_name;
  };

  void add_cell(const Value& cell, Type column_type, PendingColumn& column);
  Name intern(std::string_view text);
  ByteRange store(std::string_view bytes);
  RowGroup& start_row_group(std::size_t row_count, const TextList& texts);
  void flush();

  Table table_;
  std::size_t original_row_count_ = 0;
  Spool storage_;
  TextDecoder* decoder_ = nullptr;

  // The row group that is being filled.
  std::size_t pending_rows_ = 0;
  std::vector<PendingColumn> pending_;
  TextList texts_;
  std::vector<Name> texts_by_hash_;  // a collision only stores a text twice
};

}  // namespace analyzer

// Builds a Table row by row. Only one row group is held in memory, and the others are spooled.
#pragma once

#include <cmath>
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
  // Does the same for `count` rows, whose cells `cell_at(row, column)` returns. It is much faster,
  // because it goes column by column, where one cell is like the next.
  template <class CellAt>
  void add_rows(std::size_t count, CellAt cell_at);
  // Adds whole columns at once.
  void add_row_group(std::size_t row_count, const TextList& texts,
                     std::span<const ColumnBytes> values);
  void append(TableBuilder later);
  // Counts rows that are not added, for Table::rows_left_out.
  void leave_out(std::size_t rows) { table_.rows_left_out += rows; }

  Table finish() &&;

 private:
  // A row group of this size stays in the processor's cache while it is built or formatted.
  static constexpr std::size_t rows_per_group = 1024;
  static constexpr std::size_t text_bytes_per_group = 256 << 10;

  struct PendingColumn {
    SparseColumn<Name> texts;
    SparseNumberColumn numbers;
    DenseColumn<Type> exact_types;
    Name last_text = no_name;
  };

  [[noreturn]] void refuse(Type of_cell, std::size_t column) const;
  void add_cell(const Value& cell, std::size_t row, Type column_type, PendingColumn& column);
  [[gnu::noinline]] Name intern(std::string_view text);
  ByteRange store(std::string_view bytes);
  RowGroup& start_row_group(std::size_t row_count, const TextList& texts);
  [[gnu::noinline]] void flush();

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

inline void TableBuilder::add_cell(const Value& cell, std::size_t row, Type column_type,
                                   PendingColumn& column) {
  std::int64_t bits = 0;
  if (const auto* text = std::get_if<std::string_view>(&cell)) {
    // Most texts equal the one above them, which saves hashing them.
    if (column.last_text == no_name || texts_[column.last_text - 1] != *text) {
      column.last_text = intern(*text);
    }
    return column.texts.set(row, column.last_text);
  } else if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    bits = *integer;
  } else if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real)) {
    bits = std::bit_cast<std::int64_t>(*real);
  } else if (const auto* flag = std::get_if<bool>(&cell)) {
    bits = *flag ? 1 : 0;
  } else {
    return;
  }
  column.numbers.set(row, bits);
  if (bits == null_number || type_of(cell) != column_type)
    column.exact_types.set(row, type_of(cell));
}

template <class CellAt>
[[gnu::flatten]] void TableBuilder::add_rows(std::size_t count, CellAt cell_at) {
  for (std::size_t first = 0; first < count;) {
    const std::size_t rows = std::min(count - first, rows_per_group - pending_rows_);
    // Check all cells first, so that a refusal leaves no half of a row behind.
    for (std::size_t column = 0; column < pending_.size(); ++column) {
      const Type type = table_.columns[column].type;
      for (std::size_t row = first; row < first + rows; ++row) {
        if (!fits_type(cell_at(row, column), type)) refuse(type_of(cell_at(row, column)), column);
      }
    }
    for (std::size_t column = 0; column < pending_.size(); ++column) {
      const Type type = table_.columns[column].type;
      for (std::size_t i = 0; i < rows; ++i)
        add_cell(cell_at(first + i, column), pending_rows_ + i, type, pending_[column]);
    }
    first += rows;
    pending_rows_ += rows;
    if (pending_rows_ == rows_per_group || texts_.bytes.size() > text_bytes_per_group) flush();
  }
}

}  // namespace analyzer

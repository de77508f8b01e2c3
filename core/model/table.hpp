// The one table type. Every report, comparison, fleet ranking and answer to a query is a Table.
//
// A table is stored by column, in groups of rows, as in Parquet. Each row group interns its own
// texts. All the arrays lie in one block of bytes, so a large table can live in a temporary file
// and pass from a worker to the main process without being copied.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "model/column.hpp"
#include "model/names.hpp"
#include "model/value.hpp"

namespace analyzer {

// Marks a column whose unit differs from row to row. The column `unit` then gives each row's unit.
constexpr const char* unit_of_row = "varies";

struct Column {
  std::string name;
  Type type = Type::text;
  std::string unit;
};

inline Column count_column(std::string name) { return {std::move(name), Type::integer, "count"}; }
inline Column time_column(std::string name) { return {std::move(name), Type::integer, "ns"}; }
inline Column ratio_column(std::string name) { return {std::move(name), Type::real, "ratio"}; }
// An amount in the currency of --price.
inline Column price_column() { return {"price", Type::real, "money"}; }

// A part of a table's storage.
struct ByteRange {
  std::uint64_t offset = 0, size = 0;
};

struct RowGroup {
  struct Chunk {
    ByteRange values;  // a NumberColumn, or for text a column of 1 + the index into the texts
    // The Type of each number that the column's own type would misread: an integer in a column of
    // reals, or a number with the bits of null_number. It is nearly always empty.
    ByteRange exact_types;
  };

  std::size_t first_row = 0, row_count = 0;
  ByteRange text_bytes, text_ends;  // a TextList
  std::vector<Chunk> columns;
};

using Cells = std::span<const Value>;

struct Table;

// A view of one row. The view and the text of its cells are valid until the table moves or dies.
class Row {
 public:
  Row() = default;  // a row without columns
  Row(const Table& table, const RowGroup& group, std::size_t index_in_group)
      : table_(&table), group_(&group), index_(index_in_group) {}

  std::size_t size() const { return group_ ? group_->columns.size() : 0; }
  std::size_t number() const { return group_->first_row + index_; }
  std::vector<Value> cells() const;
  Value operator[](std::size_t column) const;
  // A column that the table lacks reads as null.
  Value operator[](std::string_view column) const;

  // These three return 0 or an empty text for null.
  std::int64_t integer(std::string_view column) const {
    return optional_of<std::int64_t>((*this)[column]).value_or(0);
  }
  double number(std::string_view column) const { return number_of((*this)[column]).value_or(0); }
  std::string_view text(std::string_view column) const {
    return optional_of<std::string_view>((*this)[column]).value_or("");
  }

 private:
  const Table* table_ = nullptr;
  const RowGroup* group_ = nullptr;
  std::size_t index_ = 0;
};

// Use a TableBuilder to make a table. Copies of a table share its storage.
struct Table {
  std::string name;
  std::string title;
  std::vector<Column> columns;
  std::size_t row_count = 0;
  std::size_t rows_left_out = 0;  // the rows that --limit cut
  bool of_plugin = false;         // a plugin's own report, and not one of the host's
  bool may_hold_secrets = false;  // noted while building, so that masking can skip most tables
  std::vector<RowGroup> row_groups;
  Blob storage;

  std::optional<std::size_t> find_column(std::string_view column) const;
  // Throws if the column is missing, which it can be in a saved result that someone edited.
  std::size_t column_at(std::string_view column) const;

  Row row(std::size_t number) const;
  std::vector<Row> rows() const;
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (const RowGroup& group : row_groups) {
      for (std::size_t i = 0; i < group.row_count; ++i) visit(Row(*this, group, i));
    }
  }
};

// Reads one column of one row group. Every read checks its bounds, because the ranges come from a
// worker, where a plugin may have damaged them.
class ColumnReader {
 public:
  ColumnReader(const Table& table, const RowGroup& group, std::size_t column)
      : type_(table.columns[column].type),
        values_(bytes_in(table, group.columns[column].values)),
        exact_types_(bytes_in(table, group.columns[column].exact_types)),
        text_bytes_(bytes_in(table, group.text_bytes)),
        text_ends_(bytes_in(table, group.text_ends)) {}

  // Filling the caller's cell is faster than returning a Value, which would then be copied.
  void read(std::size_t row, Value& cell) const {
    if (type_ == Type::text) return read_text(element<Name>(values_, row), cell);
    const std::int64_t bits = element(values_, row, null_number);
    Type type = element<Type>(exact_types_, row);
    if (type == Type::null && bits != null_number) type = type_;
    switch (type) {
      case Type::integer:
        cell.emplace<std::int64_t>(bits);
        break;
      case Type::real:
        cell.emplace<double>(std::bit_cast<double>(bits));
        break;
      case Type::boolean:
        cell.emplace<bool>(bits != 0);
        break;
      default:
        cell.emplace<std::monostate>();
    }
  }

 private:
  void read_text(Name text, Value& cell) const {
    if (text == no_name) {
      cell.emplace<std::monostate>();
      return;
    }
    const auto start = text == 1 ? 0 : element<std::uint64_t>(text_ends_, text - 2);
    const auto end = element<std::uint64_t>(text_ends_, text - 1);
    cell.emplace<std::string_view>(text_bytes_.substr(start, end - start));
  }
  static std::string_view bytes_in(const Table& table, ByteRange range) {
    return table.storage.bytes().substr(range.offset, range.size);
  }
  template <class T>
  static T element(std::string_view array, std::size_t index, T absent = {}) {
    if (index < array.size() / sizeof(T))
      std::memcpy(&absent, &array[index * sizeof(T)], sizeof(T));
    return absent;
  }

  Type type_;
  std::string_view values_, exact_types_, text_bytes_, text_ends_;
};

inline Value Row::operator[](std::size_t column) const {
  Value cell;
  ColumnReader(*table_, *group_, column).read(index_, cell);
  return cell;
}

}  // namespace analyzer

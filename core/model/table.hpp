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
  std::string_view bytes_in(ByteRange range) const;
  template <class T>
  T element(ByteRange array, std::size_t index, T absent = {}) const;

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

// Checks the bounds, because the ranges come from a worker, where a plugin may have damaged them.
inline std::string_view Row::bytes_in(ByteRange range) const {
  return table_->storage.bytes().substr(range.offset, range.size);
}

template <class T>
T Row::element(ByteRange array, std::size_t index, T absent) const {
  const std::string_view bytes = bytes_in(array);
  if (index < bytes.size() / sizeof(T)) std::memcpy(&absent, &bytes[index * sizeof(T)], sizeof(T));
  return absent;
}

inline Value Row::operator[](std::size_t column) const {
  const RowGroup::Chunk& chunk = group_->columns[column];
  Type type = table_->columns[column].type;
  if (type == Type::text) {
    const auto text = element<Name>(chunk.values, index_);
    if (text == no_name) return {};
    const auto start = text == 1 ? 0 : element<std::uint64_t>(group_->text_ends, text - 2);
    const auto end = element<std::uint64_t>(group_->text_ends, text - 1);
    return bytes_in(group_->text_bytes).substr(start, end - start);
  }
  const std::int64_t bits = element(chunk.values, index_, null_number);
  if (chunk.exact_types.size > 0 && element<Type>(chunk.exact_types, index_) != Type::null) {
    type = element<Type>(chunk.exact_types, index_);
  } else if (bits == null_number) {
    return {};
  }
  if (type == Type::integer) return bits;
  return type == Type::real ? Value(std::bit_cast<double>(bits)) : Value(bits != 0);
}

}  // namespace analyzer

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
    // The arrays of a SparseNumberColumn, or for text those of a column of texts' numbers.
    ByteRange dense, listed;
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
  std::size_t rows_left_out = 0;  // the rows that --limit cut, or that the output does not show
  bool of_plugin = false;         // a plugin's own report, and not one of the host's
  bool may_hold_secrets = false;  // noted while building, so that masking can skip most tables
  std::vector<RowGroup> row_groups;
  Blob storage;

  std::size_t rows_before_cuts() const { return row_count + rows_left_out; }
  std::optional<std::size_t> find_column(std::string_view column) const;
  // Throws if the column is missing, which it can be in a saved result that someone edited.
  std::size_t column_at(std::string_view column) const;

  std::string_view bytes_in(ByteRange range) const {
    return storage.bytes().substr(range.offset, range.size);
  }

  // A table may be far larger than the memory that the analysis took. Whoever reads all of it in
  // order reports each batch of rows here, so that their pages leave memory from time to time.
  void note_read(std::size_t first_row, std::size_t rows) const;

  Row row(std::size_t number) const;
  std::vector<Row> rows() const;
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (const RowGroup& group : row_groups) {
      for (std::size_t i = 0; i < group.row_count; ++i) visit(Row(*this, group, i));
    }
  }
};

// Returns an element of an array that need not be aligned, or `absent` if the array is too short.
template <class T>
T element_of(std::string_view array, std::size_t index, T absent = {}) {
  if (index < array.size() / sizeof(T)) std::memcpy(&absent, &array[index * sizeof(T)], sizeof(T));
  return absent;
}

// Reads the texts of one row group, which are numbered from 1. Like ColumnReader, it checks the
// bounds of every read, because the ranges come from a worker, where a plugin may have damaged
// them.
class TextReader {
 public:
  TextReader(const Table& table, const RowGroup& group)
      : bytes_(table.bytes_in(group.text_bytes)), ends_(table.bytes_in(group.text_ends)) {}

  std::size_t size() const { return ends_.size() / sizeof(std::uint64_t); }
  std::string_view operator[](Name number) const {
    const auto start = number == 1 ? 0 : element_of<std::uint64_t>(ends_, number - 2);
    return bytes_.substr(start, element_of<std::uint64_t>(ends_, number - 1) - start);
  }

 private:
  std::string_view bytes_, ends_;
};

// Reads one column of one row group. That is much faster than asking a Row for each cell.
class ColumnReader {
 public:
  ColumnReader(const Table& table, const RowGroup& group, std::size_t column)
      : type_(table.columns[column].type),
        dense_(table.bytes_in(group.columns[column].dense)),
        listed_(table.bytes_in(group.columns[column].listed)),
        exact_types_(table.bytes_in(group.columns[column].exact_types)),
        texts_(table, group) {}

  // Filling the caller's cell is faster than returning a Value, which would then be copied.
  void read(std::size_t row, Value& cell) const {
    const auto [bits, type] = stored(row);
    switch (type) {
      case Type::text:
        cell.emplace<std::string_view>(texts_[static_cast<Name>(bits)]);
        break;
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

  // A cell as it is stored. Within one row group, cells that are stored alike are equal.
  struct Stored {
    std::int64_t bits = 0;  // for a text, its number
    Type type = Type::null;

    bool operator==(const Stored&) const = default;
  };
  Stored stored(std::size_t row) const {
    if (type_ == Type::text) {
      const std::int64_t number = bits_of(row, no_name);
      return {number, number == no_name ? Type::null : Type::text};
    }
    const std::int64_t bits = bits_of(row, null_number);
    const Type exact_type = element_of<Type>(exact_types_, row);
    return {bits, exact_type == Type::null && bits != null_number ? type_ : exact_type};
  }

 private:
  template <class T>
  std::int64_t bits_of(std::size_t row, T absent) const {
    if (row >= dense_.size() / sizeof(T))
      return listed_.empty() ? absent : find_listed(row, absent);
    // A row group's arrays are too many and too short for the processor to prefetch them itself.
    constexpr std::size_t bytes_ahead = 256;
    __builtin_prefetch(&dense_[std::min(row * sizeof(T) + bytes_ahead, dense_.size() - 1)]);
    return element_of(dense_, row, absent);
  }
  std::int64_t find_listed(std::size_t row, std::int64_t absent) const;

  Type type_;
  std::string_view dense_, listed_, exact_types_;
  TextReader texts_;
};

// Interns the cells of a text column, and looks at each text of a row group only once.
class InterningReader {
 public:
  InterningReader(const Table& table, const RowGroup& group, Names& names)
      : texts_(table, group), names_(names) {}

  // Returns no_name for a cell that is not a text.
  Name name_of(const ColumnReader& column, std::size_t row) {
    const auto [number, type] = column.stored(row);
    if (type != Type::text) return no_name;
    const auto index = static_cast<std::size_t>(number);
    return index < known_.size() && known_[index] != no_name ? known_[index] : intern(index);
  }

 private:
  Name intern(std::size_t number);

  TextReader texts_;
  Names& names_;
  std::vector<Name> known_;  // by the text's number
};

inline Value Row::operator[](std::size_t column) const {
  Value cell;
  ColumnReader(*table_, *group_, column).read(index_, cell);
  return cell;
}

}  // namespace analyzer

#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "model/value.hpp"

namespace analyzer {

// The unit of a column whose rows differ in unit. The table's column `unit` then has each row's.
constexpr const char* unit_of_row = "varies";

struct Column {
  std::string name;
  Type type = Type::text;
  std::string unit;
};

inline Column text_column(std::string name) { return {std::move(name), Type::text, ""}; }
inline Column count_column(std::string name) { return {std::move(name), Type::integer, "count"}; }
inline Column time_column(std::string name) { return {std::move(name), Type::integer, "ns"}; }
inline Column ratio_column(std::string name) { return {std::move(name), Type::real, "ratio"}; }
// In the currency of --price.
inline Column price_column() { return {"price", Type::real, "money"}; }

using Cells = std::span<const Value>;

class TableBuilder;

// A finished report. Its rows are packed bytes, so that a large one can live in a spool file and
// cross between processes as it is.
struct Table {
  std::string name;
  std::string title;
  std::vector<Column> columns;
  std::size_t row_count = 0;
  Blob packed_rows;
  std::size_t rows_left_out = 0;  // by --limit
  bool of_plugin = false;         // and not one of the host's reports
  bool may_hold_secrets = false;  // noted while packing, so that masking can pass most tables by

  std::optional<std::size_t> find_column(std::string_view column) const;
  // For one that it must have. It throws, as a saved result may have been edited.
  std::size_t column_at(std::string_view column) const;
  // The same report with other rows.
  Table with_rows(TableBuilder rows) const;

  // The text of the cells lives as long as the table.
  void for_each_row(const std::function<void(Cells)>& visit) const;
  // Unpacks the row at the start of `rest`, which lies in packed_rows, and steps over it.
  void take_row(std::string_view& rest, std::span<Value> row) const;
};

class TableBuilder {
 public:
  explicit TableBuilder(std::vector<Column> columns)
      : columns_(std::move(columns)), last_texts_(columns_.size()) {}

  const std::vector<Column>& columns() const { return columns_; }
  // Throws if the cells do not fit the columns. Invalid UTF-8 is repaired, and a real that is not
  // finite becomes null.
  void add(Cells row);
  void add(std::initializer_list<Value> row) { add(Cells(row.begin(), row.size())); }
  void append(TableBuilder later);
  Table finish(std::string name = {}, std::string title = {}) &&;

 private:
  struct LastText {
    std::string text;
    std::uint64_t start = 0;  // among the packed rows
  };

  char* room_for(std::size_t bytes);
  void pack_text(std::string_view text, LastText& last);
  void pack_cell(const Value& cell, LastText& last);
  template <class... T>
  void pack(T... values);

  std::vector<Column> columns_;
  std::vector<LastText> last_texts_;  // of each column, the last long one
  std::size_t row_count_ = 0;
  bool may_hold_secrets_ = false;
  Spool rows_;
  std::string packed_row_;
  std::size_t packed_bytes_ = 0;  // of that
};

}  // namespace analyzer

#pragma once

#include <vector>

#include "model/table.hpp"

namespace analyzer {

// One row, with its cells by name. A column that the table lacks is null. It refers to the table.
class Row {
 public:
  Row() = default;  // with no columns
  Row(const Table& table, Cells row) : table_(&table), cells_(row.begin(), row.end()) {}

  Value operator[](std::string_view column) const {
    const auto at = table_ ? table_->find_column(column) : std::nullopt;
    return at ? cells_[*at] : Value();
  }
  Cells row() const { return cells_; }
  std::int64_t integer(std::string_view column) const {
    return optional_of<std::int64_t>((*this)[column]).value_or(0);
  }
  double number(std::string_view column) const { return number_of((*this)[column]).value_or(0); }
  std::string_view text(std::string_view column) const {
    return optional_of<std::string_view>((*this)[column]).value_or("");
  }

 private:
  const Table* table_ = nullptr;
  std::vector<Value> cells_;
};

inline std::vector<Row> rows_of(const Table& table) {
  std::vector<Row> rows;
  table.for_each_row([&](Cells row) { rows.emplace_back(table, row); });
  return rows;
}

}  // namespace analyzer

#include "model/table.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "base/strings.hpp"

namespace analyzer {

std::vector<Value> Row::cells() const {
  std::vector<Value> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = (*this)[i];
  return all;
}

Value Row::operator[](std::string_view column) const {
  const auto index = table_ ? table_->find_column(column) : std::nullopt;
  return index ? (*this)[*index] : Value();
}

std::optional<std::size_t> Table::find_column(std::string_view column) const {
  const Column* found = find_named(columns, column);
  if (!found) return std::nullopt;
  return static_cast<std::size_t>(found - columns.data());
}

std::size_t Table::column_at(std::string_view column) const {
  if (const auto found = find_column(column)) return *found;
  throw std::runtime_error(fmt::format("the report '{}' lacks the column '{}'", name, column));
}

Row Table::row(std::size_t number) const {
  const RowGroup& group =
      *std::prev(std::ranges::upper_bound(row_groups, number, {}, &RowGroup::first_row));
  return {*this, group, number - group.first_row};
}

std::vector<Row> Table::rows() const {
  std::vector<Row> all;
  all.reserve(row_count);
  for_each_row([&](Row row) { all.push_back(row); });
  return all;
}

}  // namespace analyzer

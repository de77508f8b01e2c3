#include "model/table.hpp"

#include <numeric>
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

void Table::note_read(std::size_t first_row, std::size_t rows) const {
  constexpr std::size_t rows_kept_in_memory = 128 << 10;
  if (first_row % rows_kept_in_memory + rows >= rows_kept_in_memory) storage.evict();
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

std::int64_t ColumnReader::find_listed(std::size_t row, std::int64_t absent) const {
  for (std::size_t first = 0, end = listed_.size() / sizeof(ListedCell); first < end;) {
    const std::size_t middle = std::midpoint(first, end);
    const auto cell = element_of<ListedCell>(listed_, middle);
    if (cell.row == row) return cell.value;
    if (cell.row < row) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return absent;
}

Name InterningReader::intern(std::size_t number) {
  if (number > texts_.size()) throw std::out_of_range("a table's cell has no text");
  if (number >= known_.size()) known_.resize(number + 1);
  return known_[number] = names_.intern(texts_[static_cast<Name>(number)]);
}

}  // namespace analyzer

#include "model/table_order.hpp"

#include <algorithm>
#include <numeric>

namespace analyzer {
namespace {

bool precedes(const Value& a, const Value& b, bool descending) {
  if (is_null(a) || is_null(b)) return !is_null(a);
  // Only a real column mixes types.
  if (a.index() != b.index()) {
    return descending ? number_of(b) < number_of(a) : number_of(a) < number_of(b);
  }
  return descending ? b < a : a < b;
}

}  // namespace

Table ordered(const Table& table, const std::vector<SortKey>& keys,
              std::optional<std::size_t> limit) {
  if (keys.empty() && !limit) return table;
  std::vector<Value> row(table.columns.size());
  std::vector<std::string_view> packed_rows;
  for (std::string_view rest = table.packed_rows.bytes(); !rest.empty();) {
    const std::string_view start = rest;
    table.take_row(rest, row);
    packed_rows.push_back(start.substr(0, start.size() - rest.size()));
  }

  std::vector<std::size_t> order(packed_rows.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const auto column = table.find_column(key->column);
    if (!column) continue;
    std::vector<Value> cells;
    table.for_each_row([&](Cells each) { cells.push_back(each[*column]); });
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
      return precedes(cells[a], cells[b], key->descending);
    });
  }
  order.resize(std::min(order.size(), limit.value_or(order.size())));

  TableBuilder rows(table.columns);
  for (const std::size_t index : order) {
    table.take_row(packed_rows[index], row);
    rows.add(row);
  }
  Table sorted = table.with_rows(std::move(rows));
  sorted.packed_rows = sorted.packed_rows.without_file();
  return sorted;
}

}  // namespace analyzer

#include "model/table_order.hpp"

#include <algorithm>

#include "model/table_builder.hpp"

namespace analyzer {
namespace {

bool precedes(const Value& a, const Value& b, bool descending) {
  if (is_null(a) || is_null(b)) return !is_null(a);
  // A column of reals may also hold integers.
  if (a.index() != b.index()) {
    return descending ? number_of(b) < number_of(a) : number_of(a) < number_of(b);
  }
  return descending ? b < a : a < b;
}

}  // namespace

Table sorted(const Table& table, const std::vector<SortKey>& keys,
             std::optional<std::size_t> limit) {
  if (keys.empty() && !limit) return table;
  std::vector<Row> rows = table.rows();
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const auto column = table.find_column(key->column);
    if (!column) continue;
    std::vector<Value> cells;
    table.for_each_row([&](Row row) { cells.push_back(row[*column]); });
    std::ranges::stable_sort(rows, [&](const Row& a, const Row& b) {
      return precedes(cells[a.number()], cells[b.number()], key->descending);
    });
  }
  rows.resize(std::min(rows.size(), limit.value_or(rows.size())));

  TableBuilder builder = TableBuilder::replacing(table);
  for (const Row& row : rows) builder.add(row.cells());
  Table result = std::move(builder).finish();
  // Thousands of runs must not each keep a temporary file open.
  result.storage = result.storage.without_file();
  return result;
}

}  // namespace analyzer

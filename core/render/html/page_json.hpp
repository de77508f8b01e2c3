// The page's data as JSON, which ../page/data.ts describes. Each function gives a whole value, in
// which no text can end the script element around it.
#pragma once

#include <string>

#include "base/strings.hpp"
#include "model/table_builder.hpp"

namespace analyzer::page {

using Json = std::string;

// No table is cut to less than a screenful.
constexpr std::size_t fewest_rows = 20;

// A text is made printable, and a very long one is shortened.
Json json(const Value& value);
Json list(const std::vector<Json>& elements);
Json object(std::initializer_list<std::pair<std::string_view, Json>> members);
Json cells(Cells row);
inline Json cells(std::initializer_list<Value> row) {
  return cells(Cells(row.begin(), row.size()));
}
inline Json cells(const Row& row) { return cells(row.cells()); }
Json texts(const Strings& words);
inline Json count(std::size_t number) { return std::to_string(number); }

// With these of its rows.
Json table_with(const Table& table, const std::vector<Json>& rows);
// With its first rows: as many as fit.
Json table_within(const Table& table, std::size_t most_rows, std::size_t most_bytes);

}  // namespace analyzer::page

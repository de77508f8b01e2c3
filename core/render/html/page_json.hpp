// Builds the JSON that is embedded in the page; page/data.ts has its types. Each function returns a
// whole JSON value, escaped so that no text can close the surrounding script element.
#pragma once

#include <functional>
#include <string>

#include "base/strings.hpp"
#include "model/json_writer.hpp"
#include "model/table.hpp"

namespace analyzer::page {

using Json = std::string;

// A table that is cut to fit the page keeps at least this many rows.
constexpr std::size_t fewest_rows = 20;
constexpr std::size_t longest_whole_text = 100'000;

inline std::size_t bytes_left(std::size_t budget, std::size_t used) {
  return budget - std::min(budget, used);
}

// A text is made printable, and one of more than 2 kB is shortened.
Json json(const Value& value);
// Does the same, but shortens only beyond `longest_whole_text`, so that a stack trace stays whole.
Json whole_json(const Value& value);
// Each member is a key and its JSON.
Json object(std::initializer_list<std::pair<std::string_view, std::string_view>> members);
// Returns an object with the members of both. Neither may be empty.
Json merged(Json first, const Json& second);

// Returns an array that holds `to_json(item)` for each item, in order.
template <class Items, class ToJson = std::identity>
Json list(Items&& items, ToJson to_json = {}) {
  Json all;
  JsonWriter writer(all);
  writer.begin_array();
  for (auto&& item : items) writer.raw(to_json(item));
  writer.end();
  return all;
}

inline Json cells(std::initializer_list<Value> row) { return list(row, json); }
inline Json row_json(const Row& row) { return list(row.cells(), json); }
Json whole_row_json(const Row& row);
// Returns `whole`, which is whole_row_json(row), if it fits. Otherwise it shortens the long texts.
Json row_within(const Row& row, Json whole, std::size_t most_bytes);
// Leaves out empty texts.
Json texts(Strings words);
inline Json count(std::size_t number) { return std::to_string(number); }

// Returns the table's description with `rows`, an array of some of its rows.
Json table_with(const Table& table, const Json& rows);
// Returns the table with as many of its first rows as fit the limits.
Json table_within(const Table& table, std::size_t most_rows, std::size_t most_bytes);

// Returns the type `Verdict`.
Json verdict_json(const std::string& headline, std::string_view tone, const Strings& sentences,
                  const Strings& cautions = {});

}  // namespace analyzer::page

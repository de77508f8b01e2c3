#include "render/html/page_json.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "model/headings.hpp"

namespace analyzer::page {
namespace {

constexpr std::size_t longest_name = 2000;

Json text_json(std::string_view text, std::size_t longest) {
  if (text.size() > longest) {
    // Cut out the middle, since names tend to differ at their ends. Never cut within a character.
    std::size_t head = longest / 2 - 50, tail = text.size() - head;
    while (head > 0 && (text[head] & 0xc0) == 0x80) --head;
    while (tail < text.size() && (text[tail] & 0xc0) == 0x80) ++tail;
    return text_json(fmt::format("{} [… {} left out …] {}", text.substr(0, head),
                                 count_with_noun(static_cast<std::int64_t>(tail - head), "byte"),
                                 text.substr(tail)),
                     longest);
  }
  Json quoted, escaped;
  JsonWriter(quoted).value(printable_lines(text));
  if (quoted.find('<') == Json::npos) return quoted;
  for (const char each : quoted) {
    each == '<' ? escaped += "\\u003c" : escaped += each;
  }
  return escaped;
}

}  // namespace

Json json(const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value))
    return text_json(*text, longest_name);
  Json digits;
  JsonWriter(digits).value(value);
  // A larger integer becomes a string, since JavaScript would round it.
  constexpr std::int64_t most_exact = std::int64_t{1} << 53;
  const std::int64_t integer = optional_of<std::int64_t>(value).value_or(0);
  return integer > most_exact || integer < -most_exact ? '"' + digits + '"' : digits;
}

Json whole_json(const Value& value) {
  const auto* text = std::get_if<std::string_view>(&value);
  return text ? text_json(*text, longest_whole_text) : json(value);
}

Json whole_row_json(const Row& row) { return list(row.cells(), whole_json); }

Json row_within(const Row& row, Json whole, std::size_t most_bytes) {
  return whole.size() <= most_bytes ? std::move(whole) : row_json(row);
}

Json object(std::initializer_list<std::pair<std::string_view, std::string_view>> members) {
  // A member may have megabytes, which growing would copy again.
  std::size_t bytes = 0;
  for (const auto& [key, value] : members) bytes += key.size() + value.size() + sizeof R"("":,)";
  Json all;
  all.reserve(bytes);
  JsonWriter writer(all);
  writer.begin_object();
  for (const auto& [key, value] : members) writer.key(key).raw(value);
  writer.end();
  return all;
}

Json merged(Json first, const Json& second) {
  first.back() = ',';
  first.append(second, 1);
  return first;
}

Json texts(Strings words) {
  std::erase(words, "");
  return list(words, json);
}

Json table_with(const Table& table, const Json& rows) {
  const Strings headings = headings_of(table);
  std::vector<Json> columns;
  for (const Column& each : table.columns) {
    columns.push_back(cells({each.name, name_of(each.type), each.unit, headings[columns.size()]}));
  }
  return object({{"name", json(table.name)},
                 {"title", json(table.title)},
                 {"ofPlugin", json(table.of_plugin)},
                 {"columns", list(columns)},
                 {"rows", rows},
                 {"total", count(table.rows_before_cuts())}});
}

Json table_within(const Table& table, std::size_t most_rows, std::size_t most_bytes) {
  std::vector<Json> rows;
  std::size_t bytes = 0;
  while (rows.size() < table.row_count &&
         (rows.size() < fewest_rows || (rows.size() < most_rows && bytes < most_bytes))) {
    const Row row = table.row(rows.size());
    rows.push_back(row_within(row, whole_row_json(row), bytes_left(most_bytes, bytes)));
    bytes += rows.back().size();
  }
  return table_with(table, list(rows));
}

Json verdict_json(const std::string& headline, std::string_view tone, const Strings& sentences,
                  const Strings& cautions) {
  return object({{"headline", json(headline)},
                 {"tone", json(tone)},
                 {"sentences", texts(sentences)},
                 {"cautions", texts(cautions)}});
}

}  // namespace analyzer::page

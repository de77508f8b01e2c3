#include "draft/sample.hpp"

#include <map>

#include <analyzer/json.hpp>
#include <analyzer/table.hpp>

#include "input/content.hpp"

namespace analyzer {
namespace {

constexpr std::size_t most_sample_bytes = 1 << 20;
constexpr std::size_t most_json_columns = 200;

std::string head_of(const Entry& file) {
  const SourcePtr source = open_content(file, Content::text);
  std::string head(most_sample_bytes, 0);
  const std::size_t size = fill(*source, head);
  // The last line may have been cut, and a value that is cut would mislead.
  const std::size_t last_line_end = head.rfind('\n');
  head.resize(size == head.size() && last_line_end != std::string::npos ? last_line_end : size);
  return head;
}

TableSample sample_of_table(std::string_view text) {
  table::Reader rows(text);
  TableSample sample;
  for (const std::string& heading : rows.headings()) sample.columns.push_back({heading});
  while (rows.next()) {
    if (!rows.problem().empty()) continue;
    ++sample.rows;
    for (std::size_t i = 0; i < sample.columns.size(); ++i) {
      if (!rows.cells()[i].empty()) sample.columns[i].values.emplace_back(rows.cells()[i]);
    }
  }
  return sample;
}

// Collects the plain members of the objects that `record` stands for.
void collect(json::Node& record, std::string& key, const std::function<TableSample&()>& sample) {
  record.on_key([&key](std::string_view each) { key = each; }).on_end([=] { ++sample().rows; });
  record.other_members().on_value([&key, sample](const json::Value& value) {
    if (!value.is_scalar()) return;
    std::vector<SampleColumn>& columns = sample().columns;
    auto column = std::ranges::find(columns, key, &SampleColumn::heading);
    if (column == columns.end() && columns.size() == most_json_columns) return;
    if (column == columns.end()) column = columns.insert(column, {key});
    // A mapping sees true and false as 1 and 0.
    if (value.kind == json::Kind::boolean) {
      column->values.emplace_back(value.text == "true" ? "1" : "0");
    } else if (value.kind != json::Kind::null && !value.text.empty()) {
      column->values.emplace_back(value.text);
    }
  });
}

// The rows are the lines, or else the objects in the list at the top or in its longest member.
TableSample sample_of_json(std::string_view text) {
  std::string key, list_key;
  TableSample of_lines{true};
  json::Node line;
  collect(line, key, [&]() -> TableSample& { return of_lines; });
  json::Reader line_reader(line);
  if (line_reader.read_text(text).state == json::Ending::trailing_text) {
    of_lines = {true};
    for (const std::string_view each : sdk::split(text, '\n')) line_reader.read_text(each);
    return of_lines;
  }
  std::map<std::string, TableSample> by_path;
  json::Node root;
  root.on_key([&](std::string_view each) { list_key = std::string(each) + "[]"; });
  for (json::Node* record : {&root.elements(), &root.other_members().elements()})
    collect(*record, key, [&]() -> TableSample& { return by_path[list_key]; });
  json::Reader(root).read_text(text);
  const auto longest =
      std::ranges::max_element(by_path, {}, [](const auto& each) { return each.second.rows; });
  if (longest == by_path.end()) return {};
  return {true, longest->first, longest->second.columns, longest->second.rows};
}

}  // namespace

std::optional<TableSample> read_table_sample(const Entry& file) {
  if (file.is_folder()) return std::nullopt;
  const std::string head = head_of(file);
  const std::size_t first = head.find_first_not_of(" \t\r\n[");
  if (first == std::string::npos || head.find('\0') != std::string::npos) return std::nullopt;
  TableSample sample = head[first] == '{' ? sample_of_json(head) : sample_of_table(head);
  return sample.rows > 0 && sample.columns.size() > 1 ? std::optional(std::move(sample))
                                                      : std::nullopt;
}

}  // namespace analyzer

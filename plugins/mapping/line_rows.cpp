// The format `lines`: each line that matches a regular expression is a row, and the named groups
// are its columns. A log has other lines too, so these are skipped without a warning.
#include <re2/re2.h>

#include "mapping/rows.hpp"

namespace mapping {

bool lines_fit(const Input& input, std::string_view head) {
  return std::ranges::any_of(sdk::split(head, '\n'), [&](std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    return RE2::PartialMatch({line.data(), line.size()}, *input.line_pattern);
  });
}

void read_lines(const RowRequest& request, RowSink& sink) {
  const RE2& pattern = *request.input.line_pattern;
  Strings names;
  std::map<std::string, int> groups;
  for (const auto& [name, number] : pattern.NamedCapturingGroups())
    groups[table::heading_key(names.emplace_back(name))] = number;
  check_used_columns(
      request, [&](const std::string& name) { return groups.contains(table::heading_key(name)); },
      names);
  std::vector<int> numbers;  // 0 for a column that is not a group
  for (const InputColumn& column : request.columns)
    numbers.push_back(groups[table::heading_key(column.name)]);

  std::vector<re2::StringPiece> found(pattern.NumberOfCapturingGroups() + 1);
  std::vector<std::string_view> cells(numbers.size());
  bool has_matched = false;
  sdk::Lines lines(request.file.open_text());
  while (const auto line = lines.next()) {
    if (!pattern.Match({line->data(), line->size()}, 0, line->size(), RE2::UNANCHORED, found.data(),
                       static_cast<int>(found.size()))) {
      continue;
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] > 0) cells[i] = {found[numbers[i]].data(), found[numbers[i]].size()};
    }
    has_matched = true;
    sink.add_row(cells, {lines.place().line}, 0);
  }
  if (!has_matched) throw request.file.error("no line matches the mapping's input.pattern");
}

}  // namespace mapping

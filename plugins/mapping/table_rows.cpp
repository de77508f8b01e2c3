// The format `table`: separated values, or columns of fixed width.
#include "mapping/rows.hpp"

namespace mapping {
namespace {

// The exact spelling wins over another, and that wins over a synonym.
std::optional<std::size_t> index_among(std::span<const std::string> headings, const Input& input,
                                       const std::string& name) {
  const std::string key = table::heading_key(name);
  auto found = std::ranges::find(headings, name);
  if (found == headings.end()) found = std::ranges::find(headings, key, table::heading_key);
  if (found == headings.end() && !input.synonyms.empty()) {
    found = std::ranges::find(headings, key,
                              [&](const std::string& each) { return column_key(input, each); });
  }
  return found == headings.end() ? std::nullopt : std::optional(found - headings.begin());
}

HasColumn is_among(std::span<const std::string> headings, const Input& input) {
  return [headings, &input](const std::string& name) {
    return index_among(headings, input, name).has_value();
  };
}

table::Layout layout_of(const Input& input) {
  table::Layout layout = input.layout;
  if (input.required_columns.empty()) return layout;
  layout.is_heading = [&input](std::span<const std::string> cells) {
    return has_required_columns(input, is_among(cells, input));
  };
  return layout;
}

// Looks for any heading at all, in order to say which column it lacks.
[[noreturn]] void explain_missing_heading(const RowRequest& request) {
  const Input& input = request.input;
  const table::Reader any_table(request.file.open_text(), input.layout);
  const Strings& headings = any_table.headings();
  if (!headings.empty()) check_required_columns(input, is_among(headings, input), headings);
  if (!input.layout.columns.empty()) {
    throw request.file.error("none of its first lines has " +
                             std::to_string(input.layout.columns.size()) + " cells");
  }
  std::string wanted;
  for (const Strings& choices : input.required_columns)
    wanted += (wanted.empty() ? " with the columns " : " and ") + choices.front();
  throw request.file.error("none of its first lines is the heading of a table" + wanted);
}

}  // namespace

bool table_fits(const Input& input, std::string_view head) {
  return !table::Reader(head, layout_of(input)).headings().empty();
}

void read_table(const RowRequest& request, RowSink& sink) {
  table::Reader rows(request.file.open_text(), layout_of(request.input));
  const Strings& headings = rows.headings();
  if (headings.empty()) explain_missing_heading(request);
  check_used_columns(request, is_among(headings, request.input), headings);
  std::vector<std::optional<std::size_t>> indices;
  for (const InputColumn& column : request.columns)
    indices.push_back(index_among(headings, request.input, column.name));

  std::vector<std::string_view> cells(indices.size());
  std::string problem;
  for (bool has_row = rows.next(); has_row;) {
    if (!rows.problem().empty()) {
      problem = rows.problem();
      const sdk::Place place = rows.place();
      has_row = rows.next();
      // The last row may span lines that are yet to be written.
      const bool may_go_on = !has_row && !request.input.layout.multiline_columns.empty();
      if (!may_go_on || !request.file.is_watched()) sink.add_loss(place, "skipped a row", problem);
      continue;
    }
    const std::span<const std::string_view> all = rows.cells();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (indices[i]) cells[i] = all[*indices[i]];
    }
    sink.add_row(cells, rows.place(), 0);
    has_row = rows.next();
  }
}

}  // namespace mapping

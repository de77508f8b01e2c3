#include "store/sql_cells.hpp"

#include "model/json_writer.hpp"

namespace analyzer {

std::vector<Segment> segments_of(const SqlTable& table) {
  std::vector<Segment> segments;
  std::int64_t rowid = 1;
  for (const SqlPart& part : table.parts) {
    const auto layout = std::make_shared<Segment::Layout>();
    layout->sources.resize(table.columns.size());
    for (std::size_t i = 0; i < part.column_names.size(); ++i) {
      const auto position = table.find_column(part.column_names[i]);
      if (position) {
        layout->sources[*position] = i;
      } else {
        layout->folded.push_back(i);
      }
    }
    for (const RowGroup& group : part.rows.row_groups) {
      segments.push_back({&part, &group, layout, rowid});
      rowid += static_cast<std::int64_t>(group.row_count);
    }
  }
  return segments;
}

void SqlCells::open_column(std::uint32_t segment, std::size_t column) {
  const Segment& place = segments_[segment];
  columns_[column] = {segment};
  if (const auto source = place.layout->sources[column])
    columns_[column].reader.emplace(place.part->rows, *place.group, *source);
}

// Gives the cell of a column that the row's report does not store.
void SqlCells::make_up(Position position, std::size_t column, Value& cell) {
  const std::optional<std::string>& run = segments_[position.segment].part->run;
  if (column == 0 && run) {
    cell.emplace<std::string_view>(*run);
  } else if (is_other_columns(column)) {
    cell = fold(position);
  } else {
    cell.emplace<std::monostate>();
  }
}

std::string_view SqlCells::fold(Position position) {
  const Segment& segment = segments_[position.segment];
  const Table& report = segment.part->rows;
  const Row row(report, *segment.group, position.row);
  other_columns_.clear();
  JsonWriter json(other_columns_);
  json.begin_object();
  for (const std::size_t source : segment.layout->folded) {
    const Value cell = row[source];
    if (!is_null(cell)) json.member(report.columns[source].name, cell);
  }
  json.end();
  return other_columns_;
}

}  // namespace analyzer

// A large table is inserted many rows at a time, since each run of a statement costs as much as a
// row. A statement keeps its parameters between runs, and most cells equal the one that their
// parameter had before, such as a name or a zero. Only the others are bound again.
#include "store/row_inserter.hpp"

#include <fmt/format.h>

#include "store/sql_cells.hpp"

namespace analyzer {
namespace {

// OR FAIL tells SQLite that it need not undo the earlier rows if one fails, which saves a journal.
std::string insert_statement(const SqlTable& table, std::size_t rows) {
  const std::string row = "(" + join(Strings(table.columns.size(), "?")) + ")";
  return fmt::format("INSERT OR FAIL INTO {} VALUES {}", sql_name(table.name),
                     join(Strings(rows, row)));
}

class RowInserter {
 public:
  RowInserter(const Database& database, const SqlTable& table, const std::vector<Segment>& segments,
              std::size_t rows_at_once)
      : statement_(database, insert_statement(table, rows_at_once)),
        cells_(table, segments),
        column_count_(table.columns.size()),
        bound_(rows_at_once * column_count_) {}

  // Binds the row's cells, and runs the statement once it has all its rows.
  void add(Position position) {
    for (std::size_t column = 0; column < column_count_; ++column, ++next_parameter_) {
      const ColumnReader* reader = cells_.reader_of(position.segment, column);
      const BoundCell cell{position.segment,
                           reader ? reader->stored(position.row) : ColumnReader::Stored()};
      if (cell == bound_[next_parameter_] && !cells_.is_other_columns(column)) continue;
      bound_[next_parameter_] = cell;
      bind(position, column);
    }
    if (next_parameter_ < bound_.size()) return;
    statement_.run();
    next_parameter_ = 0;
  }

 private:
  struct BoundCell {
    std::uint32_t segment = UINT32_MAX;
    ColumnReader::Stored stored;

    bool operator==(const BoundCell&) const = default;
  };

  void bind(Position position, std::size_t column) {
    Value cell;
    cells_.read(position, column, cell);
    statement_.bind(next_parameter_, cell,
                    cells_.is_other_columns(column) ? Statement::Text::copied
                                                    : Statement::Text::kept_by_caller);
  }

  Statement statement_;
  SqlCells cells_;
  const std::size_t column_count_;
  std::vector<BoundCell> bound_;  // by parameter
  std::size_t next_parameter_ = 0;
};

}  // namespace

void create_table(const Database& database, const SqlTable& table) {
  database.execute(
      fmt::format("CREATE TABLE {} {}", sql_name(table.name), column_definitions(table)));
}

void insert_rows(const Database& database, const SqlTable& table) {
  // Rows often repeat in cycles of two to six, such as the transports of an operator. With a
  // multiple of all these, each parameter stays at its place in the cycle.
  constexpr std::size_t most_rows_at_once = 60;
  constexpr std::size_t most_parameters = 4000;
  const std::size_t rows_at_once =
      std::clamp<std::size_t>(most_parameters / table.columns.size(), 1, most_rows_at_once);
  const std::vector<Segment> segments = segments_of(table);
  std::size_t rows_left = table.row_count();
  const std::size_t last_rows = rows_left % rows_at_once;
  std::optional<RowInserter> inserter;
  database.execute("BEGIN");
  for (Position at; at.segment < segments.size(); at = {at.segment + 1, 0}) {
    const Segment& segment = segments[at.segment];
    for (; at.row < segment.group->row_count; ++at.row, --rows_left) {
      if (!inserter || rows_left == last_rows)
        inserter.emplace(database, table, segments, std::min(rows_left, rows_at_once));
      inserter->add(at);
    }
    segment.part->rows.note_read(segment.group->first_row, at.row);
  }
  database.execute("COMMIT");
}

}  // namespace analyzer

// Finds the cells of an SQL table in the reports that it is made of.
#pragma once

#include <memory>

#include "store/schema.hpp"

namespace analyzer {

// A row group of one part, with the place of each SQL column in it.
struct Segment {
  struct Layout {
    std::vector<std::optional<std::size_t>> sources;  // for each SQL column
    std::vector<std::size_t> folded;                  // the columns that go into `other_columns`
  };

  const SqlPart* part;
  const RowGroup* group;
  std::shared_ptr<const Layout> layout;
  std::int64_t first_rowid;
};

std::vector<Segment> segments_of(const SqlTable& table);

struct Position {
  std::uint32_t segment = 0, row = 0;
};

// Reads cells in any order, but is fastest while they come from one segment.
class SqlCells {
 public:
  // The table and its segments must outlive this object.
  SqlCells(const SqlTable& table, const std::vector<Segment>& segments)
      : table_(table), segments_(segments), columns_(table.columns.size()) {}

  // The text of `other_columns` is valid until the next call, and any other as long as the table.
  [[gnu::always_inline]] void read(Position position, std::size_t column, Value& cell) {
    const ColumnReader* reader = reader_of(position.segment, column);
    reader ? reader->read(position.row, cell) : make_up(position, column, cell);
  }
  bool is_other_columns(std::size_t column) const {
    return table_.is_folded && column + 1 == columns_.size();
  }
  // Returns null if the segment's report does not store that column.
  const ColumnReader* reader_of(std::uint32_t segment, std::size_t column) {
    OpenColumn& open = columns_[column];
    if (open.segment != segment) open_column(segment, column);
    return open.reader ? &*open.reader : nullptr;
  }

 private:
  struct OpenColumn {
    std::uint32_t segment = UINT32_MAX;
    std::optional<ColumnReader> reader;
  };

  [[gnu::noinline]] void open_column(std::uint32_t segment, std::size_t column);
  void make_up(Position position, std::size_t column, Value& cell);
  [[gnu::noinline]] std::string_view fold(Position position);

  const SqlTable& table_;
  const std::vector<Segment>& segments_;
  std::vector<OpenColumn> columns_;
  std::string other_columns_;
};

}  // namespace analyzer

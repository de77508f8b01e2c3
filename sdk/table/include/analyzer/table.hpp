// A reader for tables in text files, as programs print them and as spreadsheets save them. Link
// `Analyzer::table` to use it:
//
//   table::Reader rows(file.open_text());
//   const auto elapsed = rows.column("elapsed");
//   table::ValueReader values;
//   while (elapsed && rows.next()) {
//     if (rows.problem().empty()) use(values.duration_ns(rows.cells()[*elapsed]));
//   }
//
// The reader finds the heading below any title, and learns from it how the cells are divided: by a
// separator, by the line of dashes below the heading, or by spaces. Cells may be quoted as in CSV.
// It skips empty rows, repeated headings and a last row of totals.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <analyzer/sdk/input.hpp>
#include <analyzer/values.hpp>

namespace analyzer::table {

// Returns the heading in lower case, without spaces, "-" and any "_" after its start. Two headings
// name the same column if these keys are equal, as those of "JobID" and "job id" are.
std::string heading_key(std::string_view heading);

// What a plugin knows about its tables. Every member is optional.
struct Layout {
  // Returns whether these cells are the heading. Without it, the reader takes the widest of the
  // first lines that consists of words and is as wide as the next row.
  std::function<bool(std::span<const std::string> cells)> is_heading{};
  // The names of the columns, for a table that has no heading.
  std::vector<std::string> columns{};
  // The text between cells. By default, the reader tries a tab, "|", ";" and ",".
  std::string separator{};
  // The number of bytes in each column, for a table of fixed width that has no line of dashes.
  std::vector<std::size_t> widths{};
  // The heading of a column that, if it is the last, takes the rest of the line with any
  // separators.
  std::string rest_of_line{};
  // The headings of the columns whose cells may span lines without quotes.
  std::vector<std::string> multiline_columns{};
};

// Reads one table, row by row.
class Reader {
 public:
  // Takes over a stream, and reads it up to the heading.
  explicit Reader(sdk::Stream stream, const Layout& layout = {});
  // Reads a text in memory, such as the start of a file. The text must outlive the reader.
  explicit Reader(std::string_view text, const Layout& layout = {});
  // Closes the stream.
  ~Reader();

  // Returns the columns' headings. There are none if no heading was found.
  const std::vector<std::string>& headings() const;
  // Returns the index of the first column whose `heading_key()` matches, or nullopt.
  std::optional<std::size_t> column(std::string_view heading) const;

  // Moves to the next row. Returns false at the end.
  bool next();
  // Returns why the current row cannot be used, as in "it has 3 cells, and the heading has 5", or
  // an empty string if it can.
  const std::string& problem() const;
  // Returns one cell for each heading, without quotes and outer spaces, if the row has no problem.
  // The cells are valid until the next call of `next()`.
  std::span<const std::string_view> cells() const;
  // Returns the number of the line at which the current row begins.
  sdk::Place place() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace analyzer::table

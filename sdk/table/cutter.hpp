// Cuts one line of a table into its cells.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace analyzer::table {

class Cutter {
 public:
  // With neither a separator nor starts, cells are divided by runs of spaces.
  std::string separator;
  std::vector<std::size_t> starts;  // the offset of each column, in a table of fixed width
  bool has_gaps = false;            // a space precedes each start, which reveals a shifted row
  bool may_shift = false;           // a shifted row is cut at its spaces instead
  std::size_t most_cells = 0;       // if not 0, the cell of this number takes the rest of the line

  // The cells point into `line` and into this object. A shifted row gives no cells.
  std::vector<std::string_view>& cut(std::string_view line);
  // Returns whether the last line had a cell that opens a quote and never closes it.
  bool has_open_quote() const { return has_open_quote_; }

 private:
  bool is_at_last_cell() const { return cells_.size() + 1 == most_cells; }
  void cut_at_separators(std::string_view rest);
  bool take_quoted_cell(std::string_view& rest);
  void cut_at_starts(std::string_view line);
  void cut_at_spaces(std::string_view rest);

  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
  bool has_open_quote_ = false;
};

// Returns the offset of each run of characters other than spaces.
std::vector<std::size_t> word_starts(std::string_view line);

}  // namespace analyzer::table

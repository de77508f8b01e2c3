// Turns the rows of a saved database's table back into one run's report.
#pragma once

#include <map>

#include "base/strings.hpp"
#include "model/table_builder.hpp"

namespace analyzer {

// One report of one run, as the catalogue tables describe it.
struct SavedReport {
  Table report;         // has the saved row count, but no rows yet
  Strings sql_columns;  // in quotes, or empty for a column that is kept in `other_columns`
};

class ReportRestorer {
 public:
  // Adds the SQL columns that the report needs to `selected`, which all runs of a table share.
  ReportRestorer(const SavedReport& saved, Strings& selected);

  // Takes a row of the selected columns. Throws std::invalid_argument if it does not fit.
  void add(Cells row);

  TableBuilder rows;

 private:
  void unfold(std::string_view object);

  std::vector<std::optional<std::size_t>> sources_;  // for each column that SQL has too
  std::optional<std::size_t> other_columns_at_;
  std::map<std::string, std::size_t, std::less<>> folded_;  // the other columns, by name
  std::vector<Value> cells_;
  Strings unfolded_texts_;  // by column
};

}  // namespace analyzer

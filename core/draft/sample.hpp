// Reads the headings and the first rows of a table or a JSON log that no plugin knows.
#pragma once

#include <optional>

#include "base/strings.hpp"
#include "input/entry.hpp"

namespace analyzer {

struct SampleColumn {
  std::string heading;
  Strings values;  // without the empty ones
};

struct TableSample {
  bool is_json = false;
  std::string records_path;  // in JSON, the list that holds the rows, unless they are at the top
  std::vector<SampleColumn> columns;
  std::size_t rows = 0;
};

// Returns nullopt unless the file has headings, and at least one row under them.
std::optional<TableSample> read_table_sample(const Entry& file);

}  // namespace analyzer

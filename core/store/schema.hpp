// Arranges a result as SQL tables, for queries and for saved databases.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/result.hpp"

namespace analyzer {

// The rows that one run contributes to an SQL table.
struct SqlPart {
  std::optional<std::string> run;  // the value of the first column, `run`, if the table has it
  Table rows;
  Strings column_names;  // the SQL name of each column of `rows`
};

// The same report of all runs, one below the other.
struct SqlTable {
  std::string name;
  std::vector<Column> columns;  // the parts' columns; the type is null if they disagree
  std::vector<SqlPart> parts;
  // Whether the parts have more columns than SQLite allows. The last column is then
  // `other_columns`, which holds a row's cells of all those that `columns` lacks as a JSON object.
  bool is_folded = false;
  std::unordered_map<std::string, std::size_t> positions;  // in `columns`, by lower-case name

  std::size_t row_count() const {
    std::size_t rows = 0;
    for (const SqlPart& part : parts) rows += part.rows.row_count;
    return rows;
  }
  // Ignores case, as SQL does. It does not find `other_columns`, which no part has.
  std::optional<std::size_t> find_column(std::string_view column) const;
};

constexpr const char* other_columns = "other_columns";

inline std::string sql_table_name(const RunInfo& run, const Table& report) {
  return sql_table_name(report.of_plugin ? run.plugin : "", report.name);
}

// The tables that describe the others come first, so that they survive in a file that is cut off.
// A folded table keeps its first columns, and those among `wanted_columns`, which are in lower
// case.
std::vector<SqlTable> sql_tables(const Result& result, const Strings& wanted_columns = {});

// Returns `("name" TYPE, ...)`, for CREATE TABLE.
std::string column_definitions(const SqlTable& table);

}  // namespace analyzer

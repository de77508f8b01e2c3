// A result as SQL tables. docs/sql.md describes them.
#pragma once

#include <functional>

#include "model/result.hpp"
#include "store/database.hpp"

namespace analyzer {

// In a saved database's header: "ANLZ", and the version of these tables.
constexpr std::int64_t sql_application_id = 0x414e4c5a;
constexpr std::int64_t sql_schema_version = 1;

// The rows that one run adds to a table.
struct SqlPart {
  std::optional<std::string> run;  // for a first column of that name
  Table rows;
  Strings columns;  // their names in SQL
};

struct SqlTable {
  std::string name;
  std::vector<Column> columns;  // of all parts; the type is null where they differ
  std::vector<SqlPart> parts;
};

// In lower case. `plugin` is empty for one of the host's reports.
std::string sql_table_name(std::string_view plugin, std::string_view report);
inline std::string sql_table_name(const RunInfo& run, const Table& report) {
  return sql_table_name(report.of_plugin ? run.plugin : "", report.name);
}

// Those that describe the others come first, so that they survive in a file that is cut off.
std::vector<SqlTable> sql_tables(const Result& result);
// One that belongs to no run.
SqlTable sql_table(const Table& list);

void create_table(const Database& database, const SqlTable& table);
// A column that `is_needed` rejects stays null.
void fill_table(const Database& database, const SqlTable& table,
                const std::function<bool(const std::string& column)>& is_needed = {});

// The host's reports, with their columns and no rows.
std::vector<Table> blank_reports();

}  // namespace analyzer

#include "store/schema.hpp"

#include <set>

#include <analyzer/sdk/text.hpp>

#include "model/report_schemas.hpp"
#include "store/database.hpp"

namespace analyzer {
namespace {

// Appends underscores until the name is not taken. Case is ignored, as it is in SQL.
std::string unique_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(sdk::lower_case(name)).second) name += '_';
  return name;
}

Strings sql_column_names(const Table& table, bool has_run_column) {
  // The rows' order is read from _rowid_.
  std::set<std::string> taken{"_rowid_"};
  if (has_run_column) taken.insert("run");
  Strings names;
  for (const Column& column : table.columns) {
    std::string name = column.name == "group" ? "group_name" : column.name;
    std::ranges::replace(name, '\0', '_');
    names.push_back(unique_name(std::move(name), taken));
  }
  return names;
}

void add_column(SqlTable& table, Column column) {
  table.positions.emplace(sdk::lower_case(column.name), table.columns.size());
  table.columns.push_back(std::move(column));
}

void add_part(SqlTable& table, const Table& rows, std::optional<std::string> run) {
  if (run && table.columns.empty()) add_column(table, {"run"});
  Strings names = sql_column_names(rows, run.has_value());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto position = table.find_column(names[i]);
    if (!position) {
      add_column(table, {names[i], rows.columns[i].type, rows.columns[i].unit});
      continue;
    }
    Column& known = table.columns[*position];
    names[i] = known.name;
    if (known.type != rows.columns[i].type) known.type = Type::null;
    if (known.unit != rows.columns[i].unit) known.unit.clear();
  }
  table.parts.push_back({std::move(run), rows, std::move(names)});
}

void fold_if_too_wide(SqlTable& table, const Strings& wanted_columns) {
  constexpr std::size_t sqlite_column_limit = 2000;
  // Each column costs time and a byte in every row, although few runs have it.
  constexpr std::size_t first_columns_kept = 200;
  if (table.columns.size() <= sqlite_column_limit) return;
  table.positions.clear();
  for (Column& column : std::exchange(table.columns, {})) {
    const std::string name = sdk::lower_case(column.name);
    const bool is_kept =
        table.columns.size() < first_columns_kept || contains(wanted_columns, name);
    if (is_kept && name != other_columns) add_column(table, std::move(column));
  }
  table.columns.push_back({other_columns});
  table.is_folded = true;
}

// Returns a run's row of `runs`: its RunInfo, followed by the other columns of `overview`.
Table run_row(const RunResult& run) {
  const RunInfo& info = run.info;
  std::vector<Column> columns = find_named(sql_only_tables(), "runs")->table_columns();
  columns.erase(columns.begin());  // add_part() supplies `run`
  std::vector<Value> cells{
      info.input,          info.plugin,           info.name,
      info.complete,       name_of(info.outcome), text_or_null(info.cause),
      name_of(info.clock), info.tasks_nest,       or_null(info.slice.group_by)};
  if (const Table* overview = run.report("overview")) {
    const Row overview_row = run.overview();
    for (const Column& column : overview->columns) {
      if (find_named(columns, column.name)) continue;
      columns.push_back(column);
      cells.push_back(overview_row[column.name]);
    }
  }
  TableBuilder row(std::move(columns));
  row.add(cells);
  return std::move(row).finish();
}

TableBuilder start_sql_table(const std::string& name) {
  return TableBuilder(find_named(sql_only_tables(), name)->table_columns(), name);
}

SqlTable standalone_table(const Table& rows) {
  SqlTable table{rows.name};
  add_part(table, rows, std::nullopt);
  return table;
}

class Schema {
 public:
  // Creates the host's tables even if they stay empty, so that a query can rely on them.
  Schema() {
    add_part(runs_, run_row({.reports = {start_report("overview").finish()}}), "");
    runs_.parts.clear();
    for (const ReportSchema& schema : common_reports()) {
      if (schema.name == "overview") continue;
      const Table empty = start_report(schema.name).finish();
      add_part(report_tables_.emplace_back(SqlTable{empty.name}), empty, "");
    }
  }

  void add(const RunResult& run) {
    const std::string& label = run.label;
    add_part(runs_, run_row(run), label);
    for (const auto& [name, value] : run.info.attributes) attributes_.add({label, name, value});
    for (const auto& [name, value] : run.info.settings) settings_.add({label, name, value});
    for (const std::string& each : run.info.slice.where) conditions_.add({label, each});
    for (const std::string& each : run.warnings) warnings_.add({label, each});
    std::set<std::string> taken{"attributes", "conditions", "errors",   "report_columns",
                                "reports",    "settings",   "warnings", "model"};
    if (run.model) add_part(model_, *run.model, label);
    for (const Table& report : run.reports) {
      const std::string name = unique_name(sql_table_name(run.info, report), taken);
      described_.push_back({label, &report, name});
      if (name == runs_.name) continue;
      if (!find_named(report_tables_, name)) report_tables_.push_back({name});
      add_part(*find_named(report_tables_, name), report, label);
    }
  }

  std::vector<SqlTable> finish(const std::vector<InputError>& errors,
                               const Strings& wanted_columns) && {
    for (SqlTable& table : report_tables_) fold_if_too_wide(table, wanted_columns);
    for (const auto& [run, report, table] : described_) describe(run, *report, table);
    TableBuilder unread = start_sql_table("errors");
    for (const InputError& error : errors) unread.add({error.input, error.message});
    std::vector<SqlTable> tables{std::move(runs_)};
    for (TableBuilder* rows :
         {&reports_, &columns_, &conditions_, &warnings_, &unread, &attributes_, &settings_}) {
      tables.push_back(standalone_table(std::move(*rows).finish()));
    }
    // The largest tables go last.
    std::stable_partition(report_tables_.begin(), report_tables_.end(), [](const SqlTable& table) {
      return std::ranges::none_of(table.parts, [](const SqlPart& part) {
        return part.rows.of_plugin || part.rows.name == "events";
      });
    });
    append_all(tables, report_tables_);
    if (!model_.parts.empty()) tables.push_back(std::move(model_));
    return tables;
  }

 private:
  void describe(const std::string& run, const Table& report, const std::string& table) {
    reports_.add({run, report.name, table, report.title, report.of_plugin,
                  static_cast<std::int64_t>(report.row_count),
                  static_cast<std::int64_t>(report.rows_left_out)});
    const Strings names = sql_column_names(report, true);
    const SqlTable* holder = find_named(report_tables_, table);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Column& column = report.columns[i];
      const bool is_folded = holder && !holder->find_column(names[i]);
      columns_.add({run, table, is_folded ? Value() : names[i], column.name, name_of(column.type),
                    column.unit});
    }
  }

  struct PlacedReport {
    std::string run;
    const Table* report;
    std::string table;
  };

  std::vector<PlacedReport> described_;
  SqlTable runs_{"runs"}, model_{"model"};
  std::vector<SqlTable> report_tables_;
  TableBuilder reports_ = start_sql_table("reports");
  TableBuilder columns_ = start_sql_table("report_columns");
  TableBuilder conditions_ = start_sql_table("conditions");
  TableBuilder warnings_ = start_sql_table("warnings");
  TableBuilder attributes_ = start_sql_table("attributes");
  TableBuilder settings_ = start_sql_table("settings");
};

// Returns whether a column of reals also holds integers, which the SQL type REAL would round.
bool holds_integers(const SqlTable& table, const std::string& column) {
  for (const SqlPart& part : table.parts) {
    const std::size_t index =
        std::ranges::find(part.column_names, column) - part.column_names.begin();
    if (index == part.column_names.size()) continue;
    for (const RowGroup& group : part.rows.row_groups) {
      const std::string_view types = part.rows.bytes_in(group.columns[index].exact_types);
      if (types.find(static_cast<char>(Type::integer)) != std::string_view::npos) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::size_t> SqlTable::find_column(std::string_view column) const {
  const auto found = positions.find(sdk::lower_case(column));
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

std::vector<SqlTable> sql_tables(const Result& result, const Strings& wanted_columns) {
  if (!result.tables.empty()) {
    std::vector<SqlTable> tables;
    std::ranges::transform(result.tables, std::back_inserter(tables), standalone_table);
    return tables;
  }
  Schema schema;
  for (const RunResult& run : result.runs) schema.add(run);
  return std::move(schema).finish(result.errors, wanted_columns);
}

std::string column_definitions(const SqlTable& table) {
  // A column without a type keeps each cell as it is.
  constexpr std::string_view declared[] = {"", " INTEGER", " INTEGER", " REAL", " TEXT"};
  Strings columns;
  for (const Column& column : table.columns) {
    const bool is_mixed = column.type == Type::real && holds_integers(table, column.name);
    columns.push_back(
        sql_name(column.name).append(declared[is_mixed ? 0 : static_cast<int>(column.type)]));
  }
  return "(" + join(columns) + ")";
}

}  // namespace analyzer

#include "store/schema.hpp"

#include <set>

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "model/fields.hpp"
#include "reports/common_reports.hpp"

namespace analyzer {
namespace {

// With as many underscores as tell it from those that are taken. SQL ignores case.
std::string free_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(sdk::lower_case(name)).second) name += '_';
  return name;
}

Strings sql_column_names(const Table& table, bool beside_run) {
  // The rows' order is read from _rowid_.
  std::set<std::string> taken{"_rowid_"};
  if (beside_run) taken.insert("run");
  Strings names;
  for (const Column& column : table.columns) {
    std::string name = column.name == "group" ? "group_name" : column.name;
    std::ranges::replace(name, '\0', '_');
    names.push_back(free_name(std::move(name), taken));
  }
  return names;
}

void add_part(SqlTable& table, const Table& rows, std::optional<std::string> run) {
  if (run && table.columns.empty()) table.columns.push_back(text_column("run"));
  Strings names = sql_column_names(rows, run.has_value());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto known =
        std::ranges::find(table.columns, sdk::lower_case(names[i]),
                          [](const Column& each) { return sdk::lower_case(each.name); });
    if (known == table.columns.end()) {
      table.columns.push_back({names[i], rows.columns[i].type, rows.columns[i].unit});
      continue;
    }
    names[i] = known->name;
    if (known->type != rows.columns[i].type) known->type = Type::null;
    if (known->unit != rows.columns[i].unit) known->unit.clear();
  }
  table.parts.push_back({std::move(run), rows, std::move(names)});
}

// What is known of a run, and then the rest of its `overview`.
Table run_row(const RunResult& run) {
  const RunInfo& info = run.info;
  std::vector<Column> columns{{"input"},   {"plugin"}, {"name"},  {"complete", Type::boolean},
                              {"outcome"}, {"cause"},  {"clock"}, {"tasks_nest", Type::boolean},
                              {"group_by"}};
  std::vector<Value> cells{
      info.input,          info.plugin,           info.name,
      info.complete,       name_of(info.outcome), text_or_null(info.cause),
      name_of(info.clock), info.tasks_nest,       or_null(info.slice.group_by)};
  if (const Table* overview = run.report("overview")) {
    const Row figures = run.overview();
    for (const Column& column : overview->columns) {
      if (find_named(columns, column.name)) continue;
      columns.push_back(column);
      cells.push_back(figures[column.name]);
    }
  }
  TableBuilder row(std::move(columns));
  row.add(cells);
  return std::move(row).finish();
}

class Schema {
 public:
  // A query may count on the host's tables, whatever the formats record.
  Schema() {
    RunResult blank{.reports = blank_reports()};
    add_part(runs_, run_row(blank), "");
    runs_.parts.clear();
    for (const Table& report : blank.reports) {
      if (report.name == "overview") continue;
      add_part(of_reports_.emplace_back(SqlTable{report.name}), report, "");
    }
  }

  void add(const RunResult& run) {
    const std::string label = to_valid_utf8(run.label);
    add_part(runs_, run_row(run), label);
    for (const auto& [name, value] : run.info.attributes) attributes_.add({label, name, value});
    for (const auto& [name, value] : run.info.settings) settings_.add({label, name, value});
    for (const std::string& each : run.info.slice.where) conditions_.add({label, each});
    for (const std::string& each : run.warnings) warnings_.add({label, each});
    std::set<std::string> taken{"attributes", "conditions", "errors",  "report_columns",
                                "reports",    "settings",   "warnings"};
    for (const Table& report : run.reports) {
      const std::string name = free_name(sql_table_name(run.info, report), taken);
      describe(label, report, name);
      if (name == runs_.name) continue;
      if (!find_named(of_reports_, name)) of_reports_.push_back({name});
      add_part(*find_named(of_reports_, name), report, label);
    }
  }

  std::vector<SqlTable> finish(const std::vector<InputError>& errors) && {
    TableBuilder unread({{"input"}, {"message"}});
    for (const InputError& error : errors) unread.add({error.input, error.message});
    std::vector<SqlTable> tables{std::move(runs_),
                                 sql_table(std::move(reports_).finish("reports")),
                                 sql_table(std::move(columns_).finish("report_columns")),
                                 sql_table(std::move(conditions_).finish("conditions")),
                                 sql_table(std::move(warnings_).finish("warnings")),
                                 sql_table(std::move(unread).finish("errors")),
                                 sql_table(std::move(attributes_).finish("attributes")),
                                 sql_table(std::move(settings_).finish("settings"))};
    // The largest go last.
    std::stable_partition(of_reports_.begin(), of_reports_.end(), [](const SqlTable& table) {
      return std::ranges::none_of(table.parts, [](const SqlPart& part) {
        return part.rows.of_plugin || part.rows.name == "events";
      });
    });
    std::ranges::move(of_reports_, std::back_inserter(tables));
    return tables;
  }

 private:
  void describe(const std::string& run, const Table& report, const std::string& table) {
    reports_.add({run, report.name, table, report.title, report.of_plugin,
                  static_cast<std::int64_t>(report.row_count),
                  static_cast<std::int64_t>(report.rows_left_out)});
    const Strings names = sql_column_names(report, true);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Column& column = report.columns[i];
      columns_.add({run, table, names[i], column.name, name_of(column.type), column.unit});
    }
  }

  SqlTable runs_{"runs"};
  std::vector<SqlTable> of_reports_;
  TableBuilder reports_{{{"run"},
                         {"report"},
                         {"table_name"},
                         {"title"},
                         {"of_plugin", Type::boolean},
                         count_column("row_count"),
                         count_column("rows_left_out")}};
  TableBuilder columns_{
      {{"run"}, {"table_name"}, {"column_name"}, {"report_column"}, {"type"}, {"unit"}}};
  TableBuilder conditions_{{{"run"}, {"condition"}}};
  TableBuilder warnings_{{{"run"}, {"message"}}};
  TableBuilder attributes_{{{"run"}, {"name"}, {"value"}}};
  TableBuilder settings_{{{"run"}, {"name"}, {"value"}}};
};

// The real columns that hold exact integers too, which REAL would round.
std::set<std::string> columns_with_integers(const SqlTable& table) {
  std::set<std::string> found;
  for (const SqlPart& part : table.parts) {
    std::vector<std::size_t> reals;
    for (std::size_t i = 0; i < part.columns.size(); ++i) {
      if (part.rows.columns[i].type == Type::real) reals.push_back(i);
    }
    if (reals.empty()) continue;
    part.rows.for_each_row([&](Cells row) {
      std::erase_if(reals, [&](std::size_t i) {
        if (type_of(row[i]) == Type::integer) found.insert(part.columns[i]);
        return type_of(row[i]) == Type::integer;
      });
    });
  }
  return found;
}

}  // namespace

std::string sql_table_name(std::string_view plugin, std::string_view report) {
  if (plugin.empty() && report == "overview") return "runs";
  std::string name =
      sdk::lower_case(fmt::format("{}{}{}", plugin, plugin.empty() ? "" : "_", report));
  std::ranges::replace(name, '-', '_');
  // SQLite keeps those names for itself.
  return name.starts_with("sqlite_") ? "_" + name : name;
}

// They come from the least run that can give them all.
std::vector<Table> blank_reports() {
  Run run;
  const Name slot = run.names.intern("slot");
  run.resources[slot] = {.name = slot, .slots = 1, .start_ns = 0, .end_ns = 1};
  run.events.add({.kind = run.names.intern(well_known::task),
                  .resource = slot,
                  .start_ns = 0,
                  .duration_ns = 1});
  std::vector<Table> tables = build_common_reports(run, names_of(common_reports())).tables;
  for (Table& table : tables) table = {table.name, table.title, table.columns};
  return tables;
}

std::vector<SqlTable> sql_tables(const Result& result) {
  Schema schema;
  for (const RunResult& run : result.runs) schema.add(run);
  return std::move(schema).finish(result.errors);
}

SqlTable sql_table(const Table& list) {
  SqlTable table{list.name};
  add_part(table, list, std::nullopt);
  return table;
}

void create_table(const Database& database, const SqlTable& table) {
  // A column with no type keeps each cell as it is.
  constexpr std::string_view declared[] = {"", " INTEGER", " INTEGER", " REAL", " TEXT"};
  const std::set<std::string> mixed = columns_with_integers(table);
  Strings columns;
  for (const Column& column : table.columns) {
    const Type type = mixed.contains(column.name) ? Type::null : column.type;
    columns.push_back(sql_name(column.name).append(declared[static_cast<int>(type)]));
  }
  database.execute(fmt::format("CREATE TABLE {} ({})", sql_name(table.name), join(columns)));
}

void fill_table(const Database& database, const SqlTable& table,
                const std::function<bool(const std::string& column)>& is_needed) {
  database.execute("BEGIN");
  for (const SqlPart& part : table.parts) {
    const bool with_run = part.run && (!is_needed || is_needed("run"));
    Strings names;
    std::vector<std::size_t> sources;
    for (std::size_t i = 0; i < part.columns.size(); ++i) {
      // A row needs some cell.
      if (i > 0 && is_needed && !is_needed(part.columns[i])) continue;
      names.push_back(sql_name(part.columns[i]));
      sources.push_back(i);
    }
    if (with_run) names.emplace_back("run");
    const std::string sql = fmt::format("INSERT INTO {} ({}) VALUES ({})", sql_name(table.name),
                                        join(names), join(Strings(names.size(), "?")));
    Statement insert(database, sql);
    if (with_run) insert.bind(static_cast<int>(names.size()), *part.run);
    part.rows.for_each_row([&](Cells row) {
      int number = 0;
      for (const std::size_t source : sources) insert.bind(++number, row[source]);
      insert.run();
    });
  }
  database.execute("COMMIT");
}

}  // namespace analyzer

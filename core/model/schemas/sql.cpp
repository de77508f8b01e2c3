// Declares the SQL tables that hold no report. store/schema.cpp fills them.
#include "model/schemas/column_kinds.hpp"

namespace analyzer::column_kinds {
namespace {

const ColumnSchema run_column = text("run", "The run's path, as in the table `runs`.");

// clang-format off
const ReportSchemas sql_schemas{
    {"runs", "The runs",
     "It has one row for each run. The other columns of the report `overview` follow these.",
     {text("run", "The run's path, followed by `#2`, `#3` and so on if runs share a path. Join "
                  "tables on this column."),
      text("input", "The path that the run was read from."),
      text("plugin", "The plugin that read the run."),
      text("name", "The run's name."),
      flag("complete", "False if part of the input is missing or was skipped."),
      text("outcome", "One of `succeeded`, `failed` and `unknown`."),
      text("cause", "Why the run failed."),
      text("clock", "What start times count from: `epoch` for 1970, `relative` for an arbitrary "
                    "origin, or `per_resource` for 1970 by each resource's own clock."),
      flag("tasks_nest", "True if tasks contain each other, as function calls do."),
      text("group_by", "The value of --group-by.")}},

    {"reports", "The reports that each run has", "It has one row for each report of each run.",
     {run_column,
      text("report", "The report's name."),
      text("table_name", "The SQL table that holds it."),
      text("title", "What it shows."),
      flag("of_plugin", "True for a plugin's own report."),
      count("row_count", "The number of its rows."),
      count("rows_left_out", "The number of rows that --limit cut before the run was saved.")}},

    {"report_columns", "The columns of those reports",
     "It has one row for each column of each report of each run.",
     {run_column,
      text("table_name", "The SQL table."),
      text("column_name", "The column's name in SQL, or null if it is kept in `other_columns`."),
      text("report_column", "Its name in the report."),
      text("type", "One of `integer`, `real`, `text` and `boolean`."),
      text("unit", "Its unit, such as `ns` or `bytes`.")}},

    {"conditions", "The filters that were applied", "It has one row for each --where of each run.",
     {run_column, text("condition", "The condition as it was typed.")}},

    {"warnings", "Warnings about the inputs", "It has one row for each warning.",
     {run_column, text("message", "The warning.")}},

    {"errors", "The inputs that could not be read", "It has one row for each such input.",
     {text("input", "The input's path."), text("message", "What went wrong.")}},

    {"attributes", "Facts about each run", "It has one row for each fact, such as a run's user.",
     {run_column, text("name", "The fact's name."), text("value", "Its value.")}},

    {"settings", "Each run's configuration", "It has one row for each setting.",
     {run_column, text("name", "The setting's name."),
      text("value", "Its value, with any secret masked.")}},
};
// clang-format on

}  // namespace
}  // namespace analyzer::column_kinds

const analyzer::ReportSchemas& analyzer::sql_only_tables() { return column_kinds::sql_schemas; }

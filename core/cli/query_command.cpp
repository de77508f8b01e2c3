#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/inputs.hpp"
#include "cli/output_writer.hpp"
#include "engine/engine.hpp"
#include "store/query.hpp"
#include "store/schema.hpp"

namespace analyzer {
namespace {

Strings plugin_tables(Catalog& catalog) {
  Strings tables, ignored;
  for (const PluginInfo& plugin : catalog.usable(ignored)) {
    for (const ReportInfo& report : plugin.reports) {
      tables.push_back(sql_table_name(plugin.name, report.name));
    }
  }
  return tables;
}

ReportSelection wanted_by(const QueryNames& names, const Delivery& delivery) {
  ReportSelection wanted = delivery.wanted();
  wanted.tables = names.tables;
  // A plugin warns only of what it reads.
  wanted.all = names.asks_for_schema || contains(names.tables, "warnings");
  wanted.notes_on_gaps = false;
  // It tells whether a run has tasks that are no events. Without it, a plugin may skip the model.
  const bool needs_overview = std::ranges::any_of(names.tables, [](const std::string& table) {
    return contains({"events", "attributes", "settings"}, table);
  });
  wanted.implied = needs_overview ? Strings{"overview"} : Strings{};
  wanted.options.parts_of_run_only = false;
  // --limit is for the answer.
  wanted.options.slowest_rows = default_slowest_rows;
  return wanted;
}

bool has_whole_tables_in_slice(const Result& result) {
  return std::ranges::any_of(result.runs, [](const RunResult& run) {
    return !run.info.slice.is_whole() && std::ranges::any_of(run.reports, &Table::of_plugin);
  });
}

}  // namespace

ExitCode query_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.operands.size() < 2) throw UsageError(fmt::format("usage: {}", query_usage));
  if (!line.reports.empty()) throw UsageError("a query names its own tables, so drop --report");
  if (line.gate.slowdown) throw UsageError("--fail-on with a percentage is for compare");
  const Delivery delivery(context, context.plugin, Delivery::Subject::list);
  const Query query(line.operands[1]);

  Pipeline pipeline(context.pool, context.catalog, context.plugin, line.plugin_options,
                    wanted_by(query.names(), delivery));
  const auto inputs =
      gather_inputs(context, pipeline, {line.operands.begin() + 2, line.operands.end()});
  if (!inputs) throw UsageError(fmt::format("no INPUT; usage: {}", query_usage));
  const std::vector<Unit> units = pipeline.locate(*inputs);
  Result result = std::move(pipeline).analyse(units);
  const Strings tables = plugin_tables(context.catalog);
  context.progress.clear();
  if (result.runs.empty()) return conclude(result, line.strict, {});

  if (contains(query.names().tables, "events")) note_missing_events(result);
  if (has_whole_tables_in_slice(result)) result.notes.emplace_back(own_reports_stay_whole);
  try {
    delivery.deliver_list(query.answer(result, tables), files_of(*inputs, units), result);
  } catch (const std::exception&) {
    // They may say why a table is missing.
    conclude(result, false, {});
    throw;
  }
  return conclude(result, line.strict, line.gate.objections(result));
}

}  // namespace analyzer

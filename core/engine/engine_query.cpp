// The engine's part in `analyzer query`: it builds only the reports that the statement names.
#include "engine/engine.hpp"
#include "engine/report_checks.hpp"
#include "store/query.hpp"

namespace analyzer {
namespace {

ReportSelection reports_for(const QueryNames& names, ReportSelection selection) {
  selection.sql_tables = names.tables;
  // A plugin warns only about what it reads, so the table `warnings` needs all reports.
  selection.all = names.asks_for_schema || contains(names.tables, "warnings");
  selection.notes_on_gaps = false;
  selection.needs_all_events = contains(names.tables, "events");
  // `overview` tells whether some tasks have no event. It also keeps a plugin from skipping the
  // model, which holds the attributes and settings.
  const bool needs_overview = std::ranges::any_of(names.tables, [](const std::string& table) {
    return contains({"events", "attributes", "settings"}, table);
  });
  selection.implied = needs_overview ? Strings{"overview"} : Strings{};
  return selection;
}

Strings plugin_tables(const std::vector<PluginInfo>& plugins) {
  Strings tables;
  for (const PluginInfo& plugin : plugins) {
    for (const ReportInfo& report : plugin.reports) {
      tables.push_back(sql_table_name(plugin.name, report.name));
    }
  }
  return tables;
}

}  // namespace

Result Engine::query(const Request& request) {
  const Query query(*request.sql);
  Request reading = request;
  reading.reports = reports_for(query.names(), request.reports);
  Result result = read_runs(reading);
  if (result.runs.empty()) return result;

  const bool ignores_slice = std::ranges::any_of(result.runs, [](const RunResult& run) {
    return !run.info.slice.is_whole() && std::ranges::any_of(run.reports, &Table::of_plugin);
  });
  if (ignores_slice) result.notes.emplace_back(own_reports_stay_whole);
  std::vector<Table> answer;
  try {
    answer.push_back(query.answer(result, plugin_tables(catalog_.usable())));
    result.gate_failures = request.gate.failures(result);
  } catch (const std::runtime_error& error) {
    // The error is not rethrown, because the other messages may explain why a table is missing.
    result.errors.push_back(
        {.message = error.what(), .is_usage = dynamic_cast<const UsageError*>(&error) != nullptr});
  }
  for (RunResult& run : std::exchange(result.runs, {})) {
    append_all(result.warnings, run.warnings);
    if (run.info.clock == Clock::relative) result.clock_of_tables = Clock::relative;
  }
  result.tables = std::move(answer);
  sort_and_limit(result, request);
  return result;
}

}  // namespace analyzer

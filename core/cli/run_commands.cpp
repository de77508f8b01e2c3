// The commands that read runs: the default command, `compare`, `query` and --list-reports.
#include <set>

#include <fmt/format.h>

#include "cli/help/topics.hpp"
#include "cli/output_writer.hpp"
#include "compare/compare.hpp"
#include "model/report_schemas.hpp"
#include "model/table_builder.hpp"

namespace analyzer {
namespace {

struct ReportSources {
  std::vector<PluginInfo> plugins;
  std::vector<RunResult> saved;
};

// Returns the plugin that --plugin names, or else what the INPUTs need, or else all plugins.
ReportSources find_report_sources(const Context& context) {
  if (context.plugin) return {{*context.plugin}};
  Engine& engine = context.engine;
  if (context.operands.empty()) return {engine.catalog().usable()};
  Request request{.inputs = context.operands, .reports = {.all = true}};
  Discovery found = engine.find(request);
  ReportSources sources{plugins_reading(found.units, engine.catalog().usable())};
  // Only a saved result has to be read to know its reports.
  std::erase_if(found.units, std::not_fn(&Unit::is_saved));
  request.units = found.units;
  found.messages.append(engine.run(request));
  sources.saved = std::move(found.messages.runs);
  if (sources.plugins.empty() && sources.saved.empty())
    throw std::runtime_error(found.messages.errors.at(0).message);
  return sources;
}

ExitCode list_reports(const Context& context) {
  TableBuilder table({{"report"}, {"plugin"}, {"title"}}, "reports");
  std::set<std::pair<std::string_view, std::string_view>> listed;
  const auto add = [&](std::string_view name, std::string_view plugin, std::string_view title) {
    if (listed.emplace(name, plugin).second) table.add({name, text_or_null(plugin), title});
  };
  const ReportSources sources = find_report_sources(context);
  if (sources.saved.empty() || !sources.plugins.empty()) {
    for (const ReportSchema& report : common_reports()) add(report.name, "", report.title);
  }
  for (const PluginInfo& plugin : sources.plugins) {
    for (const ReportInfo& report : plugin.reports) add(report.name, plugin.name, report.title);
  }
  for (const RunResult& run : sources.saved) {
    for (const Table& each : run.reports) {
      add(each.name, each.of_plugin ? std::string_view(run.info.plugin) : "", each.title);
    }
  }
  return write_list(context, std::move(table).finish(), context.operands);
}

ExitCode run_analyse(const Context& context) {
  if (context.line.list_reports) {
    if (context.line.watch) throw UsageError("--watch does not apply to --list-reports");
    return list_reports(context);
  }
  if (context.line.gate.slowdown) {
    throw UsageError(fmt::format("--fail-on with a percentage needs two runs: {}", compare_usage));
  }
  if (context.line.watch) return watch_job(context);
  const Destination destination = choose_destination(context, ResultKind::runs);
  const Request request = make_request(context, destination, context.operands);
  try {
    return write_result(context, destination, context.engine.run(request));
  } catch (const NoInput& error) {
    context.progress.clear();
    say("error", error.what());
    const std::string usage = context.plugin ? plugin_usage(*context.plugin).as_text()
                                             : "Usage: " + context.command.usage() + "\n";
    fmt::print(stderr, "{}\nAdd --help for the options.\n", printable_lines(usage));
    return exit_usage;
  }
}

ExitCode run_compare(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(report_list(comparison_reports()).as_text());
  const Destination destination = choose_destination(context, ResultKind::comparison);
  if (context.operands.size() != 2) throw context.command.usage_error();
  Request request = make_request(context, destination, {context.operands[1]});
  request.baseline = context.operands[0];
  return write_answer(context, destination, context.engine.run(request));
}

ExitCode run_query(const Context& context) {
  const CommandLine& line = context.line;
  if (context.operands.empty()) throw context.command.usage_error();
  if (!line.reports.empty()) throw UsageError("a query names its own tables, so drop --report");
  if (line.gate.slowdown) throw UsageError("--fail-on with a percentage is for compare");
  const Destination destination = choose_destination(context, ResultKind::list);
  Request request =
      make_request(context, destination, {context.operands.begin() + 1, context.operands.end()});
  request.sql = context.operands[0];
  return write_answer(context, destination, context.engine.run(request));
}

}  // namespace

Command analyse_command() {
  return {
      .summary = "Show where the time of a distributed job went, and what to change",
      .run = run_analyse,
      .operands = "INPUT...",
      .examples = {"analyzer eventlog                      # the findings, and where the time went",
                   "analyzer eventlog -o report.html       # the same with pictures, on one page",
                   "analyzer jobstore --report=slowest     # one table",
                   "analyzer jobstore --where group=Align  # only a part of the run",
                   "analyzer runs/ -o tables/              # all tables of many runs, as CSV"},
      .description = {"An INPUT is a job's log: a file, a folder, an archive, or - for standard "
                      "input. It may be compressed, and analyzer detects its format. A result "
                      "that you saved with -o NAME.db or -o NAME.json is an INPUT too."},
      .options = "plugin,report,format,output,where,watch,order-by,limit",
      .rejected_options = "cache"};
}

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Show what changed between two runs",
      .run = run_compare,
      .operands = "BASE NEW",
      .examples = {"analyzer compare old.log new.log",
                   "analyzer old.log -o baseline.json                     # keep a baseline",
                   "analyzer compare baseline.json new.log --fail-on=10%  # exit 3 if slower",
                   "analyzer compare old.log new.log -o comment.md        # for a pull request"},
      .description = {"BASE and NEW are each one run: a log, or a result that was saved as JSON "
                      "or SQLite. The comparison covers the wall time, each group's task time, "
                      "the findings and the settings. A saved comparison can serve as the "
                      "baseline of its NEW run."},
      .options = "fail-on,report,format,output,where,group-by,price,order-by,limit,plugin,strict",
      .rejected_options = "cache,slots",
      .reports = comparison_reports};
}

Command query_command() {
  return {
      .name = "query",
      .summary = "Ask about runs in SQL",
      .run = run_query,
      .operands = "SQL INPUT...",
      .examples = {"analyzer query 'SELECT run, wall_ns FROM runs' runs/",
                   "analyzer query 'SELECT kind, sum(cost_ns) FROM findings GROUP BY 1' runs/",
                   "analyzer query 'SELECT * FROM events' eventlog -o events.csv"},
      .description = {"SQL is one statement in SQLite's dialect, and it can only read. The INPUTs "
                      "may be of different formats. Each report is a table that holds the rows "
                      "of all runs, and `analyzer help tables` lists the tables with their "
                      "columns. The aggregates median(X) and percentile(X, P) are available, "
                      "with P from 0 to 100.",
                      "--where, --group-by and --price apply before the query, and --order-by "
                      "and --limit apply to its answer. If the statement begins with a "
                      "comment, write -- before it to end the options."},
      .options = "format,output,where,group-by,price,order-by,limit,plugin,strict",
      .rejected_options = "cache,list-reports"};
}

}  // namespace analyzer

// The commands that read runs: the default command, `compare`, `query` and --list-reports.
#include <set>

#include <fmt/format.h>

#include "cli/help.hpp"
#include "cli/output_writer.hpp"
#include "compare/compare.hpp"
#include "model/report_schemas.hpp"
#include "model/table_builder.hpp"

namespace analyzer {
namespace {

// Writes the result of `compare` or `query`. If an input failed, only the messages are printed.
ExitCode write_answer(const Context& context, const Destination& destination, Result result) {
  if (!result.runs.empty() || !result.tables.empty())
    return write_result(context, destination, std::move(result));
  context.progress.clear();
  return print_messages(result, context.line.strict);
}

struct ReportSources {
  std::vector<PluginInfo> plugins;
  std::vector<RunResult> saved;
};

// Returns the plugin that --plugin names, or else what the INPUTs need, or else all plugins.
ReportSources find_report_sources(const Context& context) {
  if (context.plugin) return {{*context.plugin}};
  Engine& engine = context.engine;
  if (context.line.operands.empty()) return {engine.catalog().usable()};
  Request request{.inputs = context.line.operands, .reports = {.all = true}};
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

}  // namespace

ExitCode analyse_command(const Context& context) {
  if (context.line.gate.slowdown) {
    throw UsageError(fmt::format("--fail-on with a percentage needs two runs: {}", compare_usage));
  }
  const Destination destination = choose_destination(context, ResultKind::runs);
  const Request request = make_request(context, destination, context.line.operands);
  try {
    return write_result(context, destination, context.engine.run(request));
  } catch (const NoInput& error) {
    context.progress.clear();
    say("error", error.what());
    const std::string usage =
        context.plugin ? plugin_usage(*context.plugin) : "Usage: analyzer [OPTION...] INPUT...\n";
    fmt::print(stderr, "{}\nAdd --help for the options.\n", printable_lines(usage));
    return exit_usage;
  }
}

ExitCode compare_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(comparison_reports_help().substr(1));
  const Destination destination = choose_destination(context, ResultKind::comparison);
  if (line.operands.size() != 3) throw UsageError(fmt::format("usage: {}", compare_usage));
  Request request = make_request(context, destination, {line.operands[2]});
  request.baseline = line.operands[1];
  return write_answer(context, destination, context.engine.run(request));
}

ExitCode query_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.operands.size() < 2) throw UsageError(fmt::format("usage: {}", query_usage));
  if (!line.reports.empty()) throw UsageError("a query names its own tables, so drop --report");
  if (line.gate.slowdown) throw UsageError("--fail-on with a percentage is for compare");
  const Destination destination = choose_destination(context, ResultKind::list);
  Request request =
      make_request(context, destination, {line.operands.begin() + 2, line.operands.end()});
  request.sql = line.operands[1];
  try {
    return write_answer(context, destination, context.engine.run(request));
  } catch (const NoInput&) {
    throw UsageError(fmt::format("no INPUT; usage: {}", query_usage));
  }
}

ExitCode list_reports_command(const Context& context) {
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
  return write_list(context, std::move(table).finish(), context.line.operands);
}

}  // namespace analyzer

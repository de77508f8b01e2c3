// The commands that show what is on offer.
#include <fmt/format.h>

#include "common_reports.hpp"
#include "context.hpp"
#include "delivery.hpp"
#include "errors.hpp"
#include "help.hpp"
#include "inputs.hpp"
#include "pipeline.hpp"

namespace analyzer {
namespace {

ExitCode list_plugins(const Context& context) {
  TableBuilder table({{"name"}, {"version"}, {"summary"}, {"vendor"}, {"status"}, {"path"}});
  const std::vector<PluginInfo> plugins = context.catalog.all();
  context.progress.clear();
  for (const PluginInfo& plugin : plugins) {
    table.add({plugin.name, text_or_null(plugin.version), text_or_null(plugin.summary),
               text_or_null(plugin.vendor), plugin.problem.empty() ? Value("ok") : plugin.problem,
               plugin.path});
  }
  if (plugins.empty()) say("note", "no plugin was found in " + join(context.catalog.folders()));
  Delivery(context.line, std::nullopt, Delivery::Subject::list)
      .deliver_list(std::move(table).finish("plugins"));
  return exit_done;
}

ExitCode show_plugin(const PluginInfo& plugin) {
  return print(fmt::format("Name:    {}\nVersion: {}\nVendor:  {}\nLibrary: {}\n\n{}", plugin.name,
                           plugin.version, plugin.vendor, plugin.path, plugin_help(plugin)));
}

// The named plugin, or else those that read the INPUTs, or else all.
std::vector<PluginInfo> plugins_in_question(const Context& context) {
  if (context.plugin) return {*context.plugin};
  Words ignored;
  if (context.line.operands.empty()) return context.catalog.usable(ignored);
  Pipeline pipeline(context.pool, context.catalog, std::nullopt);
  const std::vector<Unit> units =
      pipeline.locate(gather_inputs(context, pipeline, context.line.operands).value_or(Words{}));
  context.progress.clear();
  if (units.empty()) throw std::runtime_error(std::move(pipeline).analyse({}).errors.at(0).message);
  return pipeline.plugins_of(units);
}

}  // namespace

ExitCode plugins_command(const Context& context) {
  const Words& words = context.line.operands;
  const std::string action = words.size() > 1 ? words[1] : "list";
  if (action == "list" && words.size() <= 2) return list_plugins(context);
  if (action == "info" && words.size() == 3) {
    return show_plugin(plugin_named(context.catalog, words[2]));
  }
  if (action == "new" && words.size() == 3) return new_plugin_command(words[2]);
  if (action == "check" && words.size() >= 3) {
    return check_plugin_command(context, words[2], {words.begin() + 3, words.end()});
  }
  if (!contains(plugins_commands, action)) {
    throw UsageError(unknown_word("plugins command", action, plugins_commands));
  }
  throw UsageError(fmt::format("usage: {}", plugins_usage));
}

ExitCode list_reports_command(const Context& context) {
  TableBuilder table({{"report"}, {"plugin"}, {"title"}});
  for (const CommonReport& report : common_reports()) {
    table.add({report.name, Value(), report.title});
  }
  for (const PluginInfo& plugin : plugins_in_question(context)) {
    for (const ReportInfo& report : plugin.reports) {
      table.add({report.name, plugin.name, report.title});
    }
  }
  context.progress.clear();
  Delivery(context.line, std::nullopt, Delivery::Subject::list)
      .deliver_list(std::move(table).finish("reports"));
  return exit_done;
}

}  // namespace analyzer

// The commands that show what is on offer.
#include <set>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/inputs.hpp"
#include "cli/output_writer.hpp"
#include "engine/engine.hpp"
#include "reports/common_reports.hpp"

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
  Delivery(context, std::nullopt, Delivery::Subject::list)
      .deliver_list(std::move(table).finish("plugins"));
  return exit_done;
}

ExitCode show_plugin(const PluginInfo& plugin) {
  return print(fmt::format("Name:    {}\nVersion: {}\nVendor:  {}\nLibrary: {}\n\n{}", plugin.name,
                           plugin.version, plugin.vendor, plugin.path, plugin_help(plugin)));
}

struct Offer {
  std::vector<PluginInfo> plugins;
  std::vector<RunResult> saved;
};

// The named plugin, or else those that read the INPUTs, or else all.
Offer offer_in_question(const Context& context) {
  if (context.plugin) return {{*context.plugin}};
  Strings ignored;
  if (context.line.operands.empty()) return {context.catalog.usable(ignored)};
  Pipeline pipeline(context.pool, context.catalog, std::nullopt, {}, {.all = true});
  std::vector<Unit> units =
      pipeline.locate(gather_inputs(context, pipeline, context.line.operands).value_or(Strings{}));
  Offer offer{pipeline.plugins_of(units)};
  std::erase_if(units, std::not_fn(&Unit::is_saved));
  Result result = std::move(pipeline).analyse(units);
  context.progress.clear();
  offer.saved = std::move(result.runs);
  if (offer.plugins.empty() && offer.saved.empty())
    throw std::runtime_error(result.errors.at(0).message);
  return offer;
}

}  // namespace

ExitCode plugins_command(const Context& context) {
  const Strings& words = context.line.operands;
  const std::string action = words.size() > 1 ? words[1] : "list";
  if (action == "list" && words.size() <= 2) return list_plugins(context);
  if ((action == "info" || action == "new") && (context.line.format || context.line.output)) {
    throw UsageError("--format and -o do not apply to analyzer plugins " + action);
  }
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
  std::set<std::pair<std::string_view, std::string_view>> listed;
  const auto add = [&](std::string_view name, std::string_view plugin, std::string_view title) {
    if (listed.emplace(name, plugin).second) table.add({name, text_or_null(plugin), title});
  };
  const Offer offer = offer_in_question(context);
  if (offer.saved.empty() || !offer.plugins.empty()) {
    for (const CommonReport& report : common_reports()) add(report.name, "", report.title);
  }
  for (const PluginInfo& plugin : offer.plugins) {
    for (const ReportInfo& report : plugin.reports) add(report.name, plugin.name, report.title);
  }
  for (const RunResult& run : offer.saved) {
    for (const Table& each : run.reports) {
      add(each.name, each.of_plugin ? std::string_view(run.info.plugin) : "", each.title);
    }
  }
  context.progress.clear();
  Delivery(context, std::nullopt, Delivery::Subject::list)
      .deliver_list(std::move(table).finish("reports"), context.line.operands);
  return exit_done;
}

}  // namespace analyzer

// The commands that show what is on offer.
#include <set>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/output_writer.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {
namespace {

ExitCode list_plugins(const Context& context) {
  TableBuilder table({{"name"}, {"version"}, {"summary"}, {"vendor"}, {"status"}, {"path"}},
                     "plugins");
  const std::vector<PluginInfo> plugins = context.engine.catalog().all();
  context.progress.clear();
  for (const PluginInfo& plugin : plugins) {
    table.add({display_path(plugin.name), text_or_null(plugin.version),
               text_or_null(plugin.summary), text_or_null(plugin.vendor),
               plugin.problem.empty() ? "ok" : decode_utf8(plugin.problem),
               display_path(plugin.path)});
  }
  if (plugins.empty())
    say("note", "no plugin was found in " + join(context.engine.catalog().folders()));
  return write_list(context, choose_destination(context, ResultKind::list),
                    std::move(table).finish());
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
  Engine& engine = context.engine;
  if (context.line.operands.empty()) return {engine.catalog().usable()};
  Request request{.inputs = context.line.operands, .reports = {.all = true}};
  Discovery found = engine.find(request);
  Offer offer{plugins_reading(found.units, engine.catalog().usable())};
  // Only a saved result has to be read to know its reports.
  std::erase_if(found.units, std::not_fn(&Unit::is_saved));
  request.units = found.units;
  found.messages.append(engine.run(request));
  offer.saved = std::move(found.messages.runs);
  if (offer.plugins.empty() && offer.saved.empty())
    throw std::runtime_error(found.messages.errors.at(0).message);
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
    return show_plugin(plugin_named(context.engine.catalog(), words[2]));
  }
  if (action == "new" && words.size() == 3) return new_plugin_command(words[2]);
  if (action == "check" && words.size() >= 3) {
    return check_plugin_command(context, words[2], {words.begin() + 3, words.end()});
  }
  if (!contains(plugins_commands, action)) {
    throw UsageError(unknown_word_message("plugins command", action, plugins_commands));
  }
  throw UsageError(fmt::format("usage: {}", plugins_usage));
}

ExitCode list_reports_command(const Context& context) {
  TableBuilder table({{"report"}, {"plugin"}, {"title"}}, "reports");
  std::set<std::pair<std::string_view, std::string_view>> listed;
  const auto add = [&](std::string_view name, std::string_view plugin, std::string_view title) {
    if (listed.emplace(name, plugin).second) table.add({name, text_or_null(plugin), title});
  };
  const Offer offer = offer_in_question(context);
  if (offer.saved.empty() || !offer.plugins.empty()) {
    for (const ReportSchema& report : common_reports()) add(report.name, "", report.title);
  }
  for (const PluginInfo& plugin : offer.plugins) {
    for (const ReportInfo& report : plugin.reports) add(report.name, plugin.name, report.title);
  }
  for (const RunResult& run : offer.saved) {
    for (const Table& each : run.reports) {
      add(each.name, each.of_plugin ? std::string_view(run.info.plugin) : "", each.title);
    }
  }
  return write_list(context, choose_destination(context, ResultKind::list),
                    std::move(table).finish(), context.line.operands);
}

}  // namespace analyzer

#include <cstdio>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/unicode.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/inputs.hpp"
#include "cli/output_writer.hpp"
#include "compare/compare.hpp"
#include "engine/engine.hpp"
#include "reports/common_reports.hpp"

namespace analyzer {
namespace {

void check_classic(const ReportSelection& wanted, const PluginInfo& plugin) {
  if (!plugin.has_classic) {
    throw UsageError("the plugin " + plugin.name +
                     " has no classic layout; choose another --format");
  }
  for (const std::string& name : wanted.named) {
    const ReportInfo* report = find_named(plugin.reports, name);
    if (!report || !report->has_classic) {
      throw UsageError(fmt::format(
          "the report '{}' has no classic layout in {}; choose another --format, or drop --report",
          name, plugin.name));
    }
  }
}

// A whole table must not pass for the slice that was asked for.
void check_slice_applies(const ReportSelection& wanted, const PluginInfo& plugin) {
  if (wanted.options.slice.is_whole()) return;
  for (const std::string& name : wanted.named) {
    if (!find_named(plugin.reports, name)) continue;
    throw UsageError(fmt::format(
        "--where and --group-by apply to the reports of every plugin, and '{}' is {}'s own", name,
        plugin.name));
  }
}

// `plugins` are those that will read the inputs.
void check_reports(const ReportSelection& wanted, const std::vector<PluginInfo>& plugins,
                   Catalog& catalog) {
  Strings known = names_of(common_reports());
  for (const PluginInfo& plugin : plugins) {
    for (const ReportInfo& report : plugin.reports) known.push_back(report.name);
  }
  known.emplace_back("all");
  for (const std::string& name : wanted.named) {
    if (contains(known, name)) continue;
    if (find_named(comparison_reports, name)) {
      throw UsageError(fmt::format("the report '{}' needs two runs: {}", name, compare_usage));
    }
    for (const PluginInfo& other : catalog.all()) {
      if (!find_named(other.reports, name)) continue;
      throw UsageError(fmt::format("the report '{}' belongs to the plugin {}; {} offers {}", name,
                                   other.name, join(names_of(plugins), " or "), join(known)));
    }
    throw UsageError(unknown_word("report", name, known));
  }
  for (const PluginInfo& plugin : plugins) check_slice_applies(wanted, plugin);
  if (!wanted.classic) return;
  for (const PluginInfo& plugin : plugins) check_classic(wanted, plugin);
}

void note_idle_options(const PluginInfo& plugin, const OptionValues& given,
                       const ReportSelection& wanted, Result& result) {
  const auto is_own = [&](const std::string& name) {
    return find_named(plugin.reports, name) != nullptr;
  };
  if (wanted.classic || wanted.all || std::ranges::any_of(wanted.named, is_own)) return;
  for (const OptionInfo& option : plugin.options) {
    if (!option.own_output_only || !given.contains(option.name)) continue;
    result.notes.push_back(
        fmt::format("--{} has no effect here; add --format=classic", option.name));
  }
}

ExitCode ask_for_input(const Context& context) {
  context.progress.clear();
  say("error", context.plugin
                   ? "no INPUT, and nothing for " + context.plugin->name + " in this folder"
                   : "no INPUT");
  const std::string usage =
      context.plugin ? plugin_usage(*context.plugin) : "Usage: analyzer [OPTION...] INPUT...\n";
  fmt::print(stderr, "{}\nAdd --help for the options.\n", printable_lines(usage));
  return exit_usage;
}

}  // namespace

ExitCode analyse_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.gate.slowdown) {
    throw UsageError(fmt::format("--fail-on with a percentage needs two runs: {}", compare_usage));
  }
  const Delivery delivery(context, context.plugin);
  if (context.plugin) check_reports(delivery.wanted(), {*context.plugin}, context.catalog);

  Pipeline pipeline(context.pool, context.catalog, context.plugin, line.plugin_options,
                    delivery.wanted());
  const std::optional<Strings> inputs = gather_inputs(context, pipeline, line.operands);
  if (!inputs) return ask_for_input(context);
  const std::vector<Unit> units = pipeline.locate(*inputs);
  // Only a saved result itself knows what reports it has.
  if (!context.plugin && !units.empty() && std::ranges::none_of(units, &Unit::is_saved)) {
    check_reports(delivery.wanted(), pipeline.plugins_of(units), context.catalog);
  }
  Result result = std::move(pipeline).analyse(units);
  context.progress.clear();

  delivery.arrange(result);
  if (delivery.wanted().all && !line.slice.is_whole()) {
    result.notes.emplace_back(own_reports_stay_whole);
  }
  if (context.plugin) {
    note_idle_options(*context.plugin, line.plugin_options, delivery.wanted(), result);
  }
  delivery.deliver(result, files_of(*inputs, units));
  // Last, where a long table does not push them out of sight.
  return conclude(result, line.strict, line.gate.objections(result));
}

}  // namespace analyzer

#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/options.hpp"
#include "compare/compare.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {
namespace {

constexpr std::size_t help_width = 80;
constexpr std::size_t explanation_column = 24;

// Formats a term with its explanation beside it, or below it if the term is long.
std::string help_item(std::string_view term, std::string_view explanation) {
  std::string text = wrap(explanation, help_width, explanation_column);
  const std::string start = fmt::format("  {}", term);
  if (start.size() + 2 > explanation_column || explanation.empty()) return start + "\n" + text;
  return text.replace(0, start.size(), start);
}

std::string synopsis(const OptionInfo& option) {
  Strings spellings;
  for (const std::string& each : spellings_of(option)) {
    spellings.push_back((each.size() == 1 ? "-" : "--") + each);
  }
  if (!option.value_name.empty()) spellings.front() += "=" + option.value_name;
  return join(spellings);
}

std::string options_section(std::string_view title, const std::vector<OptionInfo>& options) {
  std::string items;
  Strings ignored;
  for (const OptionInfo& option : options) {
    if (option.ignored) {
      ignored.push_back(synopsis(option));
      continue;
    }
    std::string explanation = option.help;
    if (!option.choices.empty()) {
      explanation = "One of " + join(option.choices) + ". " + explanation;
    }
    if (option.implies_classic) explanation += " Implies --format=classic.";
    items += help_item(synopsis(option), explanation);
  }
  if (!ignored.empty()) items += wrap("Accepted and ignored: " + join(ignored), help_width, 2);
  return items.empty() ? "" : fmt::format("\n{}:\n{}", title, items);
}

template <class Reports>
std::string reports_section(std::string_view title, const Reports& reports) {
  std::string items;
  for (const auto& report : reports) items += help_item(report.name, report.title);
  return items.empty() ? "" : fmt::format("\n{}:\n{}", title, items);
}

std::string host_sections() {
  return options_section("Options", general_options()) +
         options_section("Limits", limit_options()) +
         reports_section("Reports of every plugin", common_reports());
}

}  // namespace

std::string help(const std::vector<PluginInfo>& plugins) {
  std::string text =
      fmt::format("Usage: analyzer [OPTION...] INPUT...\n       {}\n\n",
                  fmt::join(std::array{compare_usage, query_usage, fleet_usage, fleet_steps_usage,
                                       plugins_usage},
                            "\n       ")) +
      wrap(
          "Shows where the time of a distributed job went, and what to change. INPUT is a file, a "
          "folder, a compressed file, a tar or zip archive, - for standard input, or a result that "
          "was saved with -o NAME.db or -o NAME.json. BASE and NEW are each one run. SQL reads the "
          "tables runs, groups, resources, events, metrics, findings and PLUGIN_REPORT, and "
          "`reports` lists them all. -o NAME.html draws it all on a page. fleet ranks all the runs "
          "under some folders; its steps find, map and merge pass on JSON Lines, so that a "
          "scheduler can spread them.",
          help_width) +
      host_sections() + comparison_reports_help() + fleet_reports_help() +
      "\nPlugins (--plugin=NAME --help shows their options and reports):\n";
  for (const PluginInfo& plugin : plugins) {
    if (plugin.problem.empty()) text += help_item(plugin.name, plugin.summary);
  }
  return text + "\nExit codes: 0 done, 1 an input was unusable, 2 wrong usage, 3 --fail-on.\n";
}

std::string comparison_reports_help() {
  return reports_section("Reports of compare", comparison_reports());
}

std::string fleet_reports_help() { return reports_section("Reports of fleet", fleet_reports()); }

std::string help_with(const PluginInfo& plugin) { return plugin_help(plugin) + host_sections(); }

std::string plugin_usage(const PluginInfo& plugin) {
  std::string text = fmt::format("Usage: analyzer --plugin={} [OPTION...] INPUT...\n", plugin.name);
  for (const std::string& paragraph : split(plugin.summary + "\n" + plugin.usage, '\n')) {
    text += "\n" + wrap(paragraph, help_width);
  }
  return text;
}

std::string plugin_help(const PluginInfo& plugin) {
  return plugin_usage(plugin) + options_section("Options of " + plugin.name, plugin.options) +
         reports_section("Reports of " + plugin.name, plugin.reports);
}

}  // namespace analyzer

// Checks the plugin's descriptor and exported symbols, which needs no sample.
#include <boost/core/demangle.hpp>
#include <boost/dll/library_info.hpp>
#include <fmt/format.h>

#include "check/checks.hpp"

namespace analyzer {

CheckResult check_descriptor(const CheckSettings& settings) {
  const PluginInfo& plugin = settings.plugin;
  if (!plugin.problem.empty() && is_mapping_file(plugin.path))
    return {CheckResult::failed, plugin.problem, "Correct the mapping, and check it again."};
  if (!plugin.problem.empty()) {
    return {CheckResult::failed, plugin.problem,
            fmt::format("Remove that cause. A plugin exports {}, which returns a static "
                        "analyzer_plugin with size, interface_version, name, probe and parse set; "
                        "`ldd -r` lists what a library lacks.",
                        descriptor_symbol)};
  }
  Strings missing;
  if (plugin.version.empty()) missing.emplace_back("a version");
  if (plugin.summary.empty()) missing.emplace_back("a summary");
  for (const OptionInfo& option : plugin.options) {
    // The host writes the help for an option that is ignored or has choices.
    if (option.help.empty() && !option.ignored && option.choices.empty()) {
      missing.push_back("help for --" + option.name);
    }
  }
  for (const ReportInfo& report : plugin.reports) {
    if (report.title.empty()) missing.push_back("a title for the report " + report.name);
  }
  if (missing.empty()) return {CheckResult::passed, "it loads and describes itself"};
  return {CheckResult::failed, "it lacks " + join(missing),
          "Fill these in: `plugins list` and --help show them to your users."};
}

CheckResult check_symbols(const CheckSettings& settings) {
  constexpr std::size_t max_shown = 3;
  if (is_mapping_file(settings.plugin.path))
    return {CheckResult::passed, "a mapping exports nothing"};
  Strings others = boost::dll::library_info(settings.plugin.path).symbols();
  std::erase(others, descriptor_symbol);
  if (others.empty())
    return {CheckResult::passed, fmt::format("it exports {} alone", descriptor_symbol)};

  std::ranges::sort(others);
  Strings shown;
  for (std::size_t i = 0; i < std::min(max_shown, others.size()); ++i) {
    shown.push_back(boost::core::demangle(others[i].c_str()));
  }
  if (others.size() > max_shown) shown.push_back(fmt::format("{} more", others.size() - max_shown));
  return {CheckResult::failed, "it also exports " + join(shown),
          "These can get mixed up with the host's or another plugin's. Build with "
          "analyzer_add_plugin(), or link with the flags of `pkg-config --libs analyzer`."};
}

}  // namespace analyzer

#pragma once

#include <string>
#include <vector>

#include "plugin/plugin_info.hpp"

namespace analyzer {

constexpr std::string_view query_usage = "analyzer query [OPTION...] SQL INPUT...";
constexpr std::string_view fleet_usage = "analyzer fleet [OPTION...] DIR...";
constexpr std::string_view fleet_steps_usage =
    "analyzer fleet find DIR... | map DIR... | map - | merge FILE...";
inline const Strings fleet_steps{"find", "map", "merge"};
constexpr std::string_view plugins_usage =
    "analyzer plugins list | info NAME | new NAME | check NAME [SAMPLE...]";
inline const Strings plugins_commands{"list", "info", "new", "check"};

// For `analyzer --help`.
std::string help(const std::vector<PluginInfo>& plugins);
// For `analyzer --plugin=NAME --help`: the plugin's part, then the host's options.
std::string help_with(const PluginInfo& plugin);

// Each starts with an empty line.
std::string comparison_reports_help();
std::string fleet_reports_help();

// How to call the plugin, without its options and reports.
std::string plugin_usage(const PluginInfo& plugin);
// All that its descriptor says.
std::string plugin_help(const PluginInfo& plugin);

}  // namespace analyzer

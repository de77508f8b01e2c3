// Writes the usage lines and the help texts.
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

// Returns the text of `analyzer --help`.
std::string help(const std::vector<PluginInfo>& plugins);
// Returns the text of `analyzer --plugin=NAME --help`: plugin_help(), then the general options.
std::string help_with(const PluginInfo& plugin);

// These two sections start with an empty line.
std::string comparison_reports_help();
std::string fleet_reports_help();

// Returns the plugin's usage line and description.
std::string plugin_usage(const PluginInfo& plugin);
// Returns plugin_usage(), followed by the plugin's options and reports.
std::string plugin_help(const PluginInfo& plugin);

}  // namespace analyzer

// Declares the program's own options. The parser, the help and the completion all read these lists.
#pragma once

#include <optional>
#include <vector>

#include "plugin/plugin_info.hpp"

namespace analyzer {

std::vector<OptionInfo> general_options();
std::vector<OptionInfo> limit_options();

// Returns the program's options and the plugin's. If both use a name, the plugin's option wins.
std::vector<OptionInfo> options_with(const std::optional<PluginInfo>& plugin);

}  // namespace analyzer

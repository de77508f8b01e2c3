// The host's options, from which parsing, help and completion follow.
#pragma once

#include <optional>
#include <vector>

#include "plugin/plugin_info.hpp"

namespace analyzer {

std::vector<OptionInfo> general_options();
std::vector<OptionInfo> limit_options();

// The plugin's, and those of the host that it has not taken for its own.
std::vector<OptionInfo> options_with(const std::optional<PluginInfo>& plugin);

}  // namespace analyzer

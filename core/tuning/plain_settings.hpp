// Writes the suggestions as TOML, for a plugin that has no syntax of its own.
#pragma once

#include "base/strings.hpp"
#include "model/suggestion.hpp"

namespace analyzer {

// `summary` becomes comments above the settings, and `causes` comments below them.
std::string plain_settings_file(const Suggestions& suggestions, const Strings& summary,
                                const Strings& causes);

}  // namespace analyzer

// Calls a shipped plugin through its C interface, with no engine around it. Nothing is analysed or
// rendered, and each plugin is loaded only once.
#pragma once

#include "fuzz/memory_files.hpp"

namespace fuzz {

// Returns the library or the mapping of a shipped plugin.
std::string plugin_file(const std::string& plugin);

// Returns whether the plugin recognises the input, or any file in it.
bool is_recognised_by(const std::string& plugin, const Files& files);

// Lets the plugin probe, locate and parse the input, and drops what it gives. `way` chooses one of
// the plugin's own reports or none, since some fields are read only for a report. An unreadable
// input is no fault, but a plugin that breaks a rule of the interface throws std::logic_error.
void parse_with(const std::string& plugin, const Files& files, std::size_t way);

}  // namespace fuzz

// What every command gets, and the commands themselves. A command parses its operands, calls the
// engine, and prints the result. commands.cpp lists them.
#pragma once

#include <optional>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "engine/engine.hpp"

namespace analyzer {

enum ExitCode { exit_done = 0, exit_unusable = 1, exit_usage = 2, exit_gate = 3 };

struct Context {
  const CommandLine& line;
  const std::optional<PluginInfo>& plugin;  // the one that --plugin named
  const PluginChoice& choice;
  Engine& engine;
  ProgressBar& progress;
};

// Writes a command's whole answer to standard output.
ExitCode print(std::string_view text);
// Finds a plugin by its name or path. It prints a note if it had to skip a broken library.
PluginInfo plugin_named(Catalog& catalog, const std::string& name);
// Prints the result's notes, warnings, errors and gate failures, and returns the exit code.
ExitCode print_messages(const Result& result, bool strict);

ExitCode analyse_command(const Context& context);       // analyzer INPUT...
ExitCode compare_command(const Context& context);       // analyzer compare BASE NEW
ExitCode query_command(const Context& context);         // analyzer query SQL INPUT...
ExitCode fleet_command(const Context& context);         // analyzer fleet ...
ExitCode list_reports_command(const Context& context);  // analyzer --list-reports [INPUT...]
ExitCode plugins_command(const Context& context);       // analyzer plugins ...
ExitCode new_plugin_command(const std::string& name);
ExitCode check_plugin_command(const Context& context, const std::string& name, Strings samples);

}  // namespace analyzer

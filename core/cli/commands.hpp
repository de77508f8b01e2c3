// Declares the commands, and the helpers that they share. A command checks its operands, calls the
// engine, and prints the result.
#pragma once

#include <optional>
#include <span>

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

struct Command {
  std::string_view name;  // empty for the default command
  std::string_view summary;
  ExitCode (*run)(const Context& context);
  std::string_view rejected_options;  // separated by commas
};

// Returns all the commands except the default one.
std::span<const Command> commands();
// Runs the command that the first operand names, or else the default command.
ExitCode run_command(const Context& context);

// Writes a command's whole answer to standard output.
ExitCode print(std::string_view text);
// Finds a plugin by its name or path, and prints a note if it had to skip a broken library.
PluginInfo plugin_named(Catalog& catalog, const std::string& name);
// Prints the result's notes, warnings, errors and gate failures, and returns the exit code.
ExitCode print_messages(const Result& result, bool strict);

ExitCode analyse_command(const Context& context);       // analyzer INPUT...
ExitCode compare_command(const Context& context);       // analyzer compare BASE NEW
ExitCode query_command(const Context& context);         // analyzer query SQL INPUT...
ExitCode fleet_command(const Context& context);         // analyzer fleet ...
ExitCode list_reports_command(const Context& context);  // analyzer --list-reports [INPUT...]
ExitCode plugins_command(const Context& context);       // analyzer plugins ...

// Serves the shell completion scripts. `words` are the arguments up to the cursor. The first line
// of output is "files" if a path also fits there, or else "words". Each further line holds a
// replacement for the last word, a tab, and a description.
ExitCode complete_command(Strings words);  // analyzer __complete WORD...

}  // namespace analyzer

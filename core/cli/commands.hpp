// Declares the commands, and the helpers that they share. A command checks its operands, calls the
// engine, and prints the result.
#pragma once

#include <optional>
#include <span>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "engine/engine.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {

enum ExitCode { exit_done = 0, exit_unusable = 1, exit_usage = 2, exit_gate = 3 };

struct Command;

struct Context {
  const CommandLine& line;
  const std::optional<PluginInfo>& plugin;  // the one that --plugin named
  const PluginChoice& choice;
  Engine& engine;
  ProgressBar& progress;
  const Command& command;
  Strings operands;  // those that follow the command's name
};

// The dispatch, the help, the man page, the manual's reference and the completion all read this.
struct Command {
  std::string_view name;  // such as "compare" or "fleet map"; empty for the default command
  std::string_view summary;
  ExitCode (*run)(const Context& context);
  std::string_view operands;  // for the usage line
  Strings examples;           // the manual's test runs them
  Strings description;        // paragraphs
  // These two are comma-separated lists. An option in neither is accepted, but the help leaves it
  // to `analyzer help options`.
  std::string_view options{};
  std::string_view rejected_options{};
  const ReportSchemas& (*reports)() = nullptr;

  std::string full_name() const;
  std::string_view last_word() const { return name.substr(name.rfind(' ') + 1); }
  std::string usage() const;
  UsageError usage_error() const { return UsageError("usage: " + usage()); }
};

// Returns all the commands. The default one comes first.
std::span<const Command> commands();
// Returns the commands whose name is `parent` and one more word. `parent` may be empty.
std::vector<const Command*> subcommands_of(std::string_view parent);
// Returns the command that the first operands name, or else the default command. It removes the
// command's name from `operands`.
const Command& take_command(Strings& operands);
ExitCode run_command(const Context& context);

Command analyse_command();
Command tune_command();
Command compare_command();
Command query_command();
std::vector<Command> fleet_commands();
std::vector<Command> plugins_commands();
Command help_command();

// Runs the default command under --watch.
ExitCode watch_job(const Context& context);
ExitCode new_plugin(const Context& context);
// Prints what `COMMAND --help` shows.
ExitCode show_help(const Context& context, const Command& command);
// Returns what `analyzer help` can explain, except for options and plugins.
Strings help_topics();

// Writes a command's whole answer to standard output.
ExitCode print(std::string_view text);
// Finds a plugin by its name or path, and prints a note if it had to skip a broken library.
PluginInfo plugin_named(Catalog& catalog, const std::string& name);
// Prints the result's notes, warnings, errors and gate failures, and returns the exit code.
ExitCode print_messages(const Result& result, bool strict);

// `analyzer __complete WORD...` serves the shell completion scripts. `words` are the arguments up
// to the cursor. The first line of output is "files" if a path also fits there, or else "words".
// Each further line holds a replacement for the last word, a tab, and a description.
ExitCode print_completions(Strings words);
// `analyzer __manual PART` serves the build and `./dev update-docs`. PART is `man` for the man
// page. For Markdown it is `commands`, `reports`, `sql`, or a plugin's name for that plugin's
// options.
ExitCode print_manual(const Strings& words, Catalog& catalog);

}  // namespace analyzer

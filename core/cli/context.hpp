#pragma once

#include <optional>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "engine/catalog.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

enum ExitCode { exit_done = 0, exit_unusable = 1, exit_usage = 2, exit_gate = 3 };

// What every command works with.
struct Context {
  const CommandLine& line;
  const std::optional<PluginInfo>& plugin;  // the one that --plugin named
  const PluginChoice& choice;
  Catalog& catalog;
  WorkerPool& pool;
  ProgressBar& progress;
};

// Writes a command's whole answer to standard output.
ExitCode print(std::string_view text);
// The plugin of this name or path. It notes a broken library that it passes over.
PluginInfo plugin_named(Catalog& catalog, const std::string& name);

// Says the result's notes, warnings and errors, and what --fail-on objects to.
ExitCode conclude(const Result& result, bool strict, const Strings& objections);

// analyzer [options] INPUT...
ExitCode analyse_command(const Context& context);
// analyzer compare BASE NEW
ExitCode compare_command(const Context& context);
// analyzer query SQL INPUT...
ExitCode query_command(const Context& context);
// analyzer fleet ...
ExitCode fleet_command(const Context& context);
// analyzer plugins ...
ExitCode plugins_command(const Context& context);
// analyzer plugins new NAME
ExitCode new_plugin_command(const std::string& name);
// analyzer plugins check NAME|PATH [SAMPLE...]
ExitCode check_plugin_command(const Context& context, const std::string& name, Strings samples);
// analyzer --list-reports [INPUT...]
ExitCode list_reports_command(const Context& context);

}  // namespace analyzer

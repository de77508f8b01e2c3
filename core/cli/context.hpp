#pragma once

#include <optional>

#include "catalog.hpp"
#include "command_line.hpp"
#include "terminal.hpp"
#include "worker_pool.hpp"

namespace analyzer {

enum ExitCode { exit_done = 0, exit_unusable = 1, exit_usage = 2 };

// What every command works with.
struct Context {
  const CommandLine& line;
  const std::optional<PluginInfo>& plugin;  // the one that --plugin named
  Catalog& catalog;
  WorkerPool& pool;
  ProgressBar& progress;
};

// analyzer [options] INPUT...
ExitCode analyse_command(const Context& context);
// analyzer plugins list | info NAME
ExitCode plugins_command(const Context& context);
// analyzer --list-reports [INPUT...]
ExitCode list_reports_command(const Context& context);

}  // namespace analyzer

// Parses the arguments, in two passes because a plugin adds options. Both throw UsageError.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "compare/gate.hpp"
#include "input/limits.hpp"
#include "model/run_info.hpp"
#include "model/table_order.hpp"
#include "plugin/plugin_info.hpp"
#include "worker/watchdog.hpp"

namespace analyzer {

// The options that say which plugin to load, and how to run it.
struct PluginChoice {
  std::optional<std::string> name;
  Strings folders;
  bool in_process = false;
  WorkerLimits limits;
};

PluginChoice scan_plugin_choice(const Strings& arguments);

struct CommandLine {
  Strings operands;  // the INPUTs, or a command and its arguments
  Strings reports;
  std::optional<std::string> format;
  std::optional<std::string> output;
  std::vector<SortKey> order;
  std::optional<std::size_t> limit;
  std::optional<unsigned> jobs;
  bool strict = false;
  bool watch = false;
  bool so_far = false;
  bool list_reports = false;
  bool help = false;
  bool version = false;
  Gate gate;
  std::vector<std::int64_t> slots;
  Slice slice;
  std::optional<double> price;
  std::optional<std::string> cache;
  InputLimits limits;
  // The last value of each option that was given.
  OptionValues host_options;
  OptionValues plugin_options;
};

// `all_plugins` is called only to explain an unknown option.
CommandLine parse_command_line(const Strings& arguments, const std::optional<PluginInfo>& plugin,
                               const std::function<std::vector<PluginInfo>()>& all_plugins);

}  // namespace analyzer

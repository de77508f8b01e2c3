#pragma once

#include <span>

#include "cli/context.hpp"

namespace analyzer {

struct Command {
  std::string_view name;  // empty for the one that analyses INPUTs
  std::string_view summary;
  ExitCode (*run)(const Context& context);
  std::string_view idle_options;  // of the host's, joined by commas: it refuses them
};

// Those that have a name.
std::span<const Command> commands();

// The one that the first operand names, if it names one.
ExitCode run_command(const Context& context);

}  // namespace analyzer

#include "cli/commands.hpp"

#include <array>

#include <fmt/format.h>

#include "base/errors.hpp"

namespace analyzer {

std::span<const Command> commands() {
  static constexpr std::array all{
      Command{"compare", "Show what changed between two runs", compare_command, "cache,slots"},
      Command{"query", "Ask about runs in SQL", query_command, "cache,list-reports"},
      Command{"fleet", "Rank all the runs under some folders", fleet_command,
              "where,group-by,slots"},
      Command{"plugins", "List, write and check plugins", plugins_command,
              "cache,fail-on,group-by,list-reports,price,report,slots,where"},
  };
  return all;
}

ExitCode run_command(const Context& context) {
  const CommandLine& line = context.line;
  const Command unnamed{"", "", line.list_reports ? list_reports_command : analyse_command,
                        "cache"};
  const Command* named = line.operands.empty() ? nullptr : find_named(commands(), line.operands[0]);
  const Command& command = named ? *named : unnamed;
  for (const std::string& option : split(command.idle_options, ',')) {
    if (!line.host_options.contains(option)) continue;
    throw UsageError(option == "cache"
                         ? "--cache is for analyzer fleet"
                         : fmt::format("--{} does not apply to analyzer {}", option, command.name));
  }
  return command.run(context);
}

}  // namespace analyzer

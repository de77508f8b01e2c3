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
  const Command default_command{"", "", line.list_reports ? list_reports_command : analyse_command,
                                "cache"};
  const Command* named = line.operands.empty() ? nullptr : find_named(commands(), line.operands[0]);
  const Command& command = named ? *named : default_command;
  for (const std::string& option : split(command.rejected_options, ',')) {
    if (!line.host_options.contains(option)) continue;
    throw UsageError(option == "cache"
                         ? "--cache is for analyzer fleet"
                         : fmt::format("--{} does not apply to analyzer {}", option, command.name));
  }
  return command.run(context);
}

ExitCode print(std::string_view text) {
  Output out;
  out.write(text);
  out.commit();
  return exit_done;
}

ExitCode print_messages(const Result& result, bool strict) {
  Strings warnings = result.warnings;
  for (const RunResult& run : result.runs) append_all(warnings, Strings(run.warnings));
  for (const std::string& note : result.notes) say("note", note);
  for (const std::string& warning : warnings) say("warning", warning);
  for (const InputError& error : result.errors) say("error", error.message);
  if (std::ranges::any_of(result.errors, &InputError::is_usage)) return exit_usage;
  const bool fails_strict = strict && !warnings.empty();
  if (fails_strict) say("error", "there were warnings, and --strict is on");
  for (const std::string& failure : result.gate_failures) say("error", failure);
  if (!result.errors.empty() || fails_strict) return exit_unusable;
  return result.gate_failures.empty() ? exit_done : exit_gate;
}

PluginInfo plugin_named(Catalog& catalog, const std::string& name) {
  Strings notes;
  PluginInfo plugin = catalog.named(name, &notes);
  for (const std::string& note : notes) say("note", note);
  return plugin;
}

}  // namespace analyzer

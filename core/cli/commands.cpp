#include "cli/commands.hpp"

#include <fmt/format.h>

namespace analyzer {

std::string Command::full_name() const {
  return name.empty() ? "analyzer" : fmt::format("analyzer {}", name);
}

std::string Command::usage() const {
  return fmt::format("{}{}{}{}", full_name(), options.empty() ? "" : " [OPTION...]",
                     operands.empty() ? "" : " ", operands);
}

std::span<const Command> commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> list{analyse_command(), tune_command(), compare_command(),
                              query_command()};
    append_all(list, fleet_commands());
    append_all(list, plugins_commands());
    list.push_back(help_command());
    return list;
  }();
  return all;
}

std::vector<const Command*> subcommands_of(std::string_view parent) {
  std::vector<const Command*> found;
  for (const Command& command : commands()) {
    Strings words = split(command.name, ' ');
    if (words.empty()) continue;
    words.pop_back();
    if (join(words, " ") == parent) found.push_back(&command);
  }
  return found;
}

const Command& take_command(Strings& operands) {
  const Command* command = &commands().front();
  while (!operands.empty()) {
    const std::vector<const Command*> choices = subcommands_of(command->name);
    const auto chosen = std::ranges::find(choices, operands.front(), &Command::last_word);
    if (chosen == choices.end()) break;
    command = *chosen;
    operands.erase(operands.begin());
  }
  return *command;
}

ExitCode run_command(const Context& context) {
  const Command& command = context.command;
  if (context.line.host_options.contains("from") && !contains(split(command.options, ','), "from"))
    throw UsageError("--from is for analyzer plugins new");
  if (context.line.watch && !command.name.empty())
    throw UsageError("--watch does not apply to " + command.full_name());
  for (const std::string& option : split(command.rejected_options, ',')) {
    if (!context.line.host_options.contains(option)) continue;
    throw UsageError(option == "cache"
                         ? "--cache is for analyzer fleet"
                         : fmt::format("--{} does not apply to {}", option, command.full_name()));
  }
  try {
    return command.run(context);
  } catch (const NoInput&) {
    throw UsageError("no INPUT; usage: " + command.usage());
  }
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

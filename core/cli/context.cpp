#include "cli/context.hpp"

namespace analyzer {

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

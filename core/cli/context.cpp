#include "cli/context.hpp"

namespace analyzer {

ExitCode print(std::string_view text) {
  Output out;
  out.write(text);
  out.commit();
  return exit_done;
}

ExitCode conclude(const Result& result, bool strict, const Strings& objections) {
  bool warned = !result.warnings.empty();
  for (const std::string& note : result.notes) say("note", note);
  for (const std::string& warning : result.warnings) say("warning", warning);
  for (const RunResult& run : result.runs) {
    for (const std::string& warning : run.warnings) say("warning", warning);
    warned = warned || !run.warnings.empty();
  }
  for (const InputError& error : result.errors) say("error", error.message);
  if (strict && warned) say("error", "there were warnings, and --strict is on");
  for (const std::string& objection : objections) say("error", objection);
  if (!result.errors.empty() || (strict && warned)) return exit_unusable;
  return objections.empty() ? exit_done : exit_gate;
}

PluginInfo plugin_named(Catalog& catalog, const std::string& name) {
  Strings notes;
  PluginInfo plugin = catalog.named(name, notes);
  for (const std::string& note : notes) say("note", note);
  return plugin;
}

}  // namespace analyzer

#include "context.hpp"

namespace analyzer {

ExitCode print(std::string_view text) {
  Output out;
  out.write(text);
  out.commit();
  return exit_done;
}

PluginInfo plugin_named(Catalog& catalog, const std::string& name) {
  Words notes;
  PluginInfo plugin = catalog.named(name, notes);
  for (const std::string& note : notes) say("note", note);
  return plugin;
}

}  // namespace analyzer

#include "fleet/crew.hpp"

#include "base/errors.hpp"

namespace analyzer::fleet {

std::string Crew::plugin_name(const std::string& library) const {
  const auto plugin = std::ranges::find(plugins, library, &PluginInfo::path);
  return plugin == plugins.end() ? "" : plugin->name;
}

Record Crew::record_of(const std::string& input, const Failure& failure,
                       const std::string& library) const {
  if (failure.usage) throw UsageError(failure.message);
  const std::string plugin = plugin_name(library);
  if (failure.library.empty())
    return error_record(input, ErrorKind::unreadable, failure.message, plugin);
  return error_record(input, ErrorKind::plugin_fault,
                      "the plugin " + plugin + " " + failure.message, plugin);
}

}  // namespace analyzer::fleet

// Loads a plugin's shared library or mapping, and guards every call into its code.
#pragma once

#include <functional>
#include <string>

#include <analyzer/abi/plugin.h>
#include <boost/dll/shared_library.hpp>

#include "base/activity.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {

// Called once in a worker. From then on, run_plugin_code() catches writes to standard output and
// undoes changes of the working folder.
void isolate_plugins();

// Runs `code` under the watchdog. Throws PluginViolation if the code throws or prints.
void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code);

// A loaded plugin. Loading runs the plugin's code, so only a worker creates a Library.
class Library {
 public:
  // `path` must be absolute. Throws if the library is not a usable plugin; the message omits the
  // path. Without `checks_all`, a mistake in a mapping's SQL shows only when that SQL is needed.
  Library(const std::string& path, Activity& activity, bool checks_all = false);

  const analyzer_plugin& descriptor() const { return descriptor_; }
  const PluginInfo& info() const { return info_; }

 private:
  void load(const std::string& library, Activity& activity);
  const analyzer_plugin* describe_library(const std::string& path, Activity& activity);
  const analyzer_plugin* describe_mapping(const std::string& path, Activity& activity,
                                          bool checks_all);

  boost::dll::shared_library handle_;
  analyzer_plugin descriptor_{};
  PluginInfo info_;
};

}  // namespace analyzer

#pragma once

#include <functional>
#include <string>

#include <analyzer/abi/plugin.h>
#include <boost/dll/shared_library.hpp>

#include "base/activity.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {

// For a worker: from now on, what is written to standard output is caught, and a change of the
// working folder undone.
void isolate_plugins();

// Lets the parent time the step. Throws Misconduct if the code throws or prints.
void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code);

// A loaded plugin. Loading runs its code, so only a worker makes one.
class Library {
 public:
  // The path is absolute. Throws, with the reason alone, if it is no usable plugin.
  Library(const std::string& path, Activity& activity);

  const analyzer_plugin& descriptor() const { return descriptor_; }
  const PluginInfo& info() const { return info_; }

 private:
  boost::dll::shared_library handle_;
  analyzer_plugin descriptor_{};
  PluginInfo info_;
};

}  // namespace analyzer

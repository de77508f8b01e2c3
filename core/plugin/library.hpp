#pragma once

#include <string>

#include <analyzer/abi/plugin.h>
#include <boost/dll/shared_library.hpp>

#include "base/activity.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {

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

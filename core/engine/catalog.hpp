#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/plugin_info.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// The plugins along the search path. It has a worker load each library when that is first needed.
class Catalog {
 public:
  Catalog(Strings folders, WorkerPool& pool) : folders_(std::move(folders)), pool_(pool) {}

  const Strings& folders() const { return folders_; }
  // Every library in search order, also those with a problem.
  std::vector<PluginInfo> all();
  // Adds a note for each library that does not load.
  std::vector<PluginInfo> usable(Strings* notes = nullptr);
  // By its name or, with a '/', its path, even if it has a problem. Throws if there is none. A
  // library whose file has the plugin's name is loaded alone.
  const PluginInfo& first_named(const std::string& name);
  // The same, but it loads or this throws. A later one stands in for a broken one, with a note.
  PluginInfo named(const std::string& name, Strings* notes = nullptr);
  // From now on it has this problem, and no longer shadows another.
  void disqualify(const PluginInfo& plugin, std::string problem) {
    described_.at(plugin.path).problem = std::move(problem);
  }

 private:
  const PluginInfo& describe(const std::string& library);
  Strings files_named(const std::string& name) const;

  Strings folders_;
  WorkerPool& pool_;
  std::map<std::string, PluginInfo> described_;
};

}  // namespace analyzer

#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin_info.hpp"
#include "worker_pool.hpp"

namespace analyzer {

// The plugins along the search path. It has a worker load each library when that is first needed.
class Catalog {
 public:
  Catalog(Words folders, WorkerPool& pool) : folders_(std::move(folders)), pool_(pool) {}

  const Words& folders() const { return folders_; }
  // Every library in search order, also those with a problem.
  std::vector<PluginInfo> all();
  // Adds a note for each library that does not load.
  std::vector<PluginInfo> usable(Words& notes);
  // By its name or, with a '/', its path. Throws UsageError if there is none, and another error if
  // it does not load. A library whose file has the plugin's name is loaded alone.
  PluginInfo named(const std::string& name);

 private:
  const PluginInfo& describe(const std::string& library);

  Words folders_;
  WorkerPool& pool_;
  std::map<std::string, PluginInfo> described_;
};

}  // namespace analyzer

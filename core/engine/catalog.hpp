// Lists the plugins on the search path. A worker loads each library when it is first needed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/plugin_info.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

class Catalog {
 public:
  Catalog(Strings folders, WorkerPool& pool) : folders_(std::move(folders)), pool_(pool) {}

  const Strings& folders() const { return folders_; }
  // From now on, compiles each mapping's SQL to find its mistakes. Other commands save that time.
  void check_mappings() { checks_all_ = true; }
  // Returns every library and mapping in search order, including those with a problem.
  std::vector<PluginInfo> all();
  // Returns the plugins without a problem, and adds a note for each library that does not load.
  std::vector<PluginInfo> usable(Strings* notes = nullptr);
  // Finds a plugin by name, or by path if `name` has a '/' or ends in .toml, even if it has a
  // problem. Throws if there is none. If a library's file has the plugin's name, no other library
  // is loaded.
  const PluginInfo& first_named(const std::string& name);
  // Like first_named(), but skips a broken plugin, with a note. Throws if none of that name loads.
  PluginInfo named(const std::string& name, Strings* notes = nullptr);
  // Marks the plugin as unusable, so that it no longer shadows another of the same name.
  void disqualify(const PluginInfo& plugin, std::string problem) {
    described_.at(plugin.path).problem = std::move(problem);
  }

 private:
  const PluginInfo& describe(const std::string& library);
  Strings files_named(const std::string& name) const;

  Strings folders_;
  WorkerPool& pool_;
  std::map<std::string, PluginInfo> described_;
  bool checks_all_ = false;
};

}  // namespace analyzer

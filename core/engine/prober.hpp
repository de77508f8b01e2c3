// Asks all the plugins of a ScanJob about one entry, in a worker.
#pragma once

#include "engine/scan_job.hpp"

namespace analyzer {

// The plugins that are most confident of an entry.
struct BestMatch {
  std::vector<const PluginInfo*> plugins;  // empty if no plugin knows the entry at all
  std::int32_t confidence = ANALYZER_CONFIDENCE_NONE;
  bool looked_at_parent = false;  // some plugin looked at the folder above the entry
  std::string exceeded_limit;     // the message, if a limit kept a plugin from reading
};

class Prober {
 public:
  Prober(const ScanJob& job, WorkerContext& context) : job_(job), context_(context) {}

  // Calls `callback` for each plugin. If one crashes, the main process learns the plugin and path.
  void for_each_plugin(const std::string& path,
                       const std::function<void(const Library&, analyzer_call&)>& callback);

  BestMatch best_match(const EntryPtr& entry);
  // Returns the children of a claimed folder that its plugin leaves to others.
  std::vector<EntryPtr> entries_not_owned(const PluginInfo& owner, const EntryPtr& folder);
  // Returns the path that an INPUT such as "file:jobstore" stands for, or an empty string.
  std::string resolve(const std::string& locator);

 private:
  void probe(decltype(&analyzer_plugin::probe) function, const EntryPtr& entry, BestMatch& best);

  const ScanJob& job_;
  WorkerContext& context_;
};

// Returns whether a walk ignores this name. A zip from macOS repeats its folders under __MACOSX,
// with nothing but dot files in them.
inline bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX";
}

}  // namespace analyzer

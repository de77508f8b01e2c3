// What the engine's jobs share within one worker: the loaded plugins and the input tree.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "input/tree.hpp"
#include "plugin/call.hpp"
#include "plugin/library.hpp"
#include "worker/job.hpp"

namespace analyzer {

class WorkerContext : public WorkerState {
 public:
  WorkerContext(std::vector<EntryPtr> inputs_in_memory, Activity& shared_activity, bool is_forked)
      : tree(std::move(inputs_in_memory)), activity(shared_activity) {
    if (is_forked) isolate_plugins();
  }

  // Loads the job's plugin of this index, and from now on blames that plugin for a crash.
  const Library& use_plugin(const std::vector<PluginRef>& plugins, std::size_t index = 0) {
    activity.plugin_index = static_cast<int>(index);
    std::unique_ptr<Library>& library = libraries_[plugins[index].library];
    if (!library) library = std::make_unique<Library>(plugins[index].library, activity);
    return *library;
  }

  void after_reply() override { last_parse.reset(); }

  InputTree tree;  // it keeps the last archive listed from one job to the next
  Activity& activity;

 private:
  std::map<std::string, std::unique_ptr<Library>> libraries_;

 public:
  // It holds the whole model of a run, which takes a while to free.
  std::unique_ptr<analyzer_call> last_parse;
};

}  // namespace analyzer
